// Gives the page a Clout's vertexes, edges and requirements as tables. The browser makes nodes and links of them.
'use strict';

const { columns, copy, write } = require('partitura');
const { KIND } = require('../../graph/graph');
const { relationTraits } = require('../../planning/traits');
const { json, writeColumns } = require('./json');
const { SHEET_KEYS, Sheets } = require('./sheets');

/** @typedef {Named<any[]>} Table */

const KINDS_WITH_VALUES = ['NodeTemplate', 'SubstitutedNode', 'Host', 'Group', 'Policy'];

/**
 * @param {string[]} keys
 * @param {string[]} path To what has them.
 * @returns {Named<string[]>}
 */
function pathsTo(keys, ...path) {
  return Object.fromEntries(keys.map((key) => [key, [...path, key]]));
}

/**
 * @param {string[]} path To what has a location.
 * @returns {Named<string[]>}
 */
function pathsToPlace(...path) {
  return pathsTo(['url', 'row', 'column'], ...path, 'location');
}

/**
 * @param {unknown} data
 * @param {string[]} rows
 * @param {Named<string[]>} paths By the name of the column.
 * @returns {Table}
 */
function readTable(data, rows, paths) {
  const found = columns(data, rows, Object.values(paths));
  return Object.fromEntries(Object.keys(paths).map((name, at) => [name, found[at]]));
}

/**
 * @param {any[]} types A column.
 * @param {(at: number) => unknown} describe Called with one row of each type.
 * @returns {[string, unknown][]}
 */
function byType(types, describe) {
  const rows = new Map();
  for (let at = types.length - 1; at >= 0; at--) rows.set(types[at], at);
  return Array.from(rows, ([type, at]) => [type ?? '', describe(at)]);
}

/**
 * Writes a Page.GraphData.
 * @param {Clout} root
 * @param {string} [document] The name of the document, if `root` is one.
 * @param {(id: string) => boolean} [hasValues] Whether a vertex's values are wanted.
 */
function writeGraph(root, document, hasValues) {
  const { vertexes } = root;
  const nodes = readTable(vertexes, ['*'], {
    kind: KIND,
    instances: ['properties', 'instances', '#'],
    count: ['properties', 'count'],
    edges: ['edgesOut', '#'],
    requirements: ['properties', 'requirements', '#'],
    ...pathsTo(['name', 'type', 'description', 'part', 'provider', 'provision', ...SHEET_KEYS], 'properties'),
    ...pathsToPlace('properties'),
  });
  const edges = readTable(vertexes, ['*', 'edgesOut', '*'], { kind: KIND, to: ['targetID'], ...pathsTo(['name', 'type', 'requirement', ...SHEET_KEYS], 'properties') });
  const requirements = readTable(vertexes, ['*', 'properties', 'requirements', '*'], { ...pathsTo(['name', 'nodeTemplateName']), ...pathsToPlace() });
  const ids = Object.keys(vertexes);
  const isWanted = nodes.kind.map((kind, at) => KINDS_WITH_VALUES.includes(kind) && hasValues?.(ids[at]) !== false);
  const sources = new Int32Array(edges.to.length);
  const starts = [0];
  for (let from = 0; from < ids.length; from++) {
    starts[from + 1] = starts[from] + nodes.edges[from];
    sources.fill(from, starts[from], starts[from + 1]);
  }

  // The views of a copy are freed with it.
  /** @type {(at: number) => import('./sheets').Owner} */
  const openNode = (at) => ({ owner: copy(vertexes[ids[at]]).properties, site: { document, vertex: ids[at], index: nodes.instances[at] > 0 ? 0 : undefined, masked: true } });
  /** @type {(at: number) => import('./sheets').Owner} */
  const openEdge = (at) => {
    const vertex = ids[sources[at]];
    const edge = copy(vertexes[vertex]).edgesOut[at - starts[sources[at]]];
    return { owner: edge.properties, site: { document, vertex, index: edge.properties.sourceIndex, edge, masked: true } };
  };
  write('{"sheets":[');
  const sheets = new Sheets();
  for (const key of SHEET_KEYS) {
    sheets.number(nodes[key], key, (at) => isWanted[at], openNode);
    sheets.number(edges[key], key, (at) => isWanted[sources[at]] && edges.kind[at] === 'Relationship', openEdge);
  }
  const machines = byType(nodes.type, (at) => nodes.type[at] !== undefined && 'tosca::Compute' in (openNode(at).owner.types ?? {}));
  const traits = byType(edges.type, (at) => {
    const { isHosting, isPlain } = edges.type[at] === undefined ? { isHosting: false, isPlain: true } : relationTraits(root, openEdge(at).owner);
    return { isHosting, isPlain };
  });
  const isResolved = root.metadata.partitura.stages?.includes('resolve');
  write(`],${json({ sheetKeys: SHEET_KEYS, isResolved, machines, traits }).slice(1, -1)}`);
  // A count may be a call, so the instances that it gave are counted.
  const count = nodes.count.map((own, at) => (nodes.instances[at] > 0 || (own !== undefined && isResolved) ? nodes.instances[at] : undefined));
  writeColumns('nodes', { id: ids, ...nodes, count, instances: [] });
  writeColumns('edges', edges);
  writeColumns('requirements', requirements);
  write('}');
}

module.exports = { pathsTo, pathsToPlace, readTable, writeGraph };
