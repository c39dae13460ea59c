// Divides a rolling update into rounds, in none of which more than a batch of a node's instances are down.
'use strict';

const { reportOnce } = require('../../base/problems');
const { troubleOf } = require('./condition');

/**
 * @typedef {Planning.Fate} Fate
 *
 * @typedef {object} Stack What goes down and comes up together, or with no members what only passes order on.
 * @property {Fate[]} members
 * @property {Stack[]} needs
 * @property {Stack[]} neededBy
 * @property {number} done The first round in which it, and all that it needs, is up to date.
 */

/** @returns {Stack} */
function newStack() {
  return { members: [], needs: [], neededBy: [], done: 0 };
}

/** @type {(fate: Fate) => boolean} */
const isDown = ({ old }) => old !== undefined && troubleOf(old) !== undefined;

/** @param {Fate} fate */
function isRolled({ action }) {
  return action === 'replace' || action === 'reconfigure';
}

/**
 * Finds, for each unit, the lowest replaced host that takes it along.
 * @param {Planning.Comparison} comparison
 * @returns {Map<Fate, Fate | undefined>}
 */
function replacedBases({ fates, ofOld, ofNew, madeHosts = [] }) {
  /** @param {Fate} fate */
  const hostOf = ({ old, unit }) =>
    old === undefined ? unit?.hostedOn && ofNew.get(unit.hostedOn) : old.hostedOn && ofOld.get(old.hostedOn);
  /** @type {Map<Fate, Fate | undefined>} */
  const bases = new Map();
  for (const fate of fates) {
    const path = [];
    /** @type {Fate | undefined} */
    let at = fate;
    for (; at !== undefined && !bases.has(at) && at.action !== 'keep' && at.action !== 'reconfigure'; at = hostOf(at)) {
      bases.set(at, undefined);
      path.push(at);
    }
    let base = at && bases.get(at);
    for (const member of path.reverse()) {
      if (member.action === 'replace') base ??= member;
      bases.set(member, base);
    }
  }
  for (const { id } of madeHosts.filter(({ order }) => order?.action === 'replace')) {
    const guests = fates.filter(({ old, unit }) => (old ?? unit)?.machine?.id === id);
    for (const guest of guests) bases.set(guest, guests[0]);
  }
  return bases;
}

/**
 * @param {Planning.Comparison} comparison
 * @returns {Stack[]} Without the units that are only removed.
 */
function stacksOf(comparison) {
  const bases = replacedBases(comparison);
  /** @type {Map<unknown, Stack>} */
  const stacks = new Map();
  /** @param {unknown} key */
  const stackAt = (key) => stacks.get(key) ?? /** @type {Stack} */ (stacks.set(key, newStack()).get(key));
  /** @param {Fate} fate */
  const stackOf = (fate) => stackAt(bases.get(fate) ?? fate);
  /** @type {(stack: Stack, needed: Stack) => void} */
  const need = (stack, needed) => {
    if (stack === needed) return;
    stack.needs.push(needed);
    needed.neededBy.push(stack);
  };
  const staying = comparison.fates.filter((fate) => fate.action !== 'remove' || bases.get(fate) !== undefined);
  // An instance that is down already comes first, or it would be missing beside each batch.
  staying.sort((a, b) => Number(isDown(b)) - Number(isDown(a)));
  for (const fate of staying) if (fate.action !== 'keep') stackOf(fate).members.push(fate);
  for (const fate of staying) {
    const { unit } = fate;
    if (unit === undefined) continue;
    const needed = [...unit.outgoing.map((link) => link.target), ...(fate.action === 'reconfigure' ? fate.awaits : [])];
    for (const target of needed) need(stackOf(fate), stackOf(/** @type {Fate} */ (comparison.ofNew.get(target))));
    // A node's new instances come first, so that they carry the load while the others are down.
    if (isRolled(fate)) need(stackOf(fate), stackAt(unit.node));
    else if (fate.action === 'add' && bases.get(fate) === undefined) need(stackAt(unit.node), stackOf(fate));
  }
  return Array.from(stacks.values());
}

/**
 * @param {Stack} start
 * @param {'needs' | 'neededBy'} way
 * @param {Set<Stack>} seen
 * @returns {Stack[]} What can be reached and was not seen, each after all that it reaches.
 */
function reach(start, way, seen) {
  if (seen.has(start)) return [];
  seen.add(start);
  const found = [];
  const path = [{ stack: start, next: 0 }];
  while (path.length > 0) {
    const top = path[path.length - 1];
    const further = top.stack[way][top.next++];
    if (further === undefined) {
      found.push(top.stack);
      path.pop();
    } else if (!seen.has(further)) {
      seen.add(further);
      path.push({ stack: further, next: 0 });
    }
  }
  return found;
}

/**
 * Kosaraju's algorithm.
 * @param {Stack[]} stacks
 * @returns {Stack[][]} The sets of stacks that need each other, each after those that it needs.
 */
