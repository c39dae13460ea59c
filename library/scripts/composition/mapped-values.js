// Lets values flow between an abstract node and its implementation. They stay calls, so inputs still bind late.
'use strict';

const { clout, report } = require('partitura');
const { typeMember } = require('../graph/graph');
const { membersOf } = require('../graph/types');
const { callsIn, startsAtANode } = require('./calls');
const { compositionOf } = require('./record');
const { pointersOf } = require('./stitching');
const { call, primitive, read } = require('./values');

/** @import { Part } from './model' */

/**
 * @param {Vertex<NodeTemplate>} vertex
 * @param {Vertex} mapping
 * @param {Part} part
 */
function carryValues(vertex, mapping, part) {
  const node = vertex.properties;
  for (const [name, constant] of Object.entries(mapping.properties.properties)) node.properties[name] ??= /** @type {Value} */ (constant);
  for (const [name, given] of Object.entries(/** @type {Named<Partial<Capability>>} */ (mapping.properties.capabilities))) {
    for (const section of /** @type {const} */ (['properties', 'attributes'])) {
      if (name in node.capabilities) Object.assign(node.capabilities[name][section], given[section]);
    }
  }
  carryInputs(node, mapping, part);
  carryOutputs(node, mapping, part);
  for (const pointer of pointersOf(mapping, 'PropertyPointer')) carryProperty(node, pointer);
  for (const { targetID, properties: { name, capability, target, location } } of pointersOf(mapping, 'AttributePointer')) {
    node.attributes[name] = read('get_attribute', [nameOf(targetID), ...memberPath(capability, target)], location);
  }
  showCapabilities(node, pointersOf(mapping, 'CapabilityPointer'));
  readThroughPlaceholders(vertex, part);
}

/**
 * @param {string} id
 * @returns {string}
 */
function nameOf(id) {
  return clout.vertexes[id].properties.name;
}

/**
 * @param {string | undefined} capability
 * @param {string} member
 * @returns {string[]}
 */
function memberPath(capability, member) {
  return capability === undefined ? [member] : ['CAPABILITY', capability, member];
}

/**
 * @param {string} key A member's name, or a path to one as JSON.
 * @returns {(string | number)[]}
 */
function pathOf(key) {
  return /^\["(CAPABILITY|RELATIONSHIP)",.*\]$/.test(key) ? JSON.parse(key) : [key];
}

/**
 * @param {Named<string>} written
 * @param {Named<Value>} parameters
 * @param {(name: string) => boolean} isMember
 * @returns {[string, string][]} Members and parameters. Where none are written, those of one name go together.
 */
function pairs(written, parameters, isMember) {
  const entries = Object.entries(written);
  return entries.length > 0 ? entries : Object.keys(parameters).filter(isMember).map((name) => [name, name]);
}

/**
 * @param {NodeTemplate} node
 * @param {Vertex} mapping
 * @param {Part} part
 */
function carryInputs(node, mapping, part) {
  const { inputs, definitions } = clout.properties.tosca;
  /** @type {(name: string) => boolean} */
  const isProperty = (name) => typeMember('nodes', node.type, 'properties', name) !== undefined;
  for (const [key, own] of pairs(mapping.properties.inputs, part.clout.properties.tosca.inputs, isProperty)) {
    const input = `${part.name}/${own}`;
    const path = pathOf(key);
    const values = path.length === 1 ? node.properties : node.capabilities[path[1]]?.properties;
    const name = String(path.at(-1));
    definitions.inputs[input] ??= {};
    if (path[0] === 'RELATIONSHIP' || values?.[name] !== undefined) {
      inputs[input] = read('get_property', [node.name, ...path], node.location);
      definitions.inputs[input].fixed = true;
    } else if (values !== undefined && (definitions.inputs[input].required || inputs[input]?.$primitive !== null)) {
      // The node says nothing, so the implementation's own value shows outside.
      values[name] = call('get_input', [primitive(input)], node.location);
    }
  }
}

/**
 * @param {NodeTemplate} node
 * @param {Vertex} mapping
 * @param {Part} part
 */
function carryOutputs(node, mapping, part) {
  const { outputs } = part.clout.properties.tosca;
  /** @type {(name: string) => boolean} */
  const isAttribute = (name) => typeMember('nodes', node.type, 'attributes', name) !== undefined;
  for (const [key, output] of pairs(mapping.properties.outputs, outputs, isAttribute)) {
    const path = pathOf(key);
    const name = String(path.at(-1));
    if (path.length === 1) node.attributes[name] = outputs[output];
    else if (path[0] === 'CAPABILITY' && path[1] in node.capabilities) node.capabilities[path[1]].attributes[name] = outputs[output];
    else if (path[0] === 'RELATIONSHIP') carryToRelationships(node, path, output, mapping.properties.location, part);
  }
}

