// Gives a part's nodes, groups, policies, workflows and processes their names in the result.
'use strict';

const { nodeID } = require('../graph/graph');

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
 * Changes the vertex's own name, and all but its calls that refers to another's.
 * @param {Part} part
 * @param {Vertex} vertex
 * @param {string} kind
 */
function qualifyVertex(part, vertex, kind) {
  const prefix = `${part.name}/`;
  const { properties, edgesOut } = vertex;
  if (NAMED_KINDS.has(kind)) properties.name = prefix + properties.name;
  properties.part = properties.part === undefined ? part.name : prefix + properties.part;
  for (let at = 0; at < edgesOut.length; at++) edgesOut[at].targetID = qualifiedID(part, edgesOut[at].targetID);

  if (kind === 'NodeTemplate' || kind === 'SubstitutedNode') {
    const { requirements } = properties;
    for (let at = 0; at < requirements.length; at++) qualifyRequirement(prefix, requirements[at]);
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
 * @param {string} prefix
 * @param {Requirement & { relationship?: { template?: string } }} requirement
 */
function qualifyRequirement(prefix, requirement) {
  const { nodeTemplateName, part, relationship } = requirement;
  if (nodeTemplateName) requirement.nodeTemplateName = prefix + nodeTemplateName;
  if (part !== undefined) requirement.part = prefix + part;
  if (relationship?.template !== undefined) relationship.template = prefix + relationship.template;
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

module.exports = { qualifiedID, qualifyVertex };
