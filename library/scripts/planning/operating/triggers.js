// Finds the policies' triggers that a notification may fire, and says why the others stay still.
'use strict';

const { clout, copy, evaluate } = require('partitura');
const { isA, kindOf, nodeID, typeMember, vertexesOfKind } = require('../../graph/graph');
const { bareName } = require('../operations');
const { rewrite } = require('../written/bindings');
const { unitsOf } = require('../written/targets');

/**
 * @typedef {object} Trigger
 * @property {string} name
 * @property {any} definition
 * @property {any} policy The properties of its policy.
 * @property {string} policyID
 * @property {string[]} targets The IDs of the policy's nodes and groups.
 */

/** The methods that a run has, by their usual names. */
const METHODS = new Map(Object.entries({ average: 'average', avg: 'average', mean: 'average', min: 'min', minimum: 'min', max: 'max', maximum: 'max', sum: 'sum' }));

/** @returns {Trigger[]} */
function allTriggers() {
  return Array.from(vertexesOfKind('Policy')).flatMap(([policyID, { properties: policy, edgesOut }]) => {
    const targets = edgesOut.filter((edge) => /Target$/.test(kindOf(edge))).map((edge) => edge.targetID);
    return Object.entries(policy.triggers ?? {}).map(([name, definition]) => ({ name, definition, policy, policyID, targets }));
  });
}

/**
 * @param {Trigger} trigger
 * @param {Planning.Topology} topology
 * @returns {Planning.Unit[]} The instances that its policy applies to.
 */
function targetUnits({ targets, policy }, topology) {
  if (targets.length > 0) return targets.flatMap((id) => unitsOf(topology, id));
  return topology.units.filter(({ node }) => policy.part === undefined || node.name.startsWith(`${policy.part}/`));
}

/**
 * @param {Trigger} trigger
 * @param {number} now In milliseconds.
 * @returns {string | undefined}
 */
function outOfSchedule({ definition: { schedule }, policyID }, now) {
  /** @type {(time: Value | undefined) => any} */
  const read = (time) => time && evaluate(time, { vertex: policyID }).value;
  const [start, end] = [read(schedule?.start), read(schedule?.end)];
  if (start && now < Number(start.$number) / 1e6) return `its schedule starts at ${start.$string}`;
  return end && now > Number(end.$number) / 1e6 ? `its schedule ended at ${end.$string}` : undefined;
}

/**
 * A filter keeps its text as written, where the Clout has its own names for the normative and the imported types.
 * @param {Planning.Node} node
 * @param {string} wanted A node or a type.
 */
function isNamed({ name, properties }, wanted) {
  if (Object.hasOwn(clout.vertexes, nodeID(wanted))) return name === wanted;
  if (Object.hasOwn(clout.properties.tosca.definitions.nodes, wanted)) return isA(properties, wanted);
  return Object.keys(properties.types).some((type) => bareName(type) === bareName(wanted));
}

/**
 * @param {any} filter A trigger's.
 * @param {Planning.Unit} unit
 * @returns {string | undefined}
 */
function outOfFilter(filter, { node, outgoing }) {
  const { node: wanted, requirement, capability } = filter ?? {};
  if (wanted !== undefined && !isNamed(node, wanted)) return `its target filter is for "${wanted}"`;
  const ends = requirement === undefined ? [node] : outgoing.filter((link) => link.relation.name === requirement).map((link) => link.target.node);
  if (ends.length === 0) return `its target filter needs the requirement "${requirement}"`;
  const hasIt = capability === undefined || ends.some((end) => Object.hasOwn(end.properties.capabilities, capability));
  return hasIt ? undefined : `its target filter needs the capability "${capability}"`;
}

/**
 * @param {Trigger} trigger
 * @param {{events: string[], unit: Planning.Unit, topology: Planning.Topology, now: number}} delivery
 * @returns {string | undefined} Why it does not fire, whatever its condition says.
 */
function obstacleTo(trigger, { events, unit, topology, now }) {
  const { event, targetFilter, condition, method } = trigger.definition;
  if (!events.includes(event)) return `its event is "${event}"`;
  if (!targetUnits(trigger, topology).includes(unit)) return `node "${unit.node.name}" is not a target of its policy`;
  if (method !== undefined && !METHODS.has(method.toLowerCase())) return `its method "${method}" is none of average, min, max and sum`;
  const isText = Array.from(condition ?? []).some((test) => typeof test.$primitive === 'string');
  return outOfFilter(targetFilter, unit) ?? outOfSchedule(trigger, now) ?? (isText ? 'its condition is text, which cannot be evaluated' : undefined);
}

/**
 * In a trigger, SELF is the policy where that has the property, and otherwise the instance.
 * @param {Trigger} trigger
 * @param {Value} value
 * @param {{name: string, type: string | undefined}} [capability] The one whose attributes come before the instance's.
 * @returns {Value} The same value, to be evaluated for the instance.
 */
function forInstance({ policy, policyID }, value, capability) {
  return rewrite(copy(value), (call) => {
    const [self, first, ...rest] = call.arguments;
    const name = String(first?.$primitive);
    if (self?.$primitive !== 'SELF') return undefined;
    if (call.name === 'tosca.function.get_property' && Object.hasOwn(policy.properties, name)) {
      // The run evaluates a whole property, so that a secret in it is never stored in a plan.
      return rest.length === 0 ? copy(policy.properties[name]) : { $primitive: evaluate({ $functionCall: call }, { vertex: policyID }).value };
    }
    const isOfCapability = ['attributes', 'properties'].some((section) => typeMember('capabilities', capability?.type, section, name));
    return isOfCapability ? { $functionCall: { ...call, arguments: [self, { $primitive: capability?.name }, first, ...rest] } } : undefined;
  });
}

/**
 * @param {Trigger} trigger
 * @param {Planning.Unit} unit
 * @returns {{unit: Planning.Unit, conditions: Value[]}[]} What must hold: of the instance, or of those that its filter leads to.
 */
function conditionsOf(trigger, unit) {
  const { requirement, capability: name } = trigger.definition.targetFilter ?? {};
  const ends = requirement === undefined ? [unit] : unit.outgoing.filter((link) => link.relation.name === requirement).map((link) => link.target);
  return ends.map((end) => {
    const capability = name === undefined ? undefined : { name, type: end.node.properties.capabilities[name]?.type };
    return { unit: end, conditions: Array.from(trigger.definition.condition ?? [], (condition) => forInstance(trigger, condition, capability)) };
  });
}

/**
 * @param {Trigger} trigger
 * @returns {Named<Value> | undefined} Its period in seconds, its evaluations and its method, unless one notification decides.
 */
function samplingOf({ definition: { period, evaluations = 1, method }, policyID }) {
  if (evaluations <= 1 && (period === undefined || method === undefined)) return undefined;
  const seconds = period === undefined ? 0 : Number(/** @type {any} */ (evaluate(period, { vertex: policyID }).value).$number);
  return { period: { $primitive: seconds }, evaluations: { $primitive: evaluations }, method: { $primitive: METHODS.get(method?.toLowerCase()) ?? '' } };
}

module.exports = { samplingOf, allTriggers, targetUnits, obstacleTo, forInstance, conditionsOf };
