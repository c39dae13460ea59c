// Lists the ways to fill one host from the allocations that are left, wasting no more than there is to spare.
'use strict';

/** @import { Host, Size } from './packer' */

/** @typedef {{ host: Host, sizes: Size[] }} Filling */

/**
 * @param {number[]} amounts
 * @param {number[]} room
 * @returns {boolean}
 */
function isWithin(amounts, room) {
  for (let at = 0; at < amounts.length; at++) if (amounts[at] > room[at]) return false;
  return true;
}

/**
 * @param {number[]} amounts
 * @param {number} times
 * @param {number[]} others
 * @returns {number[]}
 */
function plus(amounts, times, others) {
  const sums = [];
  for (let at = 0; at < amounts.length; at++) sums.push(amounts[at] + times * others[at]);
  return sums;
}

/**
 * Tells whether all but its amounts allow one more of a size on the host.
 * @param {Filling} filling Equal sizes stand together in it.
 * @param {Size} size
 * @returns {boolean}
 */
function admits({ host, sizes }, size) {
  if (!host.takes.has(size) || (size.group !== undefined && sizes.some(({ group }) => group === size.group))) return false;
  const first = sizes.indexOf(size);
  return first < 0 || sizes.lastIndexOf(size) - first + 1 < size.left;
}

/** What is yet to be packed, and where it can go. */
class Remainder {
  /**
   * @param {Size[]} sizes Some are left.
   * @param {Host[]} hosts
   * @param {{ looks: number }} budget
   */
  constructor(sizes, hosts, budget) {
    this.budget = budget;
    this.sizes = sizes.filter(({ left }) => left > 0);
    this.smallest = sizes[0].amounts.map((_, at) => this.sizes.reduce((least, { amounts }) => Math.min(least, amounts[at]), Infinity));
    this.hosts = hosts.filter(({ left, room }) => left > 0 && isWithin(this.smallest, room));
    const nothing = this.smallest.map(() => 0);
    const available = this.hosts.reduce((sum, { left, roughly }) => plus(sum, left, roughly), nothing);
    const needed = this.sizes.reduce((sum, { left, amounts }) => plus(sum, left, amounts), nothing);
    this.spare = plus(available, -1, needed);
    this.isTooLarge = !isWithin(needed, available);
    let usable = available;
    /** For each size, the most room that it and the later ones could use up, with what may be wasted. */
    this.usable = this.sizes.map(({ left, amounts }) => {
      const before = usable;
      usable = plus(usable, -left, amounts);
      return before;
    });
    budget.looks -= 4 * (sizes.length + hosts.length);
  }

  /**
   * Yields only fillings that leave room for no more, since moving an allocation here would harm no packing.
   * @param {Host} host
   * @param {boolean} withFirst Whether each must have the first size.
   * @returns {Generator<Filling, void>}
   */
  *fillings(host, withFirst) {
    /** @type {Filling} */
    const filling = { host, sizes: [] };
    /** @type {{ position: number, room: number[] }[]} For each of its sizes, and with the room before it. */
    const picks = [];
    let { room } = host;
    let position = 0;
    while (this.budget.looks > 0) {
      position = this.nextSize(filling, room, position);
      if (withFirst && picks.length === 0 && position > 0) return;
      if (position < this.sizes.length) {
        picks.push({ position, room });
        filling.sizes.push(this.sizes[position]);
        room = plus(room, -1, this.sizes[position].amounts);
        continue;
      }
      if (isWithin(room, this.spare) && this.isFull(filling, room)) yield { host, sizes: filling.sizes.slice() };
      const last = picks.pop();
      if (last === undefined) return;
      filling.sizes.pop();
      room = last.room;
      position = last.position + 1;
    }
  }

  /**
   * @param {Filling} filling
   * @param {number[]} room What it leaves.
   * @param {number} from
   * @returns {number} The position of the next size that is worth adding, or else the number of sizes.
   */
  nextSize(filling, room, from) {
    const { sizes, smallest, spare, usable, budget } = this;
    budget.looks -= 4;
    if (!isWithin(smallest, room)) return sizes.length;
    for (let position = from; position < sizes.length; position++) {
      const size = sizes[position];
      budget.looks--;
      if (!isWithin(size.amounts, room)) continue;
      if (!isWithin(room, usable[position])) break;
      budget.looks -= 3;
      const after = plus(room, -1, size.amounts);
      if ((isWithin(smallest, after) || isWithin(after, spare)) && admits(filling, size)) return position;
    }
    return sizes.length;
  }

  /**
   * @param {Filling} filling
   * @param {number[]} room
   * @returns {boolean}
   */
  isFull(filling, room) {
    if (!isWithin(this.smallest, room)) return true;
    this.budget.looks -= this.sizes.length;
    return !this.sizes.some((size) => isWithin(size.amounts, room) && admits(filling, size));
  }
}

exports.Remainder = Remainder;
