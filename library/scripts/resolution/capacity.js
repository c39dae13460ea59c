// TOSCA 2.0 allocations: what a demand takes from a capability's properties, and what those can give.
'use strict';

const { evaluate, report } = require('partitura');
const { known } = require('../base/known');
const { entry } = require('../base/tables');
const { show } = require('../base/text');
const { isAbstract, isStandIn } = require('../graph/directives');
const { inUnitsOf } = require('./quantities');
const { siteOf } = require('./topology');
const { placeOf, requirementName, slotName } = require('./wording');

/** @import { Allocation, Amount, Demand, Options, Slot } from './model' */

/** Sums of floats are off by about this share, as 0.1 + 0.2 is from 0.3. */
const ROUNDING = 1e-12;

/**
 * @param {number} total
 * @param {number} capacity
 * @returns {boolean}
 */
function fitsIn(total, capacity) {
  return total <= capacity || (!(Number.isInteger(total) && Number.isInteger(capacity)) && total <= capacity * (1 + ROUNDING));
}

/**
 * @param {string} property
 * @param {any} plain
 * @returns {Amount | undefined} Undefined if the value is no number or quantity.
 */
function amountOf(property, plain) {
  const size = plain?.unit === undefined ? plain : plain.$number;
  if (typeof size !== 'number' && typeof size !== 'bigint') return undefined;
  return { property, size: Number(size), text: show(plain), type: plain.dataTypeName };
}

/**
 * @param {Slot} slot
 * @param {string} property
 * @returns {Value | undefined}
 */
function propertyOf({ target, name }, property) {
  const { capabilities, selected } = target.node.template;
  // Another service may have allocated some of its own node.
  return selected?.available?.[name]?.[property] ?? capabilities[name]?.properties[property];
}

/**
 * @param {Slot} slot
 * @param {string} property
 * @returns {Amount | undefined} Undefined if the capability has no such number.
 */
function capacityOf(slot, property) {
  slot.capacities ??= new Map();
  return entry(slot.capacities, property, () => {
    const { node } = slot.target;
    const value = propertyOf(slot, property);
    if (value === undefined) {
      // The node that it stands for is chosen later, to suit.
      return isStandIn(node.template) || isAbstract(node.template) ? { property, size: Infinity, text: 'unlimited', type: undefined } : undefined;
    }
    const what = `property "${property}" of ${slotName(slot)}`;
    return amountOf(property, known(value, siteOf(slot.target), () => [what, node.template.location]));
  });
}

/**
 * @param {Slot} slot
 * @param {Allocation} allocation
 * @returns {string | undefined} Why the slot could not take the allocation even if it were empty.
 */
function shortfall(slot, { amounts }) {
  for (const { property, size, text, type } of amounts) {
    const capacity = capacityOf(slot, property);
    const path = `${slot.name}.${property}`;
    if (capacity === undefined) return `${path} is ${propertyOf(slot, property) ? 'not a number' : 'not set'}, needs room for ${text}`;
    const comparable = (type === undefined) === (capacity.type === undefined) || capacity.size === Infinity;
    if (!comparable || !fitsIn(size, capacity.size)) return `${path} is ${capacity.text}, needs room for ${text}`;
  }
  return undefined;
}

/**
 * Reads text such as "2 GB" as a quantity, in the type of the first candidate's capacity.
 * @param {Demand} demand
 * @param {string} property
 * @param {string} text
 * @returns {Plain | undefined}
 */
function asQuantity(demand, property, text) {
  for (const slot of demand.options.slots) {
    const capacity = propertyOf(slot, property);
    if (capacity === undefined) continue;
    const value = inUnitsOf(capacity, text, siteOf(slot.target));
    return typeof value === 'object' ? { ...value, $originalString: text } : undefined;
  }
  // No candidate has the property, and each is dropped for that.
  return { $number: 0, unit: '', $originalString: text };
}

/** @type {(value: any) => boolean} */
const readsSelf = (value) => value?.$primitive === 'SELF' || (value?.$functionCall?.arguments ?? value?.$list ?? []).some(readsSelf);

/** @type {Map<Value, boolean>} */
const readersOfSelf = new Map();

/**
 * SELF is the relationship, which has no target yet. A path that would need one is read from the node.
 * @param {Value} value
 * @param {Demand} demand
 * @param {() => [string, SourceLocation | undefined]} describe
 * @returns {Plain | undefined} Undefined after a report.
 */
function knownInRelationship(value, { source, shape, position }, describe) {
  const site = siteOf(source);
  if (!entry(readersOfSelf, value, () => readsSelf(value))) return known(value, site, describe);
  /** @type {any} */
  const edge = { properties: { name: shape.name, requirement: position, sourceIndex: source.index, ...shape.relationship } };
  const { value: plain, unknown } = evaluate(value, { ...site, edge });
  return plain ?? known(value, unknown?.reason === 'relationship' ? site : { ...site, edge }, describe);
}

