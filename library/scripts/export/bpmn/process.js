// Writes a plan as BPMN definitions.
'use strict';

const { rows, word, write, writeRows } = require('partitura');
const { having } = require('../indexed');
const { reportDifferences } = require('../inexact');
const { indexesOf, newColumn } = require('../lists');
const { pointsOf } = require('../order');
const { each, gathered } = require('../patterns');
const { DETAIL_KEYS, NAMESPACE, WORK_KEYS, bindingsOf, detailsOf, isForgivable, termsOf } = require('../steps');
const { showTest } = require('../wording');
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
const INDENT = '    ';
const INNER_INDENT = '      ';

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
  const gateway = (role, source) => flow.addPlain('parallelGateway', `${role}-no${++gateways}`, undefined, source);
  const entry = firsts > 1 ? gateway('fork', start) : start;
  const exits = new Int32Array(count);
  /** @type {(points: ArrayLike<number>, from: number, to: number) => number} Joins the points in that part of the list. */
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
    if (position >= 0) exit = addNodes(position, exit);
    exits[at] = uses[at] > 1 ? gateway('fork', exit) : exit;
    if (uses[at] === 0) lasts.push(at);
  }
  return join(lasts, 0, lasts.length);
}

/**
 * The sub-processes of a plan differ only in their task's ID and width, so each width is drawn once.
 * @param {Graph} flow
 * @param {(flow: Graph, task: Node, namesFaults: boolean) => void} addInside
 */
function writeInnerDiagrams({ kinds, ids, names }, addInside) {
  const blank = '\0';
  /** @type {Map<number, string[]>} The texts between the places of the ID. */
  const forms = new Map();
  for (const at of indexesOf(kinds, 'subProcess')) {
    const width = widthOf(names[at] ?? '');
    let form = forms.get(width);
    if (form === undefined) {
      const inner = new Flow(INNER_INDENT);
      addInside(inner, { kind: 'serviceTask', id: blank, name: names[at] }, false);
      let text = '';
      writeDiagram(`${blank}${control.SUFFIX}`, inner, (pattern, count) => {
        text += rows(pattern, count).join('');
      });
      form = text.split(blank);
      forms.set(width, form);
    }
    write(form.join(ids[at].slice(0, -control.SUFFIX.length)));
  }
}

/**
 * @param {IndexedPlan} plan
 * @returns {import('./flow').StepTexts & {names: string[]}}
 */
function textsOfSteps(plan) {
  const names = word('label', plan.steps);
  /** @type {Column<string>} */
  const remarks = newColumn();
  for (const at of indexesOf(having(plan, DETAIL_KEYS), 1)) {
    const step = plan.steps[at];
    const details = detailsOf(step);
    if (details.length > 0) remarks[at] = details.join('\n');
    if (step.copy !== undefined && step.copy.length > 1) names[at] = `set ${step.copy.length} variables`;
  }
  return { names, attributes: bindingsOf(plan), remarks };
}

/** @param {IndexedPlan} plan */
function writeDefinitions(plan) {
  const { steps, ids, isControlled, carryOn } = plan;
  const nameOf = namer();
  const processID = `${nameOf(plan.name)}-process`;
  const texts = textsOfSteps(plan);
  const { names } = texts;
  const flow = new Flow(INDENT);
  // The nodes inside all sub-processes, and the one that holds each.
  const inner = new Flow(INNER_INDENT);
  /** @type {number[]} */
  const holders = [];
  const hasRules = control.needsRules(plan);
  const addInside = hasRules ? control.addRuled : control.addForgiven;

  /** @type {(position: number, source: number) => number} */
  const addStep = (position, source) => {
    const id = nameOf(ids[position]);
    const name = names[position];
    if (!hasRules && !(carryOn && isForgivable(steps[position]))) {
      const task = flow.addPlain('serviceTask', id, name, source);
      flow.steps[task] = position;
      return task;
    }
    const step = steps[position];
    const holder = flow.add({ kind: 'subProcess', id: `${id}${control.SUFFIX}`, name, remarks: isControlled[position] ? termsOf(step) : undefined }, source);
    addInside(inner, { kind: 'serviceTask', id, name, step: position }, step.task !== undefined);
    while (holders.length < inner.ids.length) holders.push(holder);
    return holder;
  };

  const { order, gated, releases, entangled } = hasRules ? gatesOf(plan) : ungated(plan);
  const works = having(plan, WORK_KEYS);
  const isShown = new Uint8Array(order.before.starts.length - 1);
  isShown.set(works);
  for (const at of [...gated, ...releases.keys()]) isShown[at] = 1;
  /** @type {(at: number, source: number) => number} */
  const addGated = (at, source) => {
    const released = releases.get(at);
    if (released !== undefined) return flow.add(control.release(released, steps[released[0]]), source);
    const last = gated.has(at) ? flow.add(control.gate(at, steps[at]), source) : source;
    return works[at] ? addStep(at, last) : last;
  };

  let start = flow.add({ kind: 'startEvent', id: 'plan-begin', name: 'start' });
  if (hasRules) start = flow.add(control.loadingOfRules(plan), start);
  const last = addPoints(flow, start, pointsOf(order, isShown), gated.size > 0 ? addGated : addStep);
  if (hasRules) control.addOutcome(flow, last);
  else flow.add({ kind: 'endEvent', id: 'plan-end', name: 'end' }, last);

  const remarks = [
    ...(plan.description === undefined ? [] : [String(plan.description)]),
    ...(plan.preconditions ?? []).map((test) => `only if ${showTest(test)}`),
    ...reportDifferences('BPMN', plan, [{ kind: 'step', where: entangled, how: 'in a race whose rivals wait for each other, what follows a blocked loser may not run' }]),
  ];
  write(`${DECLARATION}
<definitions ${NAMESPACES} id="plan-definitions" targetNamespace="${NAMESPACE}" exporter="Partitura">
  <process id="${processID}" name="${escapeAttribute(plan.name)}" isExecutable="true">
${documentation(INDENT, remarks)}`);
  const contents = each`${gathered(inner.nodes(texts, ''), holders)}${gathered(inner.arcs(), holders)}`;
  writeRows(flow.nodes(texts, contents), flow.ids.length);
  writeRows(flow.arcs(), flow.ids.length);
  write('  </process>\n');
  writeDiagram(processID, flow, writeRows);
  writeInnerDiagrams(flow, addInside);
  write('</definitions>\n');
}

module.exports = { writeDefinitions };
