// Gives a part's nodes, groups, policies, workflows and processes their names in the result.
'use strict';

const { nodeID } = require('../graph/graph');

/** @import { Part } from './model' */
/** @typedef {(name: string) => string} Naming */

const NAMED_KINDS = new Set(['NodeTemplate', 'SubstitutedNode', 'Group', 'Policy', 'Workflow', 'RelationshipTemplate', 'Process']);

/**
 * @param {Part} part
 * @param {string} id
 * @returns {string} The vertex's ID in the result.
 */
function qualifiedID(part, id) {
  return renameID(id, part.qualify);
}

/**
 * @param {Part} part
 * @param {Vertex} vertex
 * @param {string} kind
 */
function qualifyVertex(part, vertex, kind) {
  renameVertex(vertex, kind, part.qualify, part.has);
  vertex.properties.part ??= part.name;
}

/**
 * @param {string} id
 * @param {Naming} rename
 * @returns {string}
 */
function renameID(id, rename) {
  const start = id.indexOf(':') + 1;
  return id.slice(0, start) + rename(id.slice(start));
}

/**
 * Changes the vertex's own name, and all but its calls that refers to another's.
 * @param {Vertex} vertex
 * @param {string} kind
 * @param {Naming} rename
 * @param {(id: string) => boolean} isVertex Tells names of vertexes from those of types and of the orchestrator's workflows.
 */
function renameVertex(vertex, kind, rename, isVertex) {
  const { properties, edgesOut } = vertex;
  if (NAMED_KINDS.has(kind)) properties.name = rename(properties.name);
  if (properties.part !== undefined) properties.part = rename(properties.part);
  for (let at = 0; at < edgesOut.length; at++) edgesOut[at].targetID = renameID(edgesOut[at].targetID, rename);

  if (kind === 'NodeTemplate' || kind === 'SubstitutedNode') {
    const { requirements, selected } = properties;
    for (let at = 0; at < requirements.length; at++) renameRequirement(requirements[at], rename);
    if (selected !== undefined && selected.document === undefined) selected.node = rename(selected.node);
  } else if (kind === 'WorkflowActivity') {
    renameActivity(properties, rename, isVertex);
  } else if (kind === 'Workflow') {
    for (const precondition of properties.preconditions) {
      if (precondition.target !== undefined) precondition.target = renameID(precondition.target, rename);
    }
  } else if (kind === 'Policy') {
    for (const { action, targetFilter } of Object.values(/** @type {Named<any>} */ (properties.triggers))) {
      for (const activity of action) renameActivity(activity, rename, isVertex);
      // A target filter names a node or a node type.
      if (targetFilter !== undefined && isVertex(nodeID(targetFilter.node))) targetFilter.node = rename(targetFilter.node);
    }
  }
}

/**
 * @param {Requirement & { relationship?: { template?: string } }} requirement
 * @param {Naming} rename
 */
function renameRequirement(requirement, rename) {
  const { nodeTemplateName, part, relationship } = requirement;
  if (nodeTemplateName) requirement.nodeTemplateName = rename(nodeTemplateName);
  if (part !== undefined) requirement.part = rename(part);
  if (relationship?.template !== undefined) relationship.template = rename(relationship.template);
}

/**
 * @param {{ inline?: { workflow: string }, delegate?: { workflow: string } }} activity
 * @param {Naming} rename
 * @param {(id: string) => boolean} isVertex
 */
function renameActivity({ inline, delegate }, rename, isVertex) {
  if (inline !== undefined) inline.workflow = rename(inline.workflow);
  // One that is not written is the orchestrator's, and has the same name everywhere.
  if (delegate !== undefined && isVertex(`workflow:${delegate.workflow}`)) delegate.workflow = rename(delegate.workflow);
}

module.exports = { qualifiedID, qualifyVertex, renameID, renameVertex };
