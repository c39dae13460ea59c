// Tests a node against a substitution filter, or against the filter of a node that may select it.
'use strict';

const { clout, copy, validate } = require('partitura');
const { isSecretName } = require('../base/secrets');
const { isA } = require('../graph/graph');
const { CONDITIONS } = require('../resolution/filters');

/**
 * A 1.x mapping of a property to a constant says what the implementation can stand in for, as a filter does.
 * @param {Filter & { properties: Named<Value> }} mapping The properties of a Substitution vertex.
 * @param {NodeTemplate} node
 * @returns {Filter}
 */
function filterOf(mapping, node) {
  const validators = copy(mapping.nodeTemplatePropertyValidators);
  for (const [name, constant] of Object.entries(mapping.properties)) {
    if (!(name in node.properties)) continue;
    validators[name] = [...validators[name] ?? [], { $functionCall: { name: 'tosca.validation.equal', arguments: [constant] } }];
  }
  return { nodeTemplatePropertyValidators: validators, capabilityPropertyValidators: mapping.capabilityPropertyValidators };
}

/**
 * @param {NodeTemplate} node
 * @param {string} name Of a capability, or of its type.
 * @returns {Capability | undefined}
 */
function capabilityNamed(node, name) {
  return node.capabilities[name] ?? Object.values(node.capabilities).find((other) => isA(other, name));
}

/**
 * @param {string} id
 * @param {Filter} filter
 * @param {number} [index] The instance, on a node with a count.
 * @returns {{ miss?: string, unknown?: Unknown }} Nothing is set if the node passes.
 */
function applyFilter(id, filter, index) {
  /** @type {NodeTemplate} */
  const node = clout.vertexes[id].properties;
  /** @type {[string, Named<Value> | undefined, Named<Value[]>][]} */
  const owners = [['', node.properties, filter.nodeTemplatePropertyValidators]];
  for (const [name, validators] of Object.entries(filter.capabilityPropertyValidators)) {
    const capability = capabilityNamed(node, name);
    if (capability === undefined && Object.keys(validators).length === 0) return { miss: `it has no capability ${name}` };
    owners.push([`${name}.`, capability?.properties, validators]);
  }

  /** @type {Unknown | undefined} */
  let waitsFor;
  for (const [prefix, values, byProperty] of owners) {
    for (const [name, validators] of Object.entries(byProperty)) {
      const subject = values?.[name];
      if (subject === undefined && name !== CONDITIONS) return { miss: `${prefix}${name} is not set` };
      const { needs, actual, problem, unknown } = validate(validators, { vertex: id, index }, subject);
      if (problem !== undefined) return { miss: `the filter fails: ${problem.message}` };
      if (needs !== undefined && isSecretName(name)) return { miss: `${prefix}${name} does not pass the filter` };
      if (needs !== undefined) return { miss: name === CONDITIONS ? `the filter needs ${needs}` : `${prefix}${name} is ${actual}, needs ${needs}` };
      waitsFor ??= unknown;
    }
  }
  return { unknown: waitsFor };
}

module.exports = { filterOf, capabilityNamed, applyFilter };
