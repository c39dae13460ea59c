// Plans `clout notify`: the notification on each instance, then the actions of the triggers that it fires, one after the other.
'use strict';

const { clout, copy } = require('partitura');
const { reportOnce, suggestOrList, watchErrors } = require('../../base/problems');
const { typeMember } = require('../../graph/graph');
const { ancestry } = require('../../graph/types');
const { nameFeatures } = require('../model');
const { find, show } = require('../operations');
const { about, hostOf, operationStep, stepOn } = require('../steps');
const { keyOf } = require('../updating/keys');
const { argumentValue, declaredNames, handedOn, inputsOf, optional, planInputs } = require('./arguments');
const { unitsNamed } = require('./instances');
const { scalingOf } = require('./scale');
const { allTriggers, conditionsOf, forInstance, obstacleTo, samplingOf, targetUnits } = require('./triggers');

/**
 * @typedef {Planning.Unit} Unit
 * @typedef {import('./triggers').Trigger} Trigger
 * @typedef {InstanceType<typeof import('../written/expand').Expansion>} Expansion
 *
 * @typedef {object} Notification
 * @property {string[]} events What a trigger may call it.
 * @property {Map<string, any>} known Its arguments.
 * @property {Planning.Implemented} [operation] Set if it has something to run or to store.
 */

/**
 * @param {Planning.Node} node
 * @param {string} name INTERFACE.NOTIFICATION, or an event that only triggers name.
 * @param {Trigger[]} triggers
 * @param {Named<string>} args
 * @returns {Notification | undefined} Undefined after reporting why.
 */
function notificationOf({ properties: node }, name, triggers, args) {
  const declared = declaredNames(clout, node, 'notifications');
  const events = triggers.map(({ definition }) => String(definition.event));
  const fullName = declared.includes(name) ? name : declared.find((each) => each.endsWith(`.${name}`));
  if (fullName === undefined) {
    // Nothing says what such an event carries.
    if (events.includes(name)) return { events: [name], known: new Map(Object.keys(args).map((given) => [given, optional(undefined)])) };
    const hint = suggestOrList(name, Array.from(new Set([...declared, ...events])), 'notifications and events');
    reportOnce({ code: 'unknown-operation', message: `node "${node.name}" has no notification "${name}", and no trigger has that event`, hint });
    return undefined;
  }
  const dot = fullName.lastIndexOf('.');
  const [interfaceName, own] = [fullName.slice(0, dot), fullName.slice(dot + 1)];
  const written = node.interfaces[interfaceName]?.notifications[own];
  const known = inputsOf(clout, node, interfaceName, 'notifications', own);
  for (const [output, path] of Object.entries(written?.outputs ?? {})) {
    known.set(output, optional(path.length === 2 ? typeMember('nodes', node.type, 'attributes', String(path[1])) : undefined));
  }
  const typeName = node.interfaces[interfaceName]?.type ?? typeMember('nodes', node.type, 'interfaces', interfaceName)?.type;
  const aliases = [interfaceName, ...ancestry('interfaces', typeName).map(([type]) => type)];
  const operation = written && { interfaceName, name: own, fullName, aliases, host: written.host };
  return { events: [own, ...aliases.map((alias) => `${alias}.${own}`)], known, operation };
}

/** Adds the actions of one trigger. Each waits for the one before, on all instances. */
class Firing {
  /**
   * @param {Expansion} expansion
   * @param {Trigger} trigger
   * @param {Value} payload The notification's arguments, which each operation gets.
   */
  constructor(expansion, trigger, payload) {
    this.expansion = expansion;
    this.trigger = trigger;
    this.payload = payload;
    const { policy, name, definition } = trigger;
    /** @type {import('../written/read').WrittenStep} */
    this.written = { name: `${policy.name}/${name}`, properties: { location: definition.location }, activities: [], after: [], afterFailure: [] };
    /**
     * For each notified instance, the step that is skipped unless the condition holds for it.
     * @type {Map<Unit, number>}
     */
    this.gates = new Map();
    /** The step that the next action waits for. It is skipped if no condition holds. */
    this.last = 0;
  }

  /**
   * The conditions are tested as soon as the notification is stored, so that no action changes their answers.
   * @param {Map<Unit, number>} deliveries
   * @param {number[]} earlier The end of the trigger before.
   * @returns {string} The ID of the step that says whether it has fired.
   */
  open(deliveries, earlier) {
    const { draft } = this.expansion;
    const { location } = this.trigger.definition;
    const inputs = samplingOf(this.trigger);
    for (const [unit, delivered] of deliveries) {
      const tests = conditionsOf(this.trigger, unit).flatMap((end) => end.conditions.map((condition) => ({ ...about({}, end.unit), condition, location })));
      // A run counts an evaluation when it tests.
      if (inputs !== undefined && tests.length === 0) tests.push({ ...about({}, unit), condition: { $primitive: true }, location });
      const keys = { ...about({}, unit), inputs, when: tests.length > 0 ? { [draft.idsOf([delivered])[0]]: tests } : undefined };
      this.gates.set(unit, this.expansion.addControl(this.written, `${unit.id}.holds`, keys, [delivered]));
    }
    const gates = Array.from(this.gates.values());
    this.last = this.expansion.addControl(this.written, 'fires', { join: { or: draft.idsOf(gates) } }, [...gates, ...earlier]);
    return draft.idsOf([this.last])[0];
  }

