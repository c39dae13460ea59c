// Finds each arrow a way of its own on the grid, around names and other boxes. Two arrows may cross, but never meet.
'use strict';

const { CELL, USES } = require('./grid');

/**
 * @typedef {InstanceType<typeof import('./grid').Grid>} Grid
 * @typedef {Page.Box & {isAround: boolean}} End A box that is around the other end is met from the inside.
 */

/** What a way costs beyond its length, in cells. */
const COSTS = { bend: 4, crossing: 5, border: 2, besideArrow: 2.5, besideBorder: 0.5, offCentre: 0.4 };
/** How many steps the searches may take. They are counted and not timed, so that a page looks the same everywhere. */
const BUDGETS = { arrow: 60000, all: 1500000 };

/** A binary heap of numbers, the cheapest first. */
class Agenda {
  constructor() {
    /** @type {{entry: number, cost: number}[]} */
    this.heap = [];
  }

  /**
   * @param {number} entry
   * @param {number} cost
   */
  add(entry, cost) {
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && heap[(at - 1) >> 1].cost > cost; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = { entry, cost };
  }

  /** @returns {number | undefined} */
  take() {
    const { heap } = this;
    const [first, last] = [heap[0], heap.pop()];
    if (last === undefined || last === first) return first?.entry;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (heap[child + 1]?.cost < heap[child].cost) child++;
      if (heap[child].cost >= last.cost) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return first.entry;
  }
}

/** Searches by A*. A state is four times a cell, plus the direction that it is entered in: right, down, left or up. */
class Router {
  /** @param {Grid} grid */
  constructor(grid) {
    this.grid = grid;
    this.moves = [1, grid.columns, -1, -grid.columns];
    this.budget = BUDGETS.all;
  }

  /**
   * @param {End} end
   * @param {number[]} directions
   * @returns {Map<number, number>} The cost of each state in which a way can leave the box.
   */
  exitsOf({ x, y, width, height, isAround }, directions) {
    const exits = new Map();
    for (const direction of directions) {
      const length = direction % 2 === 0 ? height : width;
      // The corners are round.
      for (let along = 1.5 * CELL; along < length - CELL; along += CELL) {
        const [left, top] = [[x + width, y + along], [x + along, y + height], [x - 1, y + along], [x + along, y - 1]][direction];
        const outside = this.grid.cellAt(left, top);
        exits.set(isAround ? 4 * (outside - this.moves[direction]) + (direction ^ 2) : 4 * outside + direction, (COSTS.offCentre * Math.abs(along - length / 2)) / CELL);
      }
    }
    return exits;
  }

  /**
   * @param {number} state
   * @param {Set<number>} open The boxes that the way may run in.
   * @returns {number} Infinite if the way is closed.
   */
  costOf(state, open) {
    const { owners, uses } = this.grid;
    const [cell, direction] = [state >> 2, state & 3];
    const along = direction % 2 === 0 ? USES.across : USES.upright;
    if (uses[cell] & (along | USES.name) || !open.has(owners[cell])) return Infinity;
    const side = this.moves[(direction + 1) & 3];
    let cost = uses[cell] === 0 ? 1 : 1 + COSTS.crossing;
    if (owners[cell] !== owners[cell - this.moves[direction]]) cost += COSTS.border;
    if ((uses[cell + side] | uses[cell - side]) & along) cost += COSTS.besideArrow;
    if (owners[cell + side] !== owners[cell] || owners[cell - side] !== owners[cell]) cost += COSTS.besideBorder;
    return cost;
  }