function knotsOf(stacks) {
  /** @type {Set<Stack>[]} */
  const [backward, forward, listed] = [new Set(), new Set(), new Set()];
  const order = stacks.flatMap((stack) => reach(stack, 'neededBy', backward)).reverse();
  /** @type {Map<Stack, Stack[]>} */
  const knotOf = new Map();
  for (const knot of order.map((stack) => reach(stack, 'needs', forward))) for (const stack of knot) knotOf.set(stack, knot);
  // A third walk keeps the source's order where it can: a knot is complete when its last member is.
  const knots = stacks.flatMap((stack) => reach(stack, 'needs', listed)).map((stack) => knotOf.get(stack) ?? []);
  return Array.from(new Set(knots.reverse())).reverse();
}

/**
 * @param {Fate[]} members
 * @returns {Map<Planning.Node, number>} How many instances of each node they take down.
 */
function lossesOf(members) {
  const losses = new Map();
  for (const { old, unit } of members) {
    const node = old && (unit ?? old).node;
    if (node !== undefined) losses.set(node, (losses.get(node) ?? 0) + 1);
  }
  return losses;
}

class Calendar {
  /** @param {number} batch */
  constructor(batch) {
    this.batch = batch;
    /**
     * Each node's latest round, and how many of its instances are down in it.
     * @type {Map<Planning.Node, {round: number, down: number}>}
     */
    this.latest = new Map();
    this.rounds = 0;
  }

  /** @param {Stack[]} stacks They get one round. */
  book(stacks) {
    const members = stacks.flatMap((stack) => stack.members);
    const losses = lossesOf(members);
    let round = 0;
    for (const stack of stacks) for (const needed of stack.needs) round = Math.max(round, needed.done);
    for (const [node, count] of losses) {
      const latest = this.latest.get(node) ?? { round: 0, down: 0 };
      round = Math.max(round, latest.down + count > this.batch ? latest.round + 1 : latest.round);
      if (count > this.batch) this.reportTooMany(node, count, members);
    }
    for (const [node, count] of losses) {
      const latest = this.latest.get(node);
      this.latest.set(node, { round, down: count + (latest?.round === round ? latest.down : 0) });
    }
    for (const member of members) member.round = round;
    for (const stack of stacks) stack.done = members.length > 0 ? round + 1 : round;
    this.rounds = Math.max(this.rounds, stacks[0].done);
  }

  /**
   * @param {Planning.Node} node
   * @param {number} count
   * @param {Fate[]} members
   */
  reportTooMany(node, count, members) {
    const olds = new Set(members.map((member) => member.old));
    const host = members.find(({ old }) => old !== undefined && (old.hostedOn === undefined || !olds.has(old.hostedOn)))?.old
      ?.node.name;
    reportOnce({
      code: 'cannot-roll',
      message: `replacing the host "${host}" takes ${count} instances of "${node.name}" down at once, and the batch is ${this.batch}`,
      location: node.properties.location,
      hint: `use -a batch=${count}, or move the instances to a new host`,
    });
  }
}

/**
 * Checks what the order of a knot may have broken.
 * @param {Planning.Comparison} comparison
 */
function checkRounds({ fates, ofNew }) {
  /** @type {Map<Planning.Node, number>} */
  const sparesUp = new Map();
  for (const { unit, round } of fates)
    if (unit?.like !== undefined) sparesUp.set(unit.node, Math.max(round + 1, sparesUp.get(unit.node) ?? 0));
  for (const fate of fates) {
    const { unit, round } = fate;
    if (unit === undefined || fate.action === 'keep') continue;
    const late = unit.outgoing.find(({ target }) => {
      const other = /** @type {Fate} */ (ofNew.get(target));
      return other.round > round && (other.action === 'add' || (other.action === 'replace' && target === unit.hostedOn));
    });
    const needed = late === undefined ? 'its spares' : `"${late.target.node.name}"`;
    if (late === undefined && !(isRolled(fate) && round < (sparesUp.get(unit.node) ?? 0))) continue;
    const message = `node "${unit.node.name}" cannot be updated in batches: it must wait for ${needed}, and that in turn for its own host`;
    reportOnce({
      code: 'cannot-roll',
      message,
      location: unit.node.properties.location,
      hint: 'make the change in two updates, or without -a batch and -a surge',
    });
  }
}

/**
 * Sets the round of each fate.
 * @param {Planning.Comparison} comparison
 * @param {number} batch
 * @returns {number} How many rounds there are.
 */
function assignRounds(comparison, batch) {
  if (!comparison.fates.some(isRolled)) return 1;
  for (const fate of comparison.fates) if (fate.action === 'remove') fate.round = -1;
  const calendar = new Calendar(batch);
  for (const knot of knotsOf(stacksOf(comparison))) {
    const fits =
      knot.length === 1 || Array.from(lossesOf(knot.flatMap((stack) => stack.members)).values()).every((count) => count <= batch);
    if (fits) calendar.book(knot);
    else for (const stack of knot) calendar.book([stack]);
  }
  checkRounds(comparison);
  // What only goes away serves until the end.
  for (const fate of comparison.fates) if (fate.round < 0) fate.round = calendar.rounds;
  return calendar.rounds + 1;
}

module.exports = { assignRounds };
