// Plans `clout call`: one operation on the instances of a node.
'use strict';

const { reportOnce, suggestOrList, watchErrors } = require('../../base/problems');
const { Draft } = require('../draft');
const { STANDARD, find } = require('../operations');
const { readOptions } = require('../options');
const { hostOf, operationStep, stateStep } = require('../steps');
const { readTopology } = require('../topology');
const { takeTurns } = require('../turns');
const { keyOf } = require('../updating/keys');
const { declaredNames, handedOn, inputsOf, optional, planInputs } = require('./arguments');
const { unitsNamed, withItsClout } = require('./instances');

/** @typedef {Planning.Unit} Unit */

const OPTIONS = ['batch', 'concurrent'];

/** The states before and after each Standard operation. */
const STATES_AROUND = new Map([
  ['create', ['creating', 'created']],
  ['configure', ['configuring', 'configured']],
  ['start', ['starting', 'started']],
  ['stop', ['stopping', 'stopped']],
  ['delete', ['deleting', 'deleted']],
]);

/**
 * @param {Unit} unit
 * @param {Clout} root
 * @param {string} name INTERFACE.OPERATION, where the interface may be named by its type.
 * @returns {Planning.Implemented | undefined} Undefined after reporting why.
 */
function operationOf({ node }, root, name) {
  const dot = name.lastIndexOf('.');
  const [interfaceName, operation] = [name.slice(0, Math.max(dot, 0)), name.slice(dot + 1)];
  const found = find(node.operations, { interface: interfaceName, operation }) ?? find(node.operations, { interface: `tosca::${interfaceName}`, operation });
  if (found !== undefined) return found;
  const isDeclared = declaredNames(root, node.properties, 'operations').includes(name);
  const names = node.operations.map(({ fullName }) => fullName);
  const meant = isDeclared ? undefined : names.find((each) => each.endsWith(`.${operation}`));
  reportOnce({
    code: 'unknown-operation',
    message: isDeclared ? `operation "${name}" of node "${node.name}" has no implementation` : `node "${node.name}" has no operation "${name}"`,
    hint: meant === undefined ? suggestOrList(isDeclared ? '' : name, names, 'implemented operations') : `did you mean "${meant}"?`,
  });
  return undefined;
}

/**
 * A call must not give an instance a state that it has not earned, as updates trust the record.
 * @param {Unit} unit
 * @param {string} name Of a Standard operation.
 * @returns {string | undefined} The operation that must succeed first.
 */
function missingBefore({ node, record }, name) {
  if (record?.stage === 'deleting') return name === 'delete' ? undefined : 'delete';
  if (record === undefined || record.stage === 'creating') return name === 'create' || name === 'delete' ? undefined : 'create';
  /** @type {(operation: string) => string | undefined} */
  const ifImplemented = (operation) => find(node.operations, { interface: STANDARD, operation })?.name;
  const { stage } = record;
  if ((stage === 'created' || stage === 'configuring') && (name === 'start' || name === 'stop')) return ifImplemented('configure');
  // It may be running.
  return (stage === 'starting' || stage === 'stopping') && (name === 'create' || name === 'configure') ? ifImplemented('stop') : undefined;
}

/**
 * @param {Unit} unit
 * @param {Planning.Implemented} operation
 * @returns {string[]} The states before and after the call, if it moves the instance.
 */
function statesAround(unit, { name, aliases, interfaceName }) {
  const states = (aliases.includes(STANDARD) && STATES_AROUND.get(name)) || [];
  const missing = states.length > 0 ? missingBefore(unit, name) : undefined;
  if (missing !== undefined) {
    const hint = `call ${interfaceName}.${missing} first, or run update`;
    reportOnce({ code: 'state-conflict', message: `${unit.id} is not ready for "${name}": its "${missing}" has not finished`, hint });
  }
  // One that is running stays so.
  return unit.record?.stage === 'started' && (name === 'create' || name === 'configure') ? [] : states;
}

/**
 * @param {Planning.Topology} deployed
 * @param {Clout} root The deployed Clout.
 * @returns {Unit[]} Its instances that have been deleted.
 */
function goneFrom(deployed, root) {
  const present = new Set(deployed.units.map(keyOf));
  return readTopology(root).units.filter((unit) => !present.has(keyOf(unit)));
}

/**
 * @param {Named<string>} args
 * @param {Planning.Topology} deployed
 * @param {Planning.CommandSubject} subject
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function planCall(args, deployed, { names: [name], operation: wanted }) {
  const failed = watchErrors();
  const options = readOptions(Object.fromEntries(Object.entries(args).filter(([key]) => OPTIONS.includes(key))));
  const units = unitsNamed(wanted.endsWith('.create') ? deployed.units.concat(goneFrom(deployed, deployed.root)) : deployed.units, name);
  if (options === undefined) return undefined;
  const draft = new Draft();
  /** @type {Named<any>} */
  const inputs = {};
  /** @type {number[][]} */
  let [earlier, batch] = [[], []];
  for (const unit of units) {
    const { root } = unit.origin ?? deployed;
    const operation = operationOf(unit, root, wanted);
    if (operation === undefined) return undefined;
    const known = inputsOf(root, unit.node.properties, operation.interfaceName, 'operations', operation.name);
    // The install has done without them.
    if (operation.aliases.includes(STANDARD)) for (const [input, definition] of known) known.set(input, optional(definition));
    const own = planInputs(known, args, OPTIONS, `operation "${operation.fullName}"`);
    Object.assign(inputs, own);
    if (batch.length === options.batch) [earlier, batch] = [[draft.add(undefined, batch)], []];
    const [before, after] = statesAround(unit, operation).map((state) => withItsClout(stateStep(state, unit), unit, deployed));
    const host = hostOf(operation, unit);
    const step = withItsClout(operationStep(operation, handedOn(own), host, unit), unit, deployed);
    batch.push(draft.add(after, [draft.addOperation(step, host, [draft.add(before, earlier.slice())])]));
  }
  if (!options.concurrent && draft.occupants.length > 1) takeTurns(draft);
  const steps = failed() ? undefined : draft.finish().steps;
  return steps && { name: 'call', inputs, steps };
}

module.exports = { planCall };