/**
 * @param {Demand} demand
 * @param {Named<Value>} values
 * @returns {Allocation | undefined} Undefined after a report.
 */
function readAllocation(demand, values) {
  const { source, position } = demand;
  const amounts = [];
  for (const property of Object.keys(values).sort()) {
    const describe = () => /** @type {[string, SourceLocation | undefined]} */ ([
      `allocation "${property}" of ${requirementName(source, position)}`,
      placeOf(source.node, position),
    ]);
    const plain = knownInRelationship(values[property], demand, describe);
    if (plain === undefined) return undefined;
    const amount = amountOf(property, typeof plain === 'string' ? asQuantity(demand, property, plain) : plain);
    if (amount === undefined || !(amount.size >= 0)) {
      const [what, location] = describe();
      report({ code: 'invalid-allocation', message: `${what}: ${show(plain)} is not a number or quantity of 0 or more`, location });
      return undefined;
    }
    amounts.push(amount);
  }
  return { amounts, key: JSON.stringify(amounts.map(({ property, size, type }) => [property, size, type])) };
}

/**
 * Evaluates the allocations, drops the candidates that are too small for them, and lowers each
 * slot's maximum to the number of relationships that could fit.
 * @param {Demand[]} demands
 * @returns {Demand[]} Without those whose allocation is faulty.
 */
function applyCapacities(demands) {
  /** @type {Map<Options, Map<string, Options>>} */
  const narrowed = new Map();
  /** @type {Map<Options, Allocation | undefined>} */
  const inUse = new Map();
  const faulty = new Set();
  const sound = demands.filter((demand) => {
    if (demand.shape.allocation !== undefined) {
      const allocation = faulty.has(demand.shape) ? undefined : readAllocation(demand, demand.shape.allocation);
      if (allocation === undefined) {
        faulty.add(demand.shape);
        return false;
      }
      const { options } = demand;
      demand.allocation = allocation;
      demand.options = entry(entry(narrowed, options, () => new Map()), allocation.key, () =>
        ({ slots: options.slots.filter((slot) => shortfall(slot, allocation) === undefined), doubtful: options.doubtful }));
    }
    inUse.set(demand.options, demand.allocation);
    return true;
  });

  /** @type {Map<Slot, Allocation | undefined>} The least that any relationship to the slot takes. */
  const smallest = new Map();
  for (const [{ slots }, allocation] of inUse) {
    for (const slot of slots) {
      const before = smallest.has(slot) ? smallest.get(slot) : allocation;
      if (before?.key !== allocation?.key) slot.uneven = true;
      smallest.set(slot, before?.key === allocation?.key ? before : commonPart(before, allocation));
    }
  }
  for (const [slot, allocation] of smallest) {
    slot.smallest = allocation?.amounts;
    for (const amount of slot.smallest ?? []) {
      const most = timesFitting(slot, amount, 0);
      if (most >= slot.most) continue;
      slot.most = most;
      slot.limitedBy = amount;
    }
  }
  return sound;
}

/**
 * @param {Allocation | undefined} a
 * @param {Allocation | undefined} b
 * @returns {Allocation | undefined} What both take at least.
 */
function commonPart(a, b) {
  if (a === undefined || b === undefined) return undefined;
  const amounts = a.amounts.flatMap((amount) => {
    const other = b.amounts.find(({ property }) => property === amount.property);
    return other === undefined ? [] : [other.size < amount.size ? other : amount];
  });
  return { amounts, key: '' };
}

/**
 * @param {Slot} slot
 * @param {Amount} amount
 * @param {number} used
 * @returns {number}
 */
function timesFitting(slot, { property, size }, used) {
  const capacity = Number(capacityOf(slot, property)?.size);
  if (size === 0) return Infinity;
  const times = Math.max(0, Math.floor((capacity - used) / size));
  return fitsIn(used + (times + 1) * size, capacity) ? times + 1 : times;
}

/**
 * @param {Slot} slot
 * @param {Map<string, number> | undefined} totals What is allocated already.
 * @returns {number} How many more relationships it could take at best.
 */
function roomFor(slot, totals) {
  return Math.min(...(slot.smallest ?? []).map((amount) => timesFitting(slot, amount, totals?.get(amount.property) ?? 0)));
}

/**
 * @param {Demand} demand
 * @param {Slot | undefined} slot
 * @returns {number} The largest part of the slot that it would take.
 */
function shareOf({ allocation }, slot) {
  if (allocation === undefined || slot === undefined) return 0;
  return Math.max(...allocation.amounts.map(({ property, size }) => size / (capacityOf(slot, property)?.size || 1)));
}

module.exports = { ROUNDING, applyCapacities, capacityOf, fitsIn, roomFor, shareOf, shortfall };