/**
 * @param {NodeTemplate} node
 * @param {(string | number)[]} path
 * @param {string} output
 * @param {SourceLocation | undefined} location
 * @param {Part} part
 */
function carryToRelationships(node, path, output, location, part) {
  const index = path.length > 3 ? path[2] : 0;
  const name = String(path.at(-1));
  const assignments = node.requirements.filter((requirement) => requirement.name === path[1]);
  let value = part.clout.properties.tosca.outputs[output];
  if (index === 'ALL') {
    // Only an input can be read by an index, so one holds the list.
    const input = `${part.name}/outputs/${output}`;
    const { inputs, definitions } = clout.properties.tosca;
    if (!(input in inputs)) compositionOf().parts[part.name].inputs.push(input);
    [inputs[input], definitions.inputs[input]] = [value, { fixed: true }];
    value = call('get_input', [primitive(input), call('relationship_index', [])], location);
  } else if (assignments.slice(0, Number(index) + 1).some(({ count }) => count !== undefined && count.$primitive !== 1)) {
    const message = `cannot map attribute "${name}" of relationship ${index} of requirement "${path[1]}" of node "${node.name}": it needs an assignment of its own, with no count`;
    report({ code: 'unsupported', message, location });
    return;
  }
  for (const [at, { relationship }] of assignments.entries()) {
    if (relationship !== undefined && (index === 'ALL' || index === at)) relationship.attributes[name] = value;
  }
}

/**
 * Carries out the older mapping of a property to an inner node's.
 * @param {NodeTemplate} node
 * @param {Edge} pointer
 */
function carryProperty(node, { targetID, properties: { name, capability, target, location } }) {
  /** @type {NodeTemplate} */
  const inner = clout.vertexes[targetID].properties;
  const values = capability === undefined ? inner.properties : inner.capabilities[capability].properties;
  if (name in node.properties) values[target] = read('get_property', [node.name, name], location);
  else if (target in values) node.properties[name] = read('get_property', [inner.name, ...memberPath(capability, target)], location);
}

/**
 * Nothing runs on an abstract node, so what it does not set itself is read from the nodes behind its capabilities.
 * @param {NodeTemplate} node
 * @param {Edge[]} pointers
 */
function showCapabilities(node, pointers) {
  for (const { targetID, properties: { name, target, location } } of pointers) {
    /** @type {NodeTemplate} */
    const inner = clout.vertexes[targetID].properties;
    const [outside, inside] = [node.capabilities[name], inner.capabilities[target]];
    if (outside === undefined || inside === undefined) continue;
    for (const property of membersOf('capabilities', outside.type, 'properties').keys()) {
      if (property in inside.properties) outside.properties[property] ??= read('get_property', [inner.name, ...memberPath(target, property)], location);
    }
    for (const attribute of membersOf('capabilities', outside.type, 'attributes').keys()) {
      if (typeMember('capabilities', inside.type, 'attributes', attribute) === undefined) continue;
      outside.attributes[attribute] ??= read('get_attribute', [inner.name, ...memberPath(target, attribute)], location);
    }
  }

  const behind = Array.from(new Set(pointers.map(({ targetID }) => clout.vertexes[targetID].properties)));
  for (const [name, definition] of membersOf('nodes', node.type, 'attributes')) {
    const holders = behind.filter((inner) => typeMember('nodes', inner.type, 'attributes', name) !== undefined);
    if (holders.length !== 1 || name === 'tosca_name' || name === 'tosca_id' || name in node.properties) continue;
    const isDefault = definition.default?.$primitive !== undefined && node.attributes[name]?.$primitive === definition.default.$primitive;
    if (isDefault || !(name in node.attributes)) node.attributes[name] = read('get_attribute', [holders[0].name, name], node.location);
  }
}

/**
 * A path that starts at a placeholder goes through the abstract node's requirement instead.
 * @param {Vertex<NodeTemplate>} vertex
 * @param {Part} part
 */
function readThroughPlaceholders(vertex, part) {
  /** @type {Map<unknown, (string | number)[]>} */
  const paths = new Map();
  /** @type {Map<string, Set<number>>} */
  const mappings = new Map();
  for (const { targetID, properties: { name, target, mapping } } of pointersOf(vertex, 'RequirementPointer')) {
    const seen = mappings.get(name) ?? new Set();
    mappings.set(name, seen.add(mapping));
    if (target === undefined) paths.set(nameOf(targetID), [vertex.properties.name, 'RELATIONSHIP', name, seen.size - 1, 'TARGET']);
  }
  if (paths.size === 0) return;
  const places = [vertex, ...part.vertexes.map((id) => clout.vertexes[id])];
  for (const { $functionCall: made } of places.flatMap(callsIn)) {
    const path = startsAtANode(made) ? paths.get(made.arguments[0]?.$primitive) : undefined;
    if (path !== undefined) made.arguments.splice(0, 1, ...path.map(primitive));
  }
}

module.exports = { carryValues };
