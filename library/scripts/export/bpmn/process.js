// Writes a plan as BPMN definitions.
'use strict';

const { write } = require('partitura');
const { reportDifferences } = require('../inexact');
const { pointsOf } = require('../order');
const { NAMESPACE, binderFor, detailsOf, isForgivable, isWork, termsOf } = require('../steps');
const { labelOf, showTest } = require('../wording');
const { DECLARATION, documentation, escapeAttribute, namer } = require('../xml');
const control = require('./control');
const { widthOf, writeDiagram } = require('./diagram');
const { Flow } = require('./flow');
const { gatesOf, ungated } = require('./gates');

/**
 * @typedef {import('./flow').Node} Node
 * @typedef {InstanceType<typeof Flow>} Graph
 * @typedef {import('../indexed').IndexedPlan} IndexedPlan
 */

const NAMESPACES = [
  'xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"',
  'xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"',
  'xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"',
  'xmlns:di="http://www.omg.org/spec/DD/20100524/DI"',
  'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"',
  `xmlns:partitura="${NAMESPACE}"`,
].join(' ');

/**
 * Joins and forks with parallel gateways, so that every other node has one flow in and one out.
 * @param {Graph} flow
 * @param {number} start
 * @param {import('../order').Points} points
 * @param {(position: number, source: number) => number} addNodes Adds those of a point in a row, and returns the last.
 * @returns {number} The last node.
 */
function addPoints(flow, start, { positions, before: { starts, items } }, addNodes) {
  const count = positions.length;
  const uses = new Int32Array(count);
  for (let at = 0, total = items.length; at < total; at++) uses[items[at]]++;
  let firsts = 0;
  for (let at = 0; at < count && firsts < 2; at++) if (starts[at] === starts[at + 1]) firsts++;
  let gateways = 0;
  /** @type {(role: string, source?: number) => number} */
  const gateway = (role, source) => flow.add({ kind: 'parallelGateway', id: `${role}-no${++gateways}` }, source);
  const entry = firsts > 1 ? gateway('fork', start) : start;
  const exits = new Int32Array(count);
  /** @type {(points: number[], from: number, to: number) => number} Joins the points in that part of the list. */
  const join = (points, from, to) => {
    if (to - from < 2) return from === to ? entry : exits[points[from]];
    const joined = gateway('join');
    for (let at = from; at < to; at++) flow.addSource(exits[points[at]], true);
    return joined;
  };
  const lasts = [];
  for (let at = 0; at < count; at++) {
    const position = positions[at];
    let exit = join(items, starts[at], starts[at + 1]);
    if (position !== undefined) exit = addNodes(position, exit);
    exits[at] = uses[at] > 1 ? gateway('fork', exit) : exit;
    if (uses[at] === 0) lasts.push(at);
  }
  return join(lasts, 0, lasts.length);
}

/**
 * The sub-processes of a plan differ only in their task's ID and width, so each width is drawn once.
 * @param {Graph} flow
 * @param {(task: Node) => Graph} wrap
 */
function writeInnerDiagrams({ kinds, ids, names }, wrap) {
  const blank = '\0';
  /** @type {Map<number, string[]>} The texts between the places of the ID. */
  const forms = new Map();
  for (let at = kinds.indexOf('subProcess'); at >= 0; at = kinds.indexOf('subProcess', at + 1)) {
    const width = widthOf(names[at]);
    let form = forms.get(width);
    if (form === undefined) {
      let text = '';
      writeDiagram(wrap({ kind: 'serviceTask', id: blank, name: names[at] }), (piece) => {
        text += piece;
      });
      form = text.split(blank);
      forms.set(width, form);
    }
    write(form.join(ids[at].slice(0, -control.SUFFIX.length)));
  }
}

/** @param {IndexedPlan} plan */
function writeDefinitions(plan) {
  const { steps, isControlled, carryOn } = plan;
  const nameOf = namer();
  const bindingOf = binderFor(plan);
  const flow = new Flow(`${nameOf(plan.name)}-process`, '    ');
  const hasRules = control.needsRules(plan);
  const wrap = hasRules ? control.ruled : control.forgiven;

  /** @type {(position: number) => Node} */
  const nodeOf = (position) => {
    const step = steps[position];
    const name = step.copy !== undefined && step.copy.length > 1 ? `set ${step.copy.length} variables` : labelOf(step);
    const task = { kind: 'serviceTask', id: nameOf(step.id), name, remarks: detailsOf(step), attributes: bindingOf(step, position) };
    if (!hasRules && !(carryOn && isForgivable(step))) return task;
    const inner = wrap(task, position, step.task !== undefined);
    return { kind: 'subProcess', id: inner.id, name, remarks: isControlled[position] ? termsOf(step) : undefined, inner };
  };

  const { order, gated, releases, entangled } = hasRules ? gatesOf(plan) : ungated(plan);
  /** @param {number} at */
  const works = (at) => at < steps.length && isWork(steps[at]);
  /** @type {(at: number, source: number) => number} */
  const addNodes = (at, source) => {
    const released = releases.get(at);
    if (released !== undefined) return flow.add(control.release(released, steps[released[0]]), source);
    if (!gated.has(at)) return flow.add(nodeOf(at), source);
    const gate = flow.add(control.gate(at, steps[at]), source);
    return works(at) ? flow.add(nodeOf(at), gate) : gate;
  };

  let start = flow.add({ kind: 'startEvent', id: 'plan-begin', name: 'start' });
  if (hasRules) start = flow.add(control.loadingOfRules(plan), start);
  const last = addPoints(flow, start, pointsOf(order, (at) => works(at) || gated.has(at) || releases.has(at)), addNodes);
  if (hasRules) control.addOutcome(flow, last);
  else flow.add({ kind: 'endEvent', id: 'plan-end', name: 'end' }, last);

  const remarks = [
    ...(plan.description === undefined ? [] : [String(plan.description)]),
    ...(plan.preconditions ?? []).map((test) => `only if ${showTest(test)}`),
    ...reportDifferences('BPMN', plan, [{ kind: 'step', where: entangled, how: 'in a race whose rivals wait for each other, what follows a blocked loser may not run' }]),
  ];
  write(`${DECLARATION}
<definitions ${NAMESPACES} id="plan-definitions" targetNamespace="${NAMESPACE}" exporter="Partitura">
  <process id="${flow.id}" name="${escapeAttribute(plan.name)}" isExecutable="true">
${documentation('    ', remarks)}`);
  flow.writeNodes(write);
  flow.writeArcs(write);
  write('  </process>\n');
  writeDiagram(flow, write);
  writeInnerDiagrams(flow, (task) => wrap(task, 0, false));
  write('</definitions>\n');
}

module.exports = { writeDefinitions };
