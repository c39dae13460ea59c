// The last step of resolving a Clout with substituted nodes. They have been resolved like any other
// node. Now their relationships are passed on: outgoing ones to the inner requirements that are
// mapped, and incoming ones to the inner capabilities.
'use strict';

const { failed, report } = require('partitura');
const { known, reportUnknown } = require('../base/known');
const { groupBy } = require('../base/lists');
const { counted } = require('../base/text');
const { isA, kindOf, relationshipsOf, typeMember } = require('../graph/graph');
const { edgeOf } = require('../resolution/edges');
const { fit } = require('../resolution/matching');
const { readShape } = require('../resolution/shapes');
const { slotsOf } = require('../resolution/slots');
const { siteOf } = require('../resolution/topology');
const { judge } = require('../resolution/verdicts');
const { placeOf, requirementName } = require('../resolution/wording');
const { checkAllocations } = require('./allocations');
const { checkBindings } = require('./bindings');
const { applyFilter } = require('./filter');
const { redirectIncoming } = require('./incoming');
const { isDangling } = require('./requirements');
const { share } = require('./sharing');
const { pointersOf } = require('./stitching');

/** @import { Demand, Instance, Node, Topology } from '../resolution/model' */

/** @typedef {Edge<RelationshipEdge>} RelationshipOut */

/** @param {Topology} topology Its edges have been written. */
function forward(topology) {
  /** @type {Map<Node, RelationshipOut>} */
  const placeholders = new Map();
  // A node stands before those that implement it, so they have their edges when their turn comes.
  for (const node of topology.allNodes()) {
    if (node.template.substitution === undefined) continue;
    checkFilter(node);
    passOutgoing(topology, node, placeholders);
  }
  const checkCapacities = checkBindings(topology);
  if (!failed()) redirectIncoming(topology, placeholders);
  if (!failed()) checkCapacities();
  if (!failed()) checkAllocations(topology);
}

/**
 * The implementation was chosen under other inputs, perhaps.
 * @param {Node} node
 */
function checkFilter({ id, name, template: { substitution, location } }) {
  const { miss, unknown } = applyFilter(id, /** @type {Filter} */ (substitution));
  if (unknown !== undefined) reportUnknown(unknown, `the substitution filter on node "${name}"`, location);
  if (miss === undefined) return;
  report({
    code: 'no-implementation',
    message: `node "${name}" no longer passes the substitution filter of its implementation: ${miss}`,
    location,
    notes: [{ message: 'the mappings are here', location: substitution?.location }],
    hint: 'give these inputs to tosca.substitute, on the Clout from before substitution',
  });
}

/**
 * @param {Topology} topology
 * @param {Node} abstract
 * @param {Map<Node, RelationshipOut>} placeholders Gets the edge whose target each stands for.
 */
function passOutgoing(topology, abstract, placeholders) {
  const edges = groupBy(relationshipsOf(abstract.vertex), (edge) => edge.properties.name);
  const shares = Array.from(groupBy(pointersOf(abstract.vertex, 'RequirementPointer'), ({ properties }) => properties.name))
    .flatMap(([name, pointers]) => {
      const promised = typeMember('nodes', abstract.type, 'requirements', name)?.minCount ?? 0;
      return share(pointers, edges.get(name) ?? [], promised);
    });

  for (const group of groupBy(shares, ([{ targetID, properties }]) => `${targetID}\n${properties.target}`).values()) {
    const [[pointer]] = group;
    const { name, target: requirement } = pointer.properties;
    const inner = /** @type {Node} */ (topology.withID(pointer.targetID));
    const given = group.flatMap(([, taken]) => taken);
    // What is mapped further out gets its targets when this Clout implements a node in its turn.
    if (!edges.has(name) && isOpen(abstract, name)) continue;
    if (requirement !== undefined) {
      for (const source of inner.instances) giveTargets(topology, abstract, pointer, source, given);
      sortEdges(inner.vertex);
    } else if (given.length === 1) {
      checkPlaceholder(topology, inner, given[0]);
      placeholders.set(inner, given[0]);
    } else {
      reportNumber(abstract, pointer, `node "${inner.name}" stands for 1 target`, given.length);
    }
  }
}

/**
 * @param {Node} node
 * @param {string} name
 * @returns {boolean} Whether its requirement is left to the outside. If it had to have a target, that has been reported.
 */
function isOpen({ exposed, template }, name) {
  return exposed?.requirements.has(name) === true || template.requirements.some((own) => own.name === name && own.exposed && !own.optional);
}

/**
 * @param {Topology} topology
 * @param {Node} placeholder
 * @param {RelationshipOut} edge
 */
function checkPlaceholder(topology, { name, type, template }, edge) {
  const target = /** @type {Node} */ (topology.withID(edge.targetID));
  const { miss, unknown } = isA(target.template, type)
    ? applyFilter(target.id, template, edge.properties.targetIndex)
    : { miss: `its type is ${target.type}, needs ${type}`, unknown: undefined };
  if (unknown !== undefined) reportUnknown(unknown, `the filter of node "${name}"`, template.location);
  if (miss !== undefined) report({ code: 'unsatisfied-requirement', message: `node "${name}" cannot stand for "${target.name}": ${miss}`, location: template.location });
}

/**
 * @param {Node} abstract
 * @param {Edge} pointer
 * @param {string} need
 * @param {number} given
 */
