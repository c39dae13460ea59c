// Answers what a row of a plan waits for, what follows it, and which chain through it is the longest.
'use strict';

const { addWait } = require('./rows');

/** @typedef {Map<Page.PlanRow, {length: number, via?: Page.PlanRow}>} Paths The longest from each row in one direction. */

/** How many rows are searched for a path that makes a link redundant. */
const LOOK_BACK = 500;

/**
 * @param {Page.PlanRow[]} rows Each after those that its links lead to.
 * @param {(row: Page.PlanRow) => Iterable<Page.PlanRow>} linksOf
 * @returns {Paths} By their work, and among equals by their rows. What runs only after a failure does not count.
 */
function longestPaths(rows, linksOf) {
  /** @type {Paths} */
  const paths = new Map();
  for (const row of rows) {
    let [length, via] = [-1, /** @type {Page.PlanRow | undefined} */ (undefined)];
    for (const other of linksOf(row)) {
      const own = other.isRecovery ? -1 : (paths.get(other)?.length ?? -1);
      if (own > length) [length, via] = [own, other];
    }
    paths.set(row, { length: Math.max(0, length) + Number(row.isShown) + (row.work === undefined ? 0 : rows.length), via });
  }
  return paths;
}

class Chains {
  /** @param {Page.PlanRow[]} rows Each after those that it follows. */
  constructor(rows) {
    this.rows = rows;
    this.backward = longestPaths(rows, (row) => row.before.keys());
    this.forward = longestPaths(rows.toReversed(), (row) => row.after);
    /** @type {Map<Page.PlanRow, Map<Page.PlanRow, Page.Wait>>} */
    this.known = new Map();
  }

  /**
   * @param {Page.PlanRow} row
   * @returns {Map<Page.PlanRow, Page.Wait>} The rows that are shown, less those that it waits for anyway through others.
   */
  waitsFor(row) {
    const known = this.known.get(row);
    if (known !== undefined) return known;
    const sources = new Map(row.before);
    for (const [source, { kind }] of sources) {
      if (source.isShown) continue;
      for (const [earlier, own] of source.before) addWait(sources, earlier, own.kind === 'plain' ? { ...own, kind } : own);
    }
    for (const source of sources.keys()) if (!source.isShown) sources.delete(source);
    // Where a row has terms, each of its links may matter.
    if (sources.size > 1 && row.notes.length === 0) {
      const reached = new Set(sources.keys());
      const most = reached.size + LOOK_BACK;
      for (const later of reached) {
        for (const [earlier, { kind, until }] of later.before) {
          if (kind === 'failure') continue;
          const direct = sources.get(earlier);
          if (direct?.kind === 'plain' && direct.until <= until) sources.delete(earlier);
          if (reached.size < most) reached.add(earlier);
        }
      }
    }
    this.known.set(row, sources);
    return sources;
  }

  /**
   * @param {Page.PlanRow} row
   * @returns {Page.PlanRow[]}
   */
  followedBy(row) {
    const later = new Set(row.after);
    for (const other of later) if (!other.isShown) for (const further of other.after) later.add(further);
    return Array.from(later).filter((other) => other.isShown && this.waitsFor(other).has(row));
  }

  /**
   * @param {Page.PlanRow | undefined} row
   * @returns {Page.PlanRow[]}
   */
  through(row) {
    /** @param {Paths} paths */
    const walk = (paths) => {
      const rows = [];
      for (let at = row; at !== undefined; at = paths.get(at)?.via) rows.push(at);
      return rows;
    };
    return [...walk(this.backward).reverse(), ...walk(this.forward).slice(1)].filter(({ isShown }) => isShown);
  }

  /** @returns {Page.PlanRow[]} That of the whole plan. */
  longest() {
    /** @type {(row: Page.PlanRow) => number} */
    const lengthOf = (row) => (row.isRecovery ? 0 : (this.backward.get(row)?.length ?? 0));
    return this.through(this.rows.reduce((best, row) => (lengthOf(row) > lengthOf(best) ? row : best), this.rows[0]));
  }
}

module.exports = { LOOK_BACK, longestPaths, Chains };
