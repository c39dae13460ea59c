// A depth-first search over the demands that a flow cannot decide, with conflict-directed backjumping:
// a failure names the choices that caused it, and the search goes straight back to the last of those.
// When all are made, the flow serves the other demands with what is left. Nothing here recurses.
'use strict';

const { reportUndecidable } = require('./misses');
const { Packing } = require('./packing');
const { REQUIRED } = require('./ranks');
const { earliest, serve } = require('./shortage');
const { Trial } = require('./trial');
const { instanceName, requirementName, slotName } = require('./wording');

/** @import { Candidates } from './candidates' */
/** @import { Demand, Group, Options, Slot, Topology } from './model' */
/** @import { Choice } from './trial' */

/**
 * @typedef {object} Task A cell of the list of what is to do. Cells never change, so a choice can keep its rest.
 * @property {Demand} [demand] To decide.
 * @property {Choice} [check] Whose filter is to be tested.
 * @property {Task | undefined} next
 */

/** What costs more than a step, in steps. */
const COST = { choice: 5, question: 20, flowPerDemand: 5 };
const DEAD_ENDS_SHOWN = 4;

class Search {
  /**
   * @param {Topology} topology
   * @param {Demand[]} demands
   * @param {Candidates} candidates
   * @param {(demand: Demand) => Slot[]} preferredBy
   */
  constructor(topology, demands, candidates, preferredBy) {
    this.topology = topology;
    this.demands = demands;
    this.candidates = candidates;
    this.preferredBy = preferredBy;
    this.trial = new Trial(topology, demands);
    /** @type {import('./packing').Packing | undefined} */
    this.packing = demands.some((demand) => demand.allocation !== undefined) ? new Packing(demands) : undefined;
    /** @type {Task | undefined} */
    this.todo = undefined;
    this.steps = 0;
    /** @type {'solved' | 'impossible' | 'reported' | undefined} */
    this.outcome = undefined;
    /** @type {Set<Group>} Those that let another group go first. */
    this.waiting = new Set();
    /** @type {Map<Options, Map<string, { position: number, depth: number, serial: number }>>} */
    this.firstWithRoom = new Map();
    /** @type {{ demand: Demand | undefined, text: string }[]} The first failures, for the explanation. */
    this.deadEnds = [];
    this.notes = 0;
    /** @type {Set<Demand>} */
    this.involved = new Set();
  }

  /**
   * @param {Demand[]} order
   * @param {number} budget
   * @returns {'solved' | 'impossible' | 'reported' | 'undecided'}
   */
  run(order, budget) {
    this.schedule(order);
    while (this.outcome === undefined && this.steps++ < budget) {
      const task = this.todo;
      this.todo = task?.next;
      let culprits;
      if (task === undefined) culprits = this.serveRest();
      else if (task.check !== undefined) culprits = this.check(task.check);
      else if (task.demand !== undefined && !this.trial.isDecided(task.demand)) culprits = this.begin(task.demand);
      while (culprits !== undefined && this.steps < budget) culprits = this.jumpBack(culprits);
    }
    this.trial.end();
    return this.outcome ?? 'undecided';
  }

  /** @param {Demand[]} demands Are decided next, in this order. */
  schedule(demands) {
    for (let at = demands.length - 1; at >= 0; at--) this.todo = { demand: demands[at], next: this.todo };
  }

  /**
   * Makes the demand's next choice.
   * @param {Demand} demand
   * @returns {Iterable<Choice> | undefined} The culprits, if there is none to make.
   */
  begin(demand) {
    const { trial } = this;
    this.schedule([demand]);
    const previous = trial.of(demand).at(-1);
    const start = previous ?? this.narrow(demand);
    if (start === undefined) return undefined;
    const { options, preferred, premises } = start;
    // A demand's choices ascend, so that no set of them is tried twice.
    const position = previous === undefined ? 0 : previous.position + (demand.distinct ? 1 : 0);
    const level = trial.choices.length;
    return this.advance({
      demand, level, options, preferred, premises, position, rest: this.todo,
      slot: undefined, serial: 0, totals: undefined, culprits: new Set(), within: [],
    });
  }

