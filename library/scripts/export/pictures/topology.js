// Draws the nodes of a topology with their relationships, hosts, groups and policies.
'use strict';

const { clout } = require('partitura');
const { kindOf } = require('../../graph/graph');
const { machineOf, readTopology } = require('../../planning/topology');
const { typeName } = require('../wording');

/**
 * @param {Map<string, Pictures.Frame>} frames
 * @param {string | undefined} part
 * @returns {Pictures.Frame | undefined}
 */
function frameOfPart(frames, part) {
  let frame;
  let path = '';
  for (const title of part?.split('/') ?? []) {
    path += `/${title}`;
    frame = frames.get(path) ?? { title, parent: frame };
    frames.set(path, frame);
  }
  return frame;
}

/**
 * @param {Vertex} vertex
 * @param {Planning.Node | undefined} node
 * @returns {Pictures.Shape | undefined}
 */
function shapeOf(vertex, node) {
  const { name, type, instances, provision } = vertex.properties;
  switch (kindOf(vertex)) {
    case 'NodeTemplate': {
      const title = instances === undefined ? name : `${name} ×${instances.length}`;
      const machine = node?.units[0] && machineOf(node.units[0]);
      return {
        form: node?.traits.isCompute ? 'machine' : 'rounded',
        title,
        lines: [typeName(type)],
        tone: machine?.provider?.node.name ?? machine?.name,
      };
    }
    case 'Host':
      return { form: 'machine', title: name, lines: [provision ? 'new host' : 'host'], tone: vertex.properties.provider };
    case 'Group':
      return { form: 'note', title: name, lines: [`group ${typeName(type)}`] };
    case 'Policy':
      return { form: 'note', title: name, lines: [`policy ${typeName(type)}`] };
    default:
      return undefined;
  }
}

/** @returns {Pictures.Picture} */
function drawTopology() {
  const { nodes } = readTopology(clout);
  const vertexes = clout.vertexes;
  /** @type {Map<string, Pictures.Frame>} */
  const frames = new Map();
  /** @type {Map<string, Pictures.Shape>} */
  const shapes = new Map();
  for (const id of Object.keys(vertexes)) {
    const vertex = vertexes[id];
    const shape = shapeOf(vertex, nodes.get(vertex.properties.name));
    if (shape !== undefined) shapes.set(id, { ...shape, frame: frameOfPart(frames, vertex.properties.part) });
  }

  /** @type {Pictures.Arrow[]} */
  const arrows = [];
  for (const [id, from] of shapes) {
    const node = kindOf(vertexes[id]) === 'NodeTemplate' ? nodes.get(vertexes[id].properties.name) : undefined;
    const hosting = new Set(
      node?.units.flatMap((unit) => unit.outgoing.flatMap(({ relation }) => (relation.isHosting ? relation.name : []))),
    );
    /**
     * The edges of all instances to one node make one arrow.
     * @type {Map<string, {edge: Edge, count: number}>}
     */
    const bundles = new Map();
    for (const edge of vertexes[id].edgesOut) {
      const key = `${kindOf(edge)} ${edge.properties.name}\n${edge.targetID}`;
      bundles.set(key, { edge, count: (bundles.get(key)?.count ?? 0) + 1 });
    }
    for (const { edge, count } of bundles.values()) {
      const to = shapes.get(edge.targetID);
      if (to === undefined) continue;
      const name = edge.properties.name;
      const label = [kindOf(edge) === 'Relationship' ? name : '', count > 1 ? `×${count}` : ''].join(' ').trim();
      arrows.push({ from, to, label, style: kindOf(edge) !== 'Relationship' ? 'dashed' : hosting.has(name) ? 'bold' : 'plain' });
    }
  }
  const title = clout.properties.tosca.metadata.template_name;
  return { title: String(title ?? ''), shapes: Array.from(shapes.values()), arrows, frames: Array.from(frames.values()) };
}

module.exports = { drawTopology };
