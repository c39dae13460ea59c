// Takes out of a Clout what its stages have made.
'use strict';

const { columns, copy, setColumns } = require('partitura');

/** Where a vertex or an edge names the stage that made it. */
const DERIVED = ['metadata', 'partitura', 'derived'];
/** @type {Edge[]} */
const NO_EDGES = copy([]);

/**
 * @param {Clout} owner
 * @param {Set<string | undefined>} stale The stages whose data goes.
 */
function dropDerived(owner, stale) {
  const { vertexes } = owner;
  const isResolutionStale = stale.has('resolve');
  // Columns spare the views of all that stays, and of every edge.
  const [vertexStages, edgeCounts, instances] = columns(vertexes, ['*'], [DERIVED, ['edgesOut', '#'], ['properties', 'instances']]);
  const [edgeStages] = columns(vertexes, ['*', 'edgesOut', '*'], [DERIVED]);
  const ids = Object.keys(vertexes);
  /** @type {(Edge[] | undefined)[]} */
  const edgesLeft = new Array(ids.length).fill(undefined);
  for (let at = 0, edge = 0; at < ids.length; at++) {
    const first = edge;
    let dropped = 0;
    for (const end = first + edgeCounts[at]; edge < end; edge++) if (stale.has(edgeStages[edge])) dropped++;
    if (dropped > 0) edgesLeft[at] = dropped === edgeCounts[at] ? NO_EDGES : edgesKept(vertexes[ids[at]], edgeStages.slice(first, edge), stale);
  }
  setColumns(vertexes, ['*'], [['edgesOut']], [edgesLeft]);
  for (let at = 0; at < ids.length; at++) {
    if (vertexStages[at] !== undefined && stale.has(vertexStages[at])) delete vertexes[ids[at]];
    else if (isResolutionStale && instances[at] !== undefined) dropInstances(vertexes[ids[at]].properties);
  }
  if (isResolutionStale && Object.hasOwn(owner.properties.tosca, 'composition')) {
    restorePatterns(owner);
    restoreVNFs(owner);
  }
}

/**
 * @param {Vertex} vertex
 * @param {(string | undefined)[]} stages Of its edges.
 * @param {Set<string | undefined>} stale
 * @returns {Edge[]}
 */
function edgesKept({ edgesOut }, stages, stale) {
  return edgesOut.filter((_, at) => !stale.has(stages[at]));
}

/** @param {NodeTemplate} node */
function dropInstances(node) {
  if (node.scaledWith !== undefined) delete node.count;
  delete node.scaledWith;
  delete node.instances;
}

/**
 * Puts the implementations of nodes with a count back in the place of their copies.
 * @param {Clout} owner
 */
function restorePatterns({ vertexes, properties: { tosca } }) {
  const { composition } = tosca;
  if (!Object.hasOwn(composition, 'patterns')) return;
  const { patterns } = composition;
  const copies = new Set(patterns.copies);
  /** @type {(name: string) => boolean} */
  const isOfACopy = (name) => Array.from(name.matchAll(/\](?=\/|$)/g)).some(({ index }) => copies.has(name.slice(0, index + 1)));
  /** @type {[Named<unknown>, Named<unknown>][]} */
  const sections = [[tosca.inputs, patterns.inputs], [tosca.definitions.inputs, patterns.definitions], [composition.parts, patterns.parts]];
  for (const [named, kept] of sections) {
    for (const name of Object.keys(named).filter(isOfACopy)) delete named[name];
    Object.assign(named, kept);
  }
  Object.assign(vertexes, patterns.vertexes);
  Object.assign(composition, { patterns: undefined });
}

/**
 * Makes each VNF one node again. The vertexes of its flavour were derived, and are gone.
 * @param {Clout} owner
 */
function restoreVNFs({ vertexes, properties: { tosca: { composition, inputs, definitions } } }) {
  if (!Object.hasOwn(composition, 'unflavoured')) return;
  for (const name of Object.keys(composition.flavours).filter((vnf) => `node:${vnf}` in composition.unflavoured)) {
    for (const input of composition.parts[name].inputs) for (const named of [inputs, definitions.inputs]) delete named[input];
    delete composition.parts[name];
  }
  Object.assign(vertexes, composition.unflavoured);
  Object.assign(composition, { unflavoured: undefined });
}

exports.dropDerived = dropDerived;
