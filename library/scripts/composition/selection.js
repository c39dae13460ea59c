// Binds a node with the directive `select` to the node that it stands for: one of another part, or of another Clout.
'use strict';

const { clout, copy, documents, evaluate, failed, fingerprint, locate } = require('partitura');
const { reportUnknown } = require('../base/known');
const { concealed } = require('../base/secrets');
const { canSelect, otherServices, unselected, waysOf } = require('../graph/directives');
const { begin } = require('../graph/stages');
const { membersOf } = require('../graph/types');
const { CONDITIONS } = require('../resolution/filters');
const { callsIn, startsAtANode } = require('./calls');
const { capabilityNamed } = require('./filter');
const { chooseNodes } = require('./matches');
const { addParts, aside, checkJoinable, newPart } = require('./parts');
const { storedAttributes } = require('./statuses');
const { call, fromPlain, primitive, read, readThrough } = require('./values');

/** @import { Match } from './model' */

/** Keeps another service's names apart from the Clout's own, for as long as the two are joined. */
const SERVICE_MARK = '@';

/**
 * @param {boolean} isLate Whether substitution has had its turn.
 * @returns {string[]} The IDs of the nodes whose turn it is to be selected, once derived data is gone.
 */
function seekers(isLate) {
  begin('resolve');
  return unselected().filter((id) => isLate || waysOf(clout.vertexes[id].properties)[0] === 'select');
}

/**
 * The node that is chosen stays its own part's to install, and the stand-in becomes another name for it.
 * @param {boolean} [isLate]
 */
function selectFromParts(isLate = false) {
  if (unselected().length === 0) return;
  const matches = aside(() => chooseNodes(seekers(isLate), (node, seeker) => node.part !== seeker.part));
  if (matches.length > 0) begin('resolve');
  for (const { seeker, node: { name }, index } of matches) {
    const vertex = clout.vertexes[seeker];
    const real = clout.vertexes[`node:${name}`].properties;
    vertex.metadata.puccini.kind = 'SubstitutedNode';
    standFor(vertex.properties, { node: name, index }, []);
    readThrough(vertex.properties, real, [vertex.properties.name]);
  }
}

/**
 * @param {NodeTemplate} node
 * @param {NodeTemplate['selected']} selected
 * @param {string[]} directives
 */
function standFor(node, selected, directives) {
  Object.assign(node, { selected, directives, count: undefined, attributes: {}, requirements: [], interfaces: {}, artifacts: {}, workflows: undefined });
  for (const capability of Object.values(node.capabilities)) Object.assign(capability, { attributes: {}, minRelationshipCount: undefined });
}

/**
 * The other service is deployed on its own, so the stand-in keeps the values that the chosen node has now.
 * @param {boolean} [isLate]
 * @returns {boolean} Whether a node was bound.
 */
function selectFromServices(isLate = false) {
  const names = otherServices();
  if (!canSelect() || !names.every((name) => checkJoinable(documents[name], `service "${name}"`, locate(name, [])))) return false;
  /** @type {Map<string, Value>} */
  const secrets = new Map();
  const bound = aside(() => {
    const ids = seekers(isLate);
    if (failed() || !addParts(names.map((name) => newPart(SERVICE_MARK + name, documents[name])))) return [];
    return chooseNodes(ids, (node) => node.name.startsWith(SERVICE_MARK)).map((match) => ({ id: match.seeker, node: withValuesOf(match, secrets) }));
  });
  if (bound.length === 0 || failed() || !begin('resolve')) return false;
  for (const { id, node } of bound) clout.vertexes[id].properties = node;
  const { inputs, definitions } = clout.properties.tosca;
  for (const [name, value] of secrets) {
    inputs[name] = value;
    definitions.inputs[name] = { required: true, metadata: { sensitive: true } };
  }
  return true;
}

/**
 * @param {Match} match
 * @param {Map<string, Value>} secrets Gets the inputs that must hold what is made from a secret, as only an input is sealed.
 * @returns {NodeTemplate} The stand-in, as it is once it is bound.
 */