  /** @param {Planning.Activity} activity */
  add(activity) {
    const { expansion, written } = this;
    /** @type {(unit?: Unit) => import('../written/expand').Lane} */
    const laneOf = (unit) => ({ target: unit && { unit }, head: [this.last, ...(unit && this.gates.has(unit) ? [Number(this.gates.get(unit))] : [])], filter: [] });
    const notified = Array.from(this.gates.keys());
    const own = this.withInputs(activity);
    let lanes = notified.map(laneOf);
    if (own.inline !== undefined) {
      lanes = [{ ...laneOf(), target: { unit: notified[0] } }];
      expansion.addInline({ ...written, target: notified[0].node.vertexID }, own, lanes);
    } else if (own.delegate?.workflow === 'scale') {
      const inputs = own.delegate.inputs ?? {};
      const scale = scalingOf(expansion.request.topology, notified[0].node.name, inputs, own.location);
      for (const lane of lanes) expansion.addToLane(written, lane, { ...stepOn('scale', /** @type {Unit} */ (lane.target?.unit)), delegate: 'scale', inputs, scale }, own.location);
    } else if (own.callOperation !== undefined) {
      lanes = this.performers(own.callOperation, own.location).map(([unit, operation]) => {
        const lane = laneOf(unit);
        const { inputs, interface: _interface, operation: _operation, ...code } = /** @type {any} */ (own.callOperation);
        const step = operationStep(operation, { notification: this.payload, ...inputs }, hostOf(operation, unit), unit);
        expansion.addToLane(written, lane, code.implementation === undefined ? step : { ...step, code }, own.location);
        return lane;
      });
    } else for (const lane of lanes) expansion.addActivity(written, own, lane);
    const before = Array.from(new Set([this.last, ...lanes.flatMap((lane) => lane.head)]));
    this.last = expansion.addControl(written, 'next', { join: expansion.draft.idsOf([this.last])[0] }, before);
  }

  /**
   * @param {Planning.Activity} activity
   * @returns {Planning.Activity} A copy whose inputs can be evaluated for an instance.
   */
  withInputs(activity) {
    const own = copy(activity);
    const called = own.callOperation ?? own.delegate ?? own.inline;
    for (const [name, value] of Object.entries(called?.inputs ?? {})) /** @type {any} */ (called).inputs[name] = forInstance(this.trigger, value);
    return own;
  }

  /**
   * @param {Planning.OperationName & Partial<Operation>} call
   * @param {SourceLocation | undefined} location
   * @returns {[Unit, Planning.Implemented][]} The notified instances or, if they lack the operation, the policy's targets that have it.
   */
  performers(call, location) {
    const name = call.operation;
    /** @type {(unit: Unit) => Planning.Implemented | undefined} */
    const operationOf = ({ node: { operations } }) => {
      if (call.implementation !== undefined) return { interfaceName: '', name, fullName: `action.${name}`, aliases: [], host: call.host };
      return call.interface === undefined ? operations.find((own) => own.name === name || own.fullName === name) : find(operations, call);
    };
    /** @type {(units: Unit[]) => [Unit, Planning.Implemented][]} */
    const among = (units) => units.filter(operationOf).map((unit) => [unit, /** @type {Planning.Implemented} */ (operationOf(unit))]);
    const notified = among(Array.from(this.gates.keys()));
    const found = notified.length > 0 ? notified : among(targetUnits(this.trigger, this.expansion.request.topology));
    if (found.length === 0) {
      const message = `trigger "${this.trigger.name}" calls "${call.interface === undefined ? name : show(call)}", which no target of its policy implements`;
      reportOnce({ code: 'unknown-operation', message, location });
    }
    return found;
  }
}

/**
 * @param {Named<string>} args
 * @param {Planning.Topology} deployed
 * @param {Planning.CommandSubject} subject
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function planNotify(args, deployed, { names: [name], operation: event, now }) {
  const failed = watchErrors();
  const expansion = require('../planner').newExpansion('notify');
  const named = new Set(unitsNamed(deployed.units, name).map(keyOf));
  const units = expansion?.request.topology.units.filter((unit) => named.has(keyOf(unit))) ?? [];
  const triggers = allTriggers();
  const notification = units.length > 0 ? notificationOf(units[0].node, event, triggers, args) : undefined;
  if (expansion === undefined || notification === undefined) return undefined;
  const { draft, request } = expansion;
  const { known, operation, events } = notification;
  const inputs = planInputs(known, args, [], `notification "${event}"`);

  /** @type {(unit: Unit) => Step} */
  const delivery = (unit) => (operation ? { ...operationStep(operation, handedOn(inputs), hostOf(operation, unit), unit), notification: true } : stepOn(event, unit));
  const deliveries = new Map(units.map((unit) => [unit, draft.add(delivery(unit), [])]));
  const entries = Object.keys(inputs).map((key) => ({ $key: { $primitive: key }, ...argumentValue(key) }));
  const payload = Object.hasOwn(inputs, 'notification') ? argumentValue('notification') : { $map: entries };
  let earlier = Array.from(deliveries.values());
  const verdicts = triggers.map((trigger) => {
    const verdict = { policy: trigger.policy.name, trigger: trigger.name };
    // A policy on a selected node has only one of these instances as its target.
    const targets = new Set(targetUnits(trigger, request.topology));
    const own = new Map(Array.from(deliveries).filter(([unit]) => targets.has(unit)));
    const reason = obstacleTo(trigger, { events, unit: units.find((unit) => own.has(unit)) ?? units[0], topology: request.topology, now });
    if (reason !== undefined) return { ...verdict, reason };
    const firing = new Firing(expansion, trigger, payload);
    const step = firing.open(own, earlier);
    for (const activity of trigger.definition.action ?? []) firing.add(activity);
    earlier = [firing.last];
    return { ...verdict, step };
  });
  const { steps } = draft.finish();
  if (failed() || steps === undefined) return undefined;
  /** @type {Plan} */
  const plan = { name: 'notify', inputs, triggers: verdicts, steps };
  nameFeatures(plan);
  return plan;
}

module.exports = { planNotify };
