// Plans a trigger's action "delegate: scale", which sets the input that a node's count reads.
'use strict';

const { clout, evaluate, validate } = require('partitura');
const { reportOnce, suggestOrList } = require('../../base/problems');
const { nodeID } = require('../../graph/graph');
const { WANTED } = require('../../resolution/scalable');

const KEYS = ['by', 'to', 'node', 'min', 'max'];
const MOST_INSTANCES = 100000;

/**
 * @param {NodeTemplate} node
 * @returns {NodeTemplate} The node itself, or the Compute that it is scaled with.
 */
function leaderOf(node) {
  return node.scaledWith === undefined ? node : clout.vertexes[nodeID(node.scaledWith)].properties;
}

/**
 * @param {NodeTemplate} node
 * @returns {string | undefined} The input that is its count.
 */
function countInput(node) {
  const scalable = node.capabilities.scalable?.properties ?? {};
  const count = node.scaledWith === undefined && node.count !== undefined ? node.count : WANTED.map((name) => scalable[name]).find(Boolean);
  const call = count?.$functionCall;
  return call?.name === 'tosca.function.get_input' && call.arguments.length === 1 ? String(call.arguments[0].$primitive) : undefined;
}

/**
 * @param {Planning.Topology} topology
 * @param {NodeTemplate} node
 * @returns {NodeTemplate} A Compute that has one instance does not mark its guests as scaled with it.
 */
function counterOf(topology, node) {
  const seen = new Set();
  let unit = topology.nodes.get(node.name)?.units[0];
  for (; unit !== undefined && unit.node.properties.count === undefined && !seen.has(unit); unit = unit.hostedOn) {
    if (countInput(unit.node.properties) !== undefined) return unit.node.properties;
    seen.add(unit);
  }
  return leaderOf(node);
}

/**
 * @param {NodeTemplate} node
 * @returns {(number | undefined)[]} The least and the most instances that its occurrences, or else its scalable capability, allow.
 */
function boundsOf(node) {
  if (node.minCount !== undefined || node.maxCount !== undefined) return [node.minCount ?? 0, node.maxCount];
  const scalable = node.capabilities.scalable?.properties ?? {};
  /** @type {(name: string) => any} */
  const read = (name) => (scalable[name]?.$functionCall?.arguments[0]?.$primitive === countInput(node) ? undefined : scalable[name] && evaluate(scalable[name], { vertex: nodeID(node.name) }).value);
  // The type's default of 1 bounds only its default_instances.
  const isDefault = read('max_instances') === 1 && (node.scaledWith === undefined ? node.count : scalable.count) !== undefined;
  return [read('min_instances'), isDefault ? undefined : read('max_instances')];
}

/**
 * @param {string} input
 * @param {number} from A value that it can have.
 * @param {number} limit
 * @returns {number} The value nearest to the limit that its constraints allow.
 */
function furthestValid(input, from, limit) {
  const validators = Array.from(clout.properties.tosca.definitions.inputs[input]?.validators ?? []);
  let [good, bad] = [from, limit + Math.sign(limit - from)];
  while (Math.abs(bad - good) > 1) {
    const middle = Math.trunc((good + bad) / 2);
    if (validate(validators, {}, { $primitive: middle }).needs === undefined) good = middle;
    else bad = middle;
  }
  return good;
}

/**
 * @param {Planning.Topology} topology
 * @param {string} notified The node that is scaled, unless the inputs name another.
 * @param {Named<Value>} inputs The activity's.
 * @param {SourceLocation | undefined} location
 * @returns {Scaling | undefined} Undefined after reporting why.
 */
function scalingOf(topology, notified, inputs, location) {
  /** @type {(message: string, hint: string) => undefined} */
  const refuse = (message, hint) => void reportOnce({ code: 'invalid-delegate', message, hint, location });
  const unknown = Object.keys(inputs).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) return refuse(`"scale" has no input "${unknown}"`, suggestOrList(unknown, KEYS, 'inputs'));
  if (Object.hasOwn(inputs, 'by') === Object.hasOwn(inputs, 'to')) return refuse('"scale" needs one of the inputs "by" and "to"', 'write inputs: {by: 1}, or {by: -1}');
  const own = inputs.node === undefined ? notified : String(evaluate(inputs.node).value);
  const node = topology.nodes.get(notified.slice(0, notified.lastIndexOf('/') + 1) + own) ?? topology.nodes.get(own);
  if (node === undefined) return refuse(`"scale" names "${own}", which is not a node`, suggestOrList(own, Array.from(topology.nodes.keys()), 'nodes'));
  const input = countInput(counterOf(topology, node.properties));
  if (input === undefined) return refuse(`node "${node.name}" cannot be scaled, as its count is not an input`, 'write its count as {get_input: NAME}');

  const count = Number(evaluate(clout.properties.tosca.inputs[input]).value);
  const bounds = Array.from(topology.nodes.values()).filter((other) => countInput(other.properties) === input).map((other) => boundsOf(other.properties));
  const [leasts, mosts] = [0, 1].map((side) => bounds.flatMap((pair) => pair[side] ?? []));
  const [least, most] = [leasts.length > 0 ? Math.max(...leasts) : 1, Math.min(MOST_INSTANCES, ...mosts)];
  return { node: node.name, input, count, least: furthestValid(input, count, Math.min(count, least)), most: furthestValid(input, count, Math.max(count, most)) };
}

module.exports = { scalingOf };