function withValuesOf({ template, node: real, index }, secrets) {
  const node = copy(template);
  const slash = real.name.indexOf('/');
  const start = index === undefined ? [real.name] : [real.name, index];
  /** @type {(value: Value) => Value | undefined} */
  const settled = (value) => {
    const { value: plain, unknown, problem } = evaluate(value);
    if (unknown?.reason === 'input') reportUnknown(unknown, `node "${real.name}", which "${node.name}" selects,`, node.location);
    return (unknown ?? problem) === undefined ? fromPlain(plain ?? null) : undefined;
  };
  /** @type {(how: 'get_property' | 'get_attribute', path: (string | number)[]) => Value | undefined} */
  const kept = (how, path) => {
    const reading = read(how, path);
    const value = settled(reading);
    return value === undefined || !isSecret(reading, value) ? value : sealed(path, value);
  };
  /** @type {(path: (string | number)[], value: Value) => Value} */
  const sealed = (path, value) => {
    const input = path.filter((step) => step !== 'CAPABILITY').join('/');
    secrets.set(input, value);
    return call('get_input', [primitive(input)], node.location);
  };
  /** @type {(other: NodeTemplate | Capability, capability?: string) => void} */
  const take = (other, capability) => {
    const own = capability === undefined ? node : node.capabilities[capability];
    const [family, path] = capability === undefined ? ['nodes', start] : ['capabilities', [...start, 'CAPABILITY', capability]];
    for (const name of membersOf(family, own.type, 'properties').keys()) {
      const written = other.properties[name];
      const value = written !== undefined && callsIn(written).length === 0 ? written : kept('get_property', [...path, name]);
      own.properties[name] = /** @type {Value} */ (value);
    }
    for (const name of membersOf(family, own.type, 'attributes').keys()) own.attributes[name] = /** @type {Value} */ (kept('get_attribute', [...path, name]));
    for (const [name, plain] of stored(capability)) {
      const value = plain === undefined ? undefined : fromPlain(plain);
      own.attributes[name] = /** @type {Value} */ (value !== undefined && holdsSecretName(name, plain) ? sealed([...path, name], value) : value);
    }
  };

  standFor(node, { document: real.name.slice(SERVICE_MARK.length, slash), node: real.name.slice(slash + 1), index }, ['select']);
  const stored = storedAttributes(node);
  take(real);
  settleFilter(node, real, index);
  /** @type {Named<Named<Value>>} */
  const available = copy({});
  for (const [name, capability] of Object.entries(node.capabilities)) {
    take(real.capabilities[name], name);
    for (const property of Object.keys(capability.properties)) {
      const path = [...start, 'CAPABILITY', name, property].map(primitive);
      const left = call('available_allocation', path);
      if (evaluate(call('less_than', [left, call('get_property', path)])).value === true) available[name] = { ...available[name], [property]: /** @type {Value} */ (settled(left)) };
    }
  }
  if (node.selected !== undefined && Object.keys(available).length > 0) node.selected.available = available;
  return node;
}

/**
 * @param {Value} reading
 * @param {Value} value What it gives.
 * @param {Site} [site]
 * @returns {boolean} Whether that is made from a secret.
 */
function isSecret(reading, value, site) {
  return fingerprint(fromPlain(evaluate(reading, { ...site, masked: true }).value ?? null)) !== fingerprint(value);
}

/**
 * @param {string} name
 * @param {Plain | undefined} plain
 * @returns {boolean}
 */
function holdsSecretName(name, plain) {
  return JSON.stringify(concealed(name, plain)) !== JSON.stringify(plain);
}

/**
 * Puts in what the filter reads of the selected node, so that it can be checked under new inputs once that node is gone.
 * @param {NodeTemplate} node The stand-in, which has its own copy of any secret.
 * @param {NodeTemplate} real
 * @param {number | undefined} index
 */
function settleFilter(node, real, index) {
  const site = { vertex: `node:${real.name}`, index };
  // A 1.x filter may name what only a derived type has.
  /** @type {(validators: Named<Value[]>, values: Named<Value> | undefined) => void} */
  const dropUntaken = (validators, values) => {
    for (const name of Object.keys(validators)) if (name !== CONDITIONS && values?.[name] === undefined) delete validators[name];
  };
  dropUntaken(node.nodeTemplatePropertyValidators, node.properties);
  for (const [name, validators] of Object.entries(node.capabilityPropertyValidators)) {
    const capability = capabilityNamed(node, name);
    if (capability === undefined) delete node.capabilityPropertyValidators[name];
    else dropUntaken(validators, capability.properties);
  }
  for (const reading of callsIn(node.nodeTemplatePropertyValidators)) {
    if (!startsAtANode(reading.$functionCall) || reading.$functionCall.arguments[0]?.$primitive !== 'SELF') continue;
    const { value, unknown, problem } = evaluate(reading, site);
    const plain = fromPlain(value ?? null);
    if ((unknown ?? problem) === undefined && !isSecret(reading, plain, site)) Object.assign(reading, { $functionCall: undefined }, plain);
  }
}

module.exports = { selectFromParts, selectFromServices };
