// Carries out the connections that a composition states.
'use strict';

const { clout, report } = require('partitura');
const { suggestion } = require('../base/problems');
const { nodeID, typeMember, vertexesOfKind } = require('../graph/graph');
const { ancestry, membersOf } = require('../graph/types');
const { placeOf, storedPlaceOf } = require('./document');
const { compositionOf } = require('./record');
const { addRequirement, isDangling } = require('./requirements');
const { mapRest } = require('./stitching');
const { isNormative } = require('./unify');

/** @import { WrittenConnection } from './document' */

/** @param {WrittenConnection} connection */
function connectAsWritten(connection) {
  const source = findNode(connection, 'source');
  const target = findNode(connection, 'target');
  if (source === undefined || target === undefined) return;
  const position = claimRequirement(source, connection);
  if (position < 0) return;

  const location = storedPlaceOf(connection.path);
  const requirement = source.requirements[position];
  // With the composition's place, the resolver blames a wrong target on the line that chose it.
  Object.assign(requirement, { nodeTemplateName: target.name, location });
  for (const key of /** @type {const} */ (['optional', 'implicit', 'exposed', 'part'])) delete requirement[key];
  compositionOf().connections.push({ source: source.name, requirement: requirement.name, position, target: target.name, written: true, location });
  if (source.substitution === undefined) return;
  const inner = vertexesOfKind('NodeTemplate').filter(([, { properties }]) => properties.name.startsWith(`${source.name}/`));
  mapRest(clout.vertexes[nodeID(source.name)], inner.map(([id]) => id));
}

/**
 * @param {WrittenConnection} connection
 * @param {'source' | 'target'} end
 * @returns {NodeTemplate | undefined} Undefined after a report.
 */
function findNode(connection, end) {
  const name = connection[end];
  const vertex = clout.vertexes[nodeID(name)];
  if (vertex !== undefined) return vertex.properties;
  const names = Object.keys(clout.vertexes).filter((id) => id.startsWith('node:')).map((id) => id.slice('node:'.length));
  const inAPart = names.find((other) => other.endsWith(`/${name}`));
  report({
    code: 'unknown-node',
    message: `the ${end} of a connection is "${name}", and there is no such node`,
    location: placeOf([...connection.path, end]),
    hint: inAPart === undefined ? suggestion(name, names) : `did you mean "${inAPart}"?`,
  });
  return undefined;
}

/**
 * Finds or makes a requirement for this one connection.
 * @param {NodeTemplate} source
 * @param {WrittenConnection} connection
 * @returns {number} Its position, or -1 after a report.
 */
function claimRequirement(source, { requirement: name, path }) {
  const { requirements } = source;
  const position = requirements.findIndex((requirement) => isDangling(requirement, name));
  if (position >= 0) {
    const count = requirements[position].count?.$primitive;
    if (typeof count !== 'number' || count <= 1) return position;
    requirements[position].count = { $primitive: count - 1 };
    return requirements.push({ ...requirements[position], count: undefined }) - 1;
  }

  const location = placeOf([...path, 'requirement']);
  const named = requirements.filter((requirement) => requirement.name === name);
  const definition = typeMember('nodes', source.type, 'requirements', name);
  if (definition === undefined && named.length === 0) {
    const hint = suggestion(name, membersOf('nodes', source.type, 'requirements').keys());
    report({ code: 'unknown-requirement', message: `node "${source.name}" has no requirement "${name}"`, location, hint });
    return -1;
  }
  if (definition === undefined || named.length >= (definition.maxCount ?? Infinity)) {
    report({
      code: 'invalid-connection',
      message: `requirement "${name}" of node "${source.name}" has all the targets that it may have`,
      location,
      notes: named.map((other) => ({ message: `it names "${other.nodeTemplateName}"`, location: other.location })),
    });
    return -1;
  }
  if (ancestry('relationships', definition.relationship).some(([typeName, type]) => !isNormative(typeName) && 'interfaces' in type)) {
    report({
      severity: 'warning',
      code: 'unsupported',
      message: `node "${source.name}" does not assign requirement "${name}", so its Clout lacks any operations of ${definition.relationship}`,
      location,
      hint: 'assign the requirement in the template, with no target',
    });
  }
  return addRequirement(source, name, {});
}

module.exports = { connectAsWritten };
