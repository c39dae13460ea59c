// Gives a part's nodes, groups, policies, workflows and processes their names in the result.
'use strict';

const { columns, setColumns } = require('partitura');
const { KIND, nodeID } = require('../graph/graph');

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
 * @param {string} id
 * @param {Naming} rename
 * @returns {string}
 */
function renameID(id, rename) {
  const start = id.indexOf(':') + 1;
  return id.slice(0, start) + rename(id.slice(start));
}

/**
 * Changes each vertex's own name, and all but its calls that refers to another's. The IDs stay.
 * @param {Named<Vertex>} vertexes A view.
 * @param {Naming} rename
 * @param {(id: string) => boolean} isVertex Tells names of vertexes from those of types and of the orchestrator's workflows.
 * @param {string} [part] For the vertexes that are in none yet.
 */
function renameVertexes(vertexes, rename, isVertex, part) {
  const ids = Object.keys(vertexes);
  const [kinds, names, parts, selected] = columns(vertexes, ['*'], [KIND, ['properties', 'name'], ['properties', 'part'], ['properties', 'selected']]);
  for (let at = 0; at < ids.length; at++) {
    names[at] = NAMED_KINDS.has(kinds[at]) ? rename(names[at]) : undefined;
    parts[at] = parts[at] === undefined ? part : rename(parts[at]);
    if (kinds[at] !== 'NodeTemplate' || selected[at] !== undefined) renameInside(vertexes[ids[at]].properties, kinds[at], rename, isVertex);
  }
  setColumns(vertexes, ['*', 'properties'], [['name'], ['part']], [names, parts]);
  renameColumns(vertexes, ['*', 'edgesOut', '*'], [['targetID']], (id) => renameID(id, rename));
  renameColumns(vertexes, ['*', 'properties', 'requirements', '*'], [['nodeTemplateName'], ['part'], ['relationship', 'template']], rename);
}

/**
 * @param {Named<Vertex>} vertexes
 * @param {string[]} rows
 * @param {string[][]} paths
 * @param {Naming} rename
 */
function renameColumns(vertexes, rows, paths, rename) {
  const cells = columns(vertexes, rows, paths);
  for (const names of cells) for (let at = 0, count = names.length; at < count; at++) if (names[at]) names[at] = rename(names[at]);
  setColumns(vertexes, rows, paths, cells);
}

/**
 * Changes the names that only some kinds of vertex hold.
 * @param {any} properties
 * @param {string} kind
 * @param {Naming} rename
 * @param {(id: string) => boolean} isVertex
 */
function renameInside(properties, kind, rename, isVertex) {
  if (kind === 'NodeTemplate' || kind === 'SubstitutedNode') {
    const { selected } = properties;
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
 * @param {{ inline?: { workflow: string }, delegate?: { workflow: string } }} activity
 * @param {Naming} rename
 * @param {(id: string) => boolean} isVertex
 */
function renameActivity({ inline, delegate }, rename, isVertex) {
  if (inline !== undefined) inline.workflow = rename(inline.workflow);
  // One that is not written is the orchestrator's, and has the same name everywhere.
  if (delegate !== undefined && isVertex(`workflow:${delegate.workflow}`)) delegate.workflow = rename(delegate.workflow);
}

module.exports = { qualifiedID, renameID, renameVertexes };
