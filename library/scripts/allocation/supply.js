// The hosts that a provider can create. Relationships share new hosts as they share existing ones,
// so each offering has one row of names, and its limit is the length of that row.
'use strict';

const { entry } = require('../base/tables');

/** @import { Offering, Placement, Provider } from './model' */

class Supply {
  /** @param {Provider} provider */
  constructor({ hosts }) {
    this.taken = new Set(hosts.map((host) => host.name));
    /** @type {Map<string, number[]>} By offering: the numbers in the names of its new hosts. */
    this.numbers = new Map();
  }

  /**
   * @param {Offering} offering
   * @param {number} at
   * @returns {Placement | undefined} The offering's new host of that rank, if its limit allows one.
   */
  hostAt({ name, attributes, limit }, at) {
    if (at >= (limit ?? Infinity)) return undefined;
    const numbers = entry(this.numbers, name, () => []);
    for (let number = (numbers.at(-1) ?? 0) + 1; numbers.length <= at; number++) {
      if (!this.taken.has(`${name}-${number}`)) numbers.push(number);
    }
    return { name: `${name}-${numbers[at]}`, attributes, offering: name };
  }

  /**
   * @param {Offering[]} offerings
   * @param {string} name
   * @returns {Placement | undefined} The new host of that name, if one of the offerings can make it.
   */
  hostNamed(offerings, name) {
    const [, stem, digits] = /^(.*)-([1-9]\d{0,5})$/s.exec(name) ?? [];
    const offering = offerings.find((each) => each.name === stem);
    if (offering === undefined || this.taken.has(name)) return undefined;
    this.hostAt({ ...offering, limit: undefined }, Number(digits) - 1);
    return this.hostAt(offering, this.numbers.get(stem)?.lastIndexOf(Number(digits), Number(digits) - 1) ?? -1);
  }

  /**
   * @param {Offering[]} offerings In order of preference.
   * @param {number} count
   * @param {string[]} earlier Names that come first.
   * @returns {Placement[]} Fewer than `count` if the limits allow no more.
   */
  provide(offerings, count, earlier) {
    const kept = earlier.flatMap((name) => this.hostNamed(offerings, name) ?? []).slice(0, count);
    const hosts = new Map(kept.map((host) => [host.name, host]));
    for (const offering of offerings) {
      for (let at = 0; hosts.size < count; at++) {
        const host = this.hostAt(offering, at);
        if (host === undefined) break;
        hosts.set(host.name, host);
      }
    }
    return Array.from(hosts.values());
  }
}

exports.Supply = Supply;
