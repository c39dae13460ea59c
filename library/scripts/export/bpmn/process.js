// Turns a plan into BPMN definitions.
'use strict';

const { reportDifferences } = require('../inexact');
const { pointsOf } = require('../order');
const { NAMESPACE, bindingOf, detailsOf, isForgivable, isWork, joinsEarly, termsOf } = require('../steps');
const { labelOf, showTest } = require('../wording');
const { documentation, element, namer } = require('../xml');
const control = require('./control');
const { Flow } = require('./flow');

/**
 * @typedef {import('./flow').Node} Node
 * @typedef {InstanceType<typeof Flow>} Graph
 */

const NAMESPACES = {
  xmlns: 'http://www.omg.org/spec/BPMN/20100524/MODEL',
  'xmlns:bpmndi': 'http://www.omg.org/spec/BPMN/20100524/DI',
  'xmlns:dc': 'http://www.omg.org/spec/DD/20100524/DC',
  'xmlns:di': 'http://www.omg.org/spec/DD/20100524/DI',
  'xmlns:xsi': 'http://www.w3.org/2001/XMLSchema-instance',
  'xmlns:partitura': NAMESPACE,
};

/**
 * @param {Plan} plan
 * @returns {import('../inexact').Difference[]}
 */
function differencesOf({ steps }) {
  /** @param {Step} step */
  const waitsOnlyIfDue = ({ after, afterFailure, atLeast, join, wait, race }) => {
    if (wait === undefined || race !== undefined || (after.length === 0 && (afterFailure ?? atLeast ?? join) === undefined)) return false;
    const awaited = new Set(after);
    return !wait.every((id) => awaited.has(id));
  };
  return [
    { kind: 'step', where: steps.filter(joinsEarly), how: 'a join that needs only some of its links waits until all are decided' },
    { kind: 'step', where: steps.filter((step) => step.race !== undefined), how: 'what follows the loser of a race waits for all that the loser waits for' },
    { kind: 'step', where: steps.filter(waitsOnlyIfDue), how: 'what follows a skipped receiver still waits for the sender' },
  ];
}

/**
 * Joins and forks with parallel gateways, so that every other node has one flow in and one out.
 * @param {Graph} flow
 * @param {number} start
 * @param {import('../order').Point[]} points
 * @param {(position: number) => Node} nodeOf
 * @returns {number} The last node.
 */
function addPoints(flow, start, points, nodeOf) {
  const uses = new Int32Array(points.length);
  for (const { before } of points) for (const from of before) uses[from]++;
  let gateways = 0;
  /** @type {(role: string, sources: number[]) => number} */
  const gateway = (role, sources) => flow.add({ kind: 'parallelGateway', id: `${role}-no${++gateways}` }, sources);
  const entry = points.filter(({ before }) => before.length === 0).length > 1 ? gateway('fork', [start]) : start;
  /** @param {number[]} sources */
  const join = (sources) => (sources.length > 1 ? gateway('join', sources) : (sources[0] ?? entry));
  /** @type {number[]} */
  const exits = [];
  points.forEach(({ position, before }, at) => {
    let exit = join(before.map((from) => exits[from]));
    if (position !== undefined) exit = flow.add(nodeOf(position), [exit]);
    exits.push(uses[at] > 1 ? gateway('fork', [exit]) : exit);
  });
  return join(exits.filter((_, at) => uses[at] === 0));
}

/**
 * @param {Plan} plan
 * @returns {import('../xml').Element}
 */
function definitionsOf(plan) {
  const nameOf = namer();
  const flow = new Flow(`${nameOf(plan.name)}-process`);
  const hasRules = control.needsRules(plan);
  /** @type {import('../xml').Element[]} */
  const innerDiagrams = [];

  /** @type {(position: number) => Node} */
  const nodeOf = (position) => {
    const step = plan.steps[position];
    const id = nameOf(step.id);
    const name = step.copy !== undefined && step.copy.length > 1 ? `set ${step.copy.length} variables` : labelOf(step);
    const task = { kind: 'serviceTask', id, name, remarks: detailsOf(step), attributes: bindingOf(step, position) };
    if (!hasRules && !(plan.carryOn && isForgivable(step))) return task;
    const inner = hasRules ? control.ruled(`${id}-step`, task, position, step) : control.forgiven(`${id}-step`, task);
    innerDiagrams.push(inner.diagram());
    return { kind: 'subProcess', id: inner.id, name, remarks: termsOf(step), content: inner.elements() };
  };

  let start = flow.add({ kind: 'startEvent', id: 'plan-begin', name: 'start' }, []);
  if (hasRules) start = flow.add(control.loadingOfRules(plan), [start]);
  const last = addPoints(flow, start, pointsOf(plan, isWork), nodeOf);
  if (hasRules) control.addOutcome(flow, last);
  else flow.add({ kind: 'endEvent', id: 'plan-end', name: 'end' }, [last]);

  const remarks = [
    ...(plan.description === undefined ? [] : [String(plan.description)]),
    ...(plan.preconditions ?? []).map((test) => `only if ${showTest(test)}`),
    ...reportDifferences('BPMN', plan, differencesOf(plan)),
  ];
  const process = element('process', { id: flow.id, name: plan.name, isExecutable: true }, [documentation(remarks), ...flow.elements()]);
  const attributes = { ...NAMESPACES, id: 'plan-definitions', targetNamespace: NAMESPACE, exporter: 'Partitura' };
  return element('definitions', attributes, [process, flow.diagram(), ...innerDiagrams]);
}

module.exports = { definitionsOf };