  /**
   * @param {End} from
   * @param {End} to
   * @param {Set<number>} open
   * @returns {number[] | undefined} The states of a short way, if one is found within the budget.
   */
  search(from, to, open) {
    const { grid, moves } = this;
    const isLoop = from.x === to.x && from.y === to.y;
    const entries = new Map(Array.from(this.exitsOf(to, isLoop ? [1] : [0, 1, 2, 3]), ([state, cost]) => [state ^ 2, cost]));
    if (!Array.from(entries.keys()).some((state) => this.costOf(state, open) < Infinity)) return undefined;
    /** @type {Map<number, {cost: number, previous: number, isDone: boolean}>} */
    const reached = new Map();
    const agenda = new Agenda();
    /** @type {(state: number, previous: number, before: number) => void} */
    const reach = (state, previous, before) => {
      const cost = before + this.costOf(state, open) + (entries.get(state) ?? 0);
      if (cost >= (reached.get(state)?.cost ?? Infinity)) return;
      reached.set(state, { cost, previous, isDone: false });
      const [x, y] = grid.middleOf(state >> 2);
      const distance = Math.max(0, to.x - x, x - to.x - to.width) + Math.max(0, to.y - y, y - to.y - to.height);
      // Guessing high makes the search much shorter, and the way hardly longer.
      agenda.add(state, cost + (1.3 * distance) / CELL);
    };
    this.exitsOf(from, isLoop ? [0] : [0, 1, 2, 3]).forEach((cost, state) => reach(state, -1, cost));
    for (let state = agenda.take(), steps = 0; state !== undefined && steps++ < BUDGETS.arrow && this.budget-- > 0; state = agenda.take()) {
      const visit = /** @type {{cost: number, previous: number, isDone: boolean}} */ (reached.get(state));
      if (visit.isDone) continue;
      visit.isDone = true;
      if (entries.has(state)) {
        const way = [];
        for (let at = state; at >= 0; at = reached.get(at)?.previous ?? -1) way.push(at);
        return way.reverse();
      }
      const [cell, direction] = [state >> 2, state & 3];
      reach(4 * (cell + moves[direction]) + direction, state, visit.cost);
      if (grid.uses[cell] !== 0) continue;
      for (const turned of [(direction + 1) & 3, (direction + 3) & 3]) reach(4 * (cell + moves[turned]) + turned, state, visit.cost + COSTS.bend);
    }
    return undefined;
  }

  /**
   * @param {End} from
   * @param {End} to
   * @param {Set<number>} open
   * @returns {{points: Page.Point[], cells: number[]} | undefined} A way from border to border, which is then taken.
   */
  route(from, to, open) {
    const { grid } = this;
    const way = this.search(from, to, open);
    if (way === undefined) return undefined;
    /** @type {(state: number, sign: number) => Page.Point} */
    const borderAt = (state, sign) => {
      const [x, y] = grid.middleOf(state >> 2);
      return [x + (sign * [1, 0, -1, 0][state & 3] * CELL) / 2, y + (sign * [0, 1, 0, -1][state & 3] * CELL) / 2];
    };
    const points = [borderAt(way[0], -1)];
    way.forEach((state, at) => {
      const turns = at + 1 < way.length && (way[at + 1] & 3) !== (state & 3);
      if (turns) points.push(grid.middleOf(state >> 2));
      grid.uses[state >> 2] |= turns ? USES.across | USES.upright : state % 2 === 0 ? USES.across : USES.upright;
    });
    return { points: [...points, borderAt(way[way.length - 1], 1)], cells: way.map((state) => state >> 2) };
  }
}

/**
 * @param {Page.Box} from
 * @param {Page.Box} to
 * @returns {Page.Point[]} A straight line from border to border.
 */
function directLine(from, to) {
  /** @type {(box: Page.Box, other: Page.Box) => Page.Point} */
  const end = ({ x, y, width, height }, other) => {
    const [right, down] = [other.x + other.width / 2 - x - width / 2, other.y + other.height / 2 - y - height / 2];
    const share = Math.min(1, width / 2 / Math.abs(right), height / 2 / Math.abs(down));
    return [x + width / 2 + right * share, y + height / 2 + down * share];
  };
  return [end(from, to), end(to, from)];
}

module.exports = { COSTS, BUDGETS, Agenda, Router, directLine };
