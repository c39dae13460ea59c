// Gives a part's nodes, groups, policies, workflows, inputs and outputs their names in the result.
'use strict';

const { copy } = require('partitura');
const { kindOf, nodeID } = require('../graph/graph');
const { confineCalls } = require('./calls');

/** @import { Part } from './model' */

const NAMED_KINDS = new Set(['NodeTemplate', 'SubstitutedNode', 'Group', 'Policy', 'Workflow', 'RelationshipTemplate', 'Process']);

/**
 * @param {Part} part
 * @param {string} id
 * @returns {string} The vertex's ID in the result.
 */
function qualifiedID(part, id) {
  const start = id.indexOf(':') + 1;
  return `${id.slice(0, start)}${part.name}/${id.slice(start)}`;
}

/**
 * Changes all that refers to a name. The keys of `vertexes`, `inputs` and `outputs` stay.
 * @param {Part} part
 */
function qualifyNames(part) {
  const { vertexes } = part.clout;
  confineCalls(part.clout, `${part.name}/`);
  for (const vertex of Object.values(vertexes)) qualifyVertex(part, vertex);
}

/**
 * @param {Part} part
 * @param {Vertex} vertex
 */
function qualifyVertex(part, vertex) {
  const prefix = `${part.name}/`;
  const kind = kindOf(vertex);
  const { properties } = vertex;
  if (NAMED_KINDS.has(kind)) properties.name = prefix + properties.name;
  properties.part = properties.part === undefined ? part.name : prefix + properties.part;
  for (const edge of vertex.edgesOut) edge.targetID = qualifiedID(part, edge.targetID);

  if (kind === 'NodeTemplate' || kind === 'SubstitutedNode') {
    for (const requirement of properties.requirements) {
      if (requirement.nodeTemplateName) requirement.nodeTemplateName = prefix + requirement.nodeTemplateName;
      if (requirement.part !== undefined) requirement.part = prefix + requirement.part;
      if (requirement.relationship?.template !== undefined) requirement.relationship.template = prefix + requirement.relationship.template;
    }
  } else if (kind === 'WorkflowActivity') {
    qualifyActivity(part, properties);
  } else if (kind === 'Workflow') {
    for (const precondition of properties.preconditions) {
      if (precondition.target !== undefined) precondition.target = qualifiedID(part, precondition.target);
    }
  } else if (kind === 'Policy') {
    for (const { action, targetFilter } of Object.values(/** @type {Named<any>} */ (properties.triggers))) {
      for (const activity of action) qualifyActivity(part, activity);
      // A target filter names a node or a node type.
      if (targetFilter !== undefined && nodeID(targetFilter.node) in part.clout.vertexes) targetFilter.node = prefix + targetFilter.node;
    }
  }
}

/**
 * @param {Part} part
 * @param {{ inline?: { workflow: string }, delegate?: { workflow: string } }} activity
 */
function qualifyActivity(part, { inline, delegate }) {
  if (inline !== undefined) inline.workflow = `${part.name}/${inline.workflow}`;
  // One that is not written is the orchestrator's, and has the same name everywhere.
  if (delegate !== undefined && `workflow:${delegate.workflow}` in part.clout.vertexes) delegate.workflow = `${part.name}/${delegate.workflow}`;
}

/**
 * @template T
 * @param {Named<T>} named
 * @param {(value: T) => T} change
 * @returns {Named<T>} With the same keys in the same order, whatever they are.
 */
function mapValues(named, change) {
  /** @type {Named<T>} */
  const changed = copy({});
  for (const [key, value] of Object.entries(named)) changed[key] = change(value);
  return changed;
}

module.exports = { qualifiedID, qualifyNames, mapValues };
