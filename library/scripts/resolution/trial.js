// The choices that a search has made so far, and what they leave room for.
'use strict';

const { entry } = require('../base/tables');
const { mayTake } = require('./candidates');
const { capacityOf, fitsIn } = require('./capacity');
const { appendEdges } = require('./edges');

/** @import { Demand, Group, Instance, Options, Slot, Topology } from './model' */

/**
 * @typedef {object} Choice One relationship of a demand, or the end of an optional one's.
 * @property {Demand} demand
 * @property {number} level Its place among the choices.
 * @property {Options} options
 * @property {Slot[]} preferred Are tried before `options`.
 * @property {number} position In `preferred` and then `options`. Just past both is to do without.
 * @property {Slot | undefined} slot
 * @property {number} serial Tells this try from every other.
 * @property {Map<string, number> | undefined} totals The slot's allocations, with this one.
 * @property {Choice[]} premises The choices that `options` depends on.
 * @property {Set<Choice>} culprits The earlier choices that made its tries fail.
 * @property {Set<Slot>[]} within Sets of slots outside which it is known to fail.
 * @property {Set<string>} [kindsTried] Of empty slots.
 * @property {import('./packing').Waste} [waste] With this one.
 * @property {import('./search').Task | undefined} rest What is to do after it.
 */

class Trial {
  /**
   * @param {Topology} topology
   * @param {Demand[]} demands Those that have no final targets yet.
   */
  constructor(topology, demands) {
    this.topology = topology;
    this.open = new Set(demands);
    /** @type {Choice[]} */
    this.choices = [];
    /** @type {Map<Demand | Group | Slot, Choice[]>} */
    this.choicesBy = new Map();
    /** @type {Map<Group, Set<Instance>>} */
    this.targets = new Map();
    this.tries = 0;
  }

  /**
   * @param {Demand | Group | Slot} owner
   * @returns {Choice[]}
   */
  of(owner) {
    return this.choicesBy.get(owner) ?? entry(this.choicesBy, owner, () => []);
  }

  /**
   * @param {Demand} demand
   * @returns {boolean}
   */
  isDecided(demand) {
    if (!this.open.has(demand)) return true;
    const choices = this.of(demand);
    return choices.length === demand.count || (choices.length > 0 && choices[choices.length - 1].slot === undefined);
  }

  /**
   * @param {Demand} demand
   * @param {Slot} slot
   * @returns {boolean}
   */
  hasRoom({ allocation }, slot) {
    if (slot.taken >= slot.most) return false;
    if (allocation === undefined) return true;
    const totals = this.of(slot).at(-1)?.totals;
    return allocation.amounts.every(({ property, size }) => fitsIn(size + (totals?.get(property) ?? 0), capacityOf(slot, property)?.size ?? -1));
  }

  /**
   * @param {Demand} demand
   * @param {Slot} slot
   * @returns {boolean}
   */
  allows(demand, slot) {
    return mayTake(demand, slot) && !(demand.distinct && this.targets.get(demand.group)?.has(slot.target)) && this.hasRoom(demand, slot);
  }

  /** @param {Choice} choice */
  make(choice) {
    const { demand, slot } = choice;
    const { group } = demand;
    if (this.of(demand).push(choice) === 1) demand.chosen = [];
    this.of(group).push(choice);
    this.choices.push(choice);
    choice.serial = ++this.tries;
    if (slot === undefined) return;

    const before = this.of(slot).at(-1)?.totals;
    choice.totals = demand.allocation === undefined ? before : new Map(before);
    for (const { property, size } of demand.allocation?.amounts ?? []) choice.totals?.set(property, size + (before?.get(property) ?? 0));
    slot.taken = this.of(slot).push(choice);
    demand.chosen.push(slot);
    if (demand.distinct && group.size > 1) this.targets.set(group, (this.targets.get(group) ?? new Set()).add(slot.target));
  }

  /** Takes back the last choice. */
  undo() {
    const { demand, slot } = /** @type {Choice} */ (this.choices.pop());
    this.of(demand).pop();
    this.of(demand.group).pop();
    if (slot === undefined) return;
    this.of(slot).pop();
    slot.taken--;
    demand.chosen.pop();
    if (demand.distinct) this.targets.get(demand.group)?.delete(slot.target);
  }

  /** Leaves the demands what they have chosen, and the slots as they were. */
  end() {
    for (const { slot } of this.choices) {
      if (slot !== undefined) slot.taken = 0;
    }
  }

  /**
   * Asks a question of the Clout, with just those edges put in for the while that it turns out to
   * read. So its answer depends on their choices and on no other.
   * @template {{ unknown?: Unknown }} T
   * @param {() => T} question
   * @returns {{ answer: T, premises: Choice[], waitsFor: Group | undefined }}
   */
  ask(question) {
    /** @type {Map<Group, number>} How many edges the group's node had before. */
    const shown = new Map();
    let answer = question();
    let group = this.groupOf(answer.unknown);
    while (group !== undefined && !shown.has(group) && group.demands.every((demand) => this.isDecided(demand))) {
      const { edgesOut } = group.source.node.vertex;
      shown.set(group, edgesOut.length);
      appendEdges(edgesOut, [group]);
      answer = question();
      group = this.groupOf(answer.unknown);
    }
    const groups = Array.from(shown.keys());
    for (const each of groups.toReversed()) each.source.node.vertex.edgesOut.length = Number(shown.get(each));
    return { answer, premises: groups.flatMap((each) => this.of(each)), waitsFor: group && !shown.has(group) ? group : undefined };
  }

  /**
   * Tells whether it waits for a requirement, and not for an input, an attribute or a capability's relationships.
   * @param {Unknown} unknown
   * @returns {boolean}
   */
  isRequirement({ reason, vertex, name }) {
    const requirements = this.topology.withID(vertex ?? '')?.template.requirements ?? [];
    return reason === 'relationship' && requirements.some((requirement) => requirement.name === name);
  }

  /**
   * @param {Unknown | undefined} unknown
   * @returns {Group | undefined} The group that it waits for, if that has yet to be written.
   */
  groupOf(unknown) {
    if (unknown?.reason !== 'relationship') return undefined;
    const source = this.topology.withID(unknown.vertex ?? '')?.instances[unknown.index ?? 0];
    return source?.groups.find((group) => group.name === unknown.name && !group.settled);
  }
}

exports.Trial = Trial;