  /**
   * Filters the demand's candidates by the choices that its own side reads.
   * @param {Demand} demand
   * @returns {Pick<Choice, 'options' | 'preferred' | 'premises'> | undefined} Undefined if those are to be made first.
   */
  narrow(demand) {
    const preferred = this.preferredBy(demand);
    if (demand.options.doubtful !== true || demand.pin !== undefined) return { options: demand.options, preferred, premises: [] };

    this.steps += COST.question;
    const sieve = this.candidates.sieveOf(this.candidates.pools.of(demand.shape, demand.source.node));
    const { answer, premises, waitsFor } = this.trial.ask(() => sieve.bind(demand));
    if (waitsFor !== undefined && waitsFor !== demand.group && !this.waiting.has(waitsFor)) {
      this.waiting.add(demand.group);
      this.schedule(waitsFor.demands);
      return undefined;
    }
    this.waiting.delete(demand.group);
    const options = sieve.sift(demand, answer);
    if (options.lacks !== undefined) return this.giveUp(demand, options.lacks);
    if (preferred.length > 0) this.steps += options.slots.length >> 4;
    return { options, preferred: preferred.filter((slot) => options.slots.includes(slot)), premises };
  }

  /**
   * Tries the choice's next slot that has room, from its position on.
   * @param {Choice} choice Not made at present.
   * @returns {Iterable<Choice> | undefined} The culprits, if it has run out or cannot succeed.
   */
  advance(choice) {
    const { demand, options, preferred, within } = choice;
    const end = preferred.length + options.slots.length;
    this.steps += COST.choice;
    for (choice.slot = undefined; choice.position < end; choice.position++, this.steps++) {
      if (choice.position === preferred.length) choice.position += this.countFull(demand, options);
      const isPreferred = choice.position < preferred.length;
      const slot = isPreferred ? preferred[choice.position] : options.slots[choice.position - preferred.length];
      if (slot === undefined) break;
      if ((isPreferred || !preferred.includes(slot)) && within.every((slots) => slots.has(slot)) && this.trial.allows(demand, slot)) {
        const kind = this.packing?.kindOf(slot);
        if (kind !== undefined && choice.kindsTried?.has(kind)) continue;
        if (kind !== undefined) choice.kindsTried = (choice.kindsTried ?? new Set()).add(kind);
        choice.slot = slot;
        break;
      }
    }
    const mayDoWithout = demand.rank !== REQUIRED && choice.position === end && within.length === 0;
    if (choice.slot === undefined && !mayDoWithout) return this.blame(choice);

    this.trial.make(choice);
    const { doubtful } = options;
    const isDoubtful = choice.slot !== undefined && (doubtful === true || doubtful?.has(choice.slot));
    this.todo = isDoubtful ? { check: choice, next: choice.rest } : choice.rest;
    const wasteful = this.packing?.overspent(this.trial, choice);
    if (wasteful !== undefined) this.note(demand, wasteful, () => 'too little room is left for the rest');
    return wasteful;
  }

  /**
   * Counts the leading slots that have no room for the demand. The count stands until a choice
   * that it rests on is undone, so filling many slots in a row stays linear.
   * @param {Demand} demand
   * @param {Options} options
   * @returns {number}
   */
  countFull(demand, options) {
    const { choices } = this.trial;
    const bySize = this.firstWithRoom.get(options) ?? new Map();
    const size = demand.allocation?.key ?? '';
    const last = bySize.get(size);
    const stands = last !== undefined && choices[last.depth - 1]?.serial === last.serial;
    let position = stands ? last.position : 0;
    for (; position < options.slots.length && !this.trial.hasRoom(demand, options.slots[position]); position++) this.steps++;
    if (position > (stands ? last.position : 0)) {
      this.firstWithRoom.set(options, bySize.set(size, { position, depth: choices.length, serial: choices.at(-1)?.serial }));
    }
    return position;
  }

  /**
   * @param {Choice} choice It has nothing left to try.
   * @returns {Set<Choice>} The earlier choices that took its slots away.
   */
  blame({ demand, options, premises, culprits, serial }) {
    const full = options.slots.filter((slot) => !this.trial.hasRoom(demand, slot));
    const earlier = [premises, this.trial.of(demand.group), ...full.map((slot) => this.trial.of(slot))].flat();
    for (const culprit of earlier) culprits.add(culprit);
    this.steps += options.slots.length + earlier.length;
    this.involved.add(demand);
    if (serial === 0) this.note(demand, earlier, () => (options.slots.length === 0 ? 'no node passes its filter' : 'no candidate is left'));
    return culprits;
  }

