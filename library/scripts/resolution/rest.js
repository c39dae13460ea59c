// Connects the nodes that the short ways leave, and writes their edges.
'use strict';

const { args, failed } = require('partitura');
const { appendEdges } = require('./edges');

/** @import { Followers } from './followers' */
/** @import { Demand, Group, Node, Topology } from './model' */

/**
 * @param {Topology} topology
 * @param {Node[]} nodes Those with demands.
 * @param {Followers} followers
 */
function connectRest(topology, nodes, followers) {
  const unfinished = nodes.filter(writeSettled);
  const open = topology.demands.filter((demand) => !isDone(demand));
  if (open.length > 0 || topology.wanting.length > 0) {
    const candidates = new (require('./candidates').Candidates)(topology);
    for (let at = 0; at < open.length; at++) open[at].options = candidates.optionsOf(open[at]);
    if (args.earlier !== undefined) {
      require('./choice').choose(topology, require('./earlier').preferEarlier(open, args.earlier), candidates);
    } else if (topology.wanting.length === 0 && require('./firstfit').fitFirst(open, followers)) {
      followers.writeFitted();
    } else {
      require('./choice').choose(topology, followers.join(open, candidates), candidates);
      for (const order of followers.orders) unfinished.push(topology.nodeAt(order));
    }
  }
  if (!failed()) unfinished.forEach(writeChosen);
}

/**
 * Tells whether the demand has its targets, and no rule is left that could take them away.
 * @param {Demand} demand
 * @returns {boolean}
 */
function isDone({ chosen, shape }) {
  if (chosen.length === 0 || shape.clauses !== undefined || shape.allocation !== undefined) return false;
  return chosen[0].sought === 0 && chosen[0].most === Infinity;
}

/** @type {(group: Group) => boolean} */
const isSettled = (group) => group.settled;

/** @type {Edge[]} The Clout copies what it is given, so one list gathers the edges of every node in turn. */
const gathered = [];

/**
 * Writes what is known before anything is chosen, so that filters can read through it.
 * @param {Node} node
 * @returns {boolean} Whether it has more to come.
 */
function writeSettled(node) {
  let unfinished = false;
  for (let at = 0; at < node.instances.length; at++) {
    const { groups } = node.instances[at];
    unfinished ||= !groups.every(isSettled);
    if (groups.some(isSettled)) appendEdges(gathered, groups.filter(isSettled));
  }
  if (gathered.length > 0) writeGathered(node);
  return unfinished;
}

/** @param {Node} node */
function writeChosen(node) {
  for (let at = 0; at < node.instances.length; at++) appendEdges(gathered, node.instances[at].groups);
  writeGathered(node);
}

/** @param {Node} node */
function writeGathered({ vertex, ownEdges }) {
  vertex.edgesOut = ownEdges === 0 ? gathered : vertex.edgesOut.slice(0, ownEdges).concat(gathered);
  gathered.length = 0;
}

exports.connectRest = connectRest;