function reportNumber(abstract, { properties: { name, location } }, need, given) {
  report({
    code: 'unsatisfied-requirement',
    message: `${need}, and gets ${given} from requirement "${name}" of node "${abstract.name}"`,
    location: abstract.template.requirements.find((own) => own.name === name)?.location ?? abstract.template.location,
    notes: [{ message: 'it is mapped here', location }],
  });
}

/**
 * Fills an inner node's dangling requirements of one name, the mandatory ones first. The last takes what is left.
 * @param {Topology} topology
 * @param {Node} abstract
 * @param {Edge} pointer
 * @param {Instance} source
 * @param {RelationshipOut[]} given
 */
function giveTargets(topology, abstract, pointer, source, given) {
  const { template, type } = source.node;
  const { requirements } = template;
  const name = pointer.properties.target;
  const dangling = Array.from(requirements.keys()).filter((at) => isDangling(requirements[at], name) && requirements[at].exposed);
  /** @type {(at: number) => number[]} */
  const repeat = (at) => new Array(Math.min(countOf(source, at), given.length + 1)).fill(at);
  const mandatory = dangling.filter((at) => !requirements[at].optional).flatMap(repeat);
  const positions = [...mandatory, ...dangling.filter((at) => requirements[at].optional).flatMap(repeat)];

  const what = requirementName(source, dangling[0]);
  const inside = requirements.filter((other) => other.name === name && other.nodeTemplateName).length;
  const room = (typeMember('nodes', type, 'requirements', name)?.maxCount ?? Infinity) - inside;
  if (given.length < mandatory.length) {
    reportNumber(abstract, pointer, `${what} needs ${given.length === 0 ? 'a target' : 'more targets'}`, given.length);
  } else if (given.length > room) {
    reportNumber(abstract, pointer, `${what} has room for ${counted(Math.max(0, room), 'target')}`, given.length);
  } else {
    for (const [at, edge] of given.entries()) relate(topology, abstract, source, positions[at] ?? dangling[dangling.length - 1], edge);
  }
}

/**
 * @param {Instance} source
 * @param {number} position
 * @returns {number}
 */
function countOf(source, position) {
  const { count } = source.node.template.requirements[position];
  if (count === undefined) return 1;
  const value = known(count, siteOf(source), () => [`the count of ${requirementName(source, position)}`, placeOf(source.node, position)]);
  return Number.isInteger(value) ? Math.max(0, Number(value)) : 0;
}

/**
 * Gives an inner requirement the target of one of the abstract node's edges.
 * @param {Topology} topology
 * @param {Node} abstract
 * @param {Instance} source
 * @param {number} position
 * @param {RelationshipOut} outer
 */
function relate(topology, abstract, source, position, outer) {
  const requirement = source.node.template.requirements[position];
  const relationship = relationshipFor(requirement.relationship, abstract.template.requirements[outer.properties.requirement].relationship);
  const shape = readShape({ ...requirement, relationship });
  const target = /** @type {Node} */ (topology.withID(outer.targetID));
  // A capability that accepts the abstract node accepts what implements it.
  let { capabilities, miss } = fit(topology, shape, source.node, target);
  if (miss !== undefined && fit(topology, shape, abstract, target).miss === undefined) ({ capabilities, miss } = fit(topology, shape, abstract, target));

  const what = requirementName(source, position);
  const location = placeOf(abstract, outer.properties.requirement);
  if (miss === undefined) {
    const capability = capabilities.includes(outer.properties.capability) ? outer.properties.capability : capabilities[0];
    const slot = slotsOf(target, capability)[outer.properties.targetIndex ?? 0];
    const demand = /** @type {Demand} */ ({ source, shape, position, pin: slot.target });
    const judgement = judge(demand, slot);
    if (judgement.unknown !== undefined) reportUnknown(judgement.unknown, `the filter of ${what}`, location);
    miss = judgement.miss;
    source.node.vertex.edgesOut.push(edgeOf(demand, slot));
  }
  if (miss === undefined) return;
  report({
    code: 'unsatisfied-requirement',
    message: `${what} cannot have the target "${target.name}" that it gets from node "${abstract.name}": ${miss.reason}`,
    location,
    notes: [{ message: 'the inner requirement is here', location: placeOf(source.node, position) }],
  });
}

/**
 * The inner requirement's relationship counts, unless only the outer one has operations.
 * @param {Relationship | undefined} inner
 * @param {Relationship | undefined} outer
 * @returns {Relationship | undefined}
 */
function relationshipFor(inner, outer) {
  if (inner?.type === undefined || outer === undefined) return inner ?? outer;
  return isA(outer, inner.type) && 'interfaces' in outer && !('interfaces' in inner) ? outer : inner;
}

/**
 * Puts relationships in the resolver's order: by instance, then by requirement.
 * @param {Vertex} vertex
 */
function sortEdges(vertex) {
  /** @type {(edge: Edge, key: string) => number} */
  const rank = (edge, key) => (kindOf(edge) === 'Relationship' ? (edge.properties[key] ?? 0) : -1);
  vertex.edgesOut.sort((a, b) => rank(a, 'sourceIndex') - rank(b, 'sourceIndex') || rank(a, 'requirement') - rank(b, 'requirement'));
}

module.exports = { forward };