  /**
   * Undoes the last of the culprits and all after it, and tries its next slot.
   * @param {Iterable<Choice>} culprits
   * @returns {Iterable<Choice> | undefined} The next culprits, if it has run out too.
   */
  jumpBack(culprits) {
    /** @type {Choice | undefined} */
    let last;
    for (const culprit of culprits) {
      if (last === undefined || culprit.level > last.level) last = culprit;
      this.steps++;
    }
    if (last === undefined) {
      this.outcome = 'impossible';
      return undefined;
    }
    while (this.trial.choices.length > last.level) this.trial.undo();
    for (const culprit of culprits) {
      if (culprit !== last) last.culprits.add(culprit);
    }
    last.position++;
    return this.advance(last);
  }

  /**
   * Tests a filter that reads other choices, once those are made.
   * @param {Choice} choice
   * @returns {Iterable<Choice> | undefined} The culprits, if it fails.
   */
  check(choice) {
    const { demand } = choice;
    const slot = /** @type {Slot} */ (choice.slot);
    this.steps += COST.question;
    const { answer: { miss, unknown }, premises, waitsFor } = this.trial.ask(() => require('./verdicts').judge(demand, slot));
    if (waitsFor !== undefined) {
      this.todo = { check: choice, next: this.todo };
      this.schedule(waitsFor.demands);
      return undefined;
    }
    if (miss === undefined && unknown === undefined) return undefined;
    if (unknown !== undefined && !this.trial.isRequirement(unknown)) return this.giveUp(demand, unknown);
    const reason = miss?.reason ?? `the filter reads through requirement "${unknown?.name}", which has no target`;
    this.note(demand, premises, () => `${instanceName(slot.target)}: ${reason}`);
    return [choice, ...premises];
  }

  /**
   * Lets the flow serve the demands that the search has left alone.
   * @returns {Iterable<Choice> | undefined} The culprits, if it cannot.
   */
  serveRest() {
    const { trial } = this;
    const rest = this.demands.filter((demand) => !trial.isDecided(demand));
    const charge = () => {
      this.steps += this.demands.length * COST.flowPerDemand;
    };
    charge();
    const shortage = serve(trial, rest);
    if (shortage === undefined) {
      this.outcome = 'solved';
      return undefined;
    }
    if (shortage.unmet !== undefined) this.involved.add(shortage.unmet);
    const { unmet, short, starved, culprits } = earliest(trial, shortage, charge);
    this.note(unmet, culprits, () => (short ? `${slotName(short)} does not get the ${short.least} that it needs` : 'no candidate is left'));
    if (starved !== undefined) culprits.at(-1)?.within.push(starved);
    return culprits;
  }

  /**
   * @param {Demand} demand
   * @param {Unknown} unknown
   * @returns {undefined}
   */
  giveUp(demand, unknown) {
    reportUndecidable(demand, unknown);
    this.outcome = 'reported';
    return undefined;
  }

  /**
   * Keeps a dead end as an example for the user.
   * @param {Demand | undefined} demand
   * @param {Choice[]} premises
   * @param {() => string} describe
   */
  note(demand, premises, describe) {
    if (this.deadEnds.length === DEAD_ENDS_SHOWN || this.notes++ > 4 * DEAD_ENDS_SHOWN) return;
    const made = Array.from(new Set(premises), ({ demand: { source, group }, slot }) =>
      `${instanceName(source)}.${group.name} ${slot === undefined ? 'left open' : `on ${instanceName(slot.target)}`}`);
    const shown = made.length > 3 ? [...made.slice(0, 3), `${made.length - 3} more`] : made;
    const subject = demand === undefined ? '' : `${requirementName(demand.source, demand.position)}: `;
    const text = `${shown.length > 0 ? `with ${shown.join(', ')}, ` : ''}${subject}${describe()}`;
    if (!this.deadEnds.some((known) => known.text === text)) this.deadEnds.push({ demand, text });
  }
}

exports.Search = Search;
