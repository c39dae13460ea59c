// Draws the nodes of a topology with their relationships, hosts, groups and policies.
'use strict';

const { clout, pluck } = require('partitura');
const { KIND, kindOf } = require('../../graph/graph');
const { machineOf, readTopology } = require('../../planning/topology');
const { typeName } = require('../wording');

/**
 * @param {Map<string, Pictures.Frame>} frames
 * @param {string | undefined} part
 * @returns {Pictures.Frame | undefined}
 */
function frameOfPart(frames, part) {
  if (part === undefined) return undefined;
  let frame;
  let path = '';
  for (const title of part.split('/')) {
    path += `/${title}`;
    frame = frames.get(path) ?? { title, parent: frame };
    frames.set(path, frame);
  }
  return frame;
}

/**
 * @param {string} kind
 * @param {any} properties Those of the vertex.
 * @param {Planning.Node | undefined} node
 * @returns {Pictures.Shape | undefined}
 */
function shapeOf(kind, properties, node) {
  const { name, type, instances } = properties;
  switch (kind) {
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
      return { form: 'machine', title: name, lines: [properties.provision ? 'new host' : 'host'], tone: properties.provider };
    case 'Group':
      return { form: 'note', title: name, lines: [`group ${typeName(type)}`] };
    case 'Policy':
      return { form: 'note', title: name, lines: [`policy ${typeName(type)}`] };
    default:
      return undefined;
  }
}

/**
 * The edges of all instances to one node make one arrow.
 * @param {Vertex} vertex
 * @param {Planning.Node | undefined} node
 * @param {Pictures.Shape} from
 * @param {Map<string, Pictures.Shape>} shapes
 * @param {Pictures.Arrow[]} arrows To add to.
 */
function addArrows({ edgesOut }, node, from, shapes, arrows) {
  if (edgesOut.length === 0) return;
  /** @type {Set<string>} */
  const hosting = new Set();
  node?.units.forEach((unit) => unit.outgoing.forEach(({ relation }) => relation.isHosting && hosting.add(relation.name)));
  /** @type {Map<string, {arrow: Pictures.Arrow, count: number}>} */
  const bundles = new Map();
  edgesOut.forEach((edge) => {
    const to = shapes.get(edge.targetID);
    if (to === undefined) return;
    const kind = kindOf(edge);
    const { name } = edge.properties;
    const key = `${kind} ${name}\n${edge.targetID}`;
    let bundle = bundles.get(key);
    if (bundle === undefined) {
      bundle = { arrow: { from, to, style: kind !== 'Relationship' ? 'dashed' : hosting.has(name) ? 'bold' : 'plain' }, count: 0 };
      bundles.set(key, bundle);
      arrows.push(bundle.arrow);
    }
    bundle.arrow.label = `${kind === 'Relationship' ? name : ''} ${++bundle.count > 1 ? `×${bundle.count}` : ''}`.trim();
  });
}

/** @returns {Pictures.Picture} */
function drawTopology() {
  const { nodes } = readTopology(clout);
  const { vertexes } = clout;
  /** @type {string[]} */
  const kinds = pluck(vertexes, ['*', ...KIND]) ?? [];
  const ids = Object.keys(vertexes);
  /** @type {(at: number) => Planning.Node | undefined} */
  const nodeAt = (at) => (kinds[at] === 'NodeTemplate' ? nodes.get(vertexes[ids[at]].properties.name) : undefined);
  /** @type {Map<string, Pictures.Frame>} */
  const frames = new Map();
  /** @type {Map<string, Pictures.Shape>} */
  const shapes = new Map();
  ids.forEach((id, at) => {
    const { properties } = vertexes[id];
    const shape = shapeOf(kinds[at], properties, nodeAt(at));
    if (shape === undefined) return;
    shape.frame = frameOfPart(frames, properties.part);
    shapes.set(id, shape);
  });
  /** @type {Pictures.Arrow[]} */
  const arrows = [];
  ids.forEach((id, at) => {
    const from = shapes.get(id);
    if (from !== undefined) addArrows(vertexes[id], nodeAt(at), from, shapes, arrows);
  });
  const title = clout.properties.tosca.metadata.template_name;
  return { title: String(title ?? ''), shapes: Array.from(shapes.values()), arrows, frames: Array.from(frames.values()) };
}

module.exports = { drawTopology };
