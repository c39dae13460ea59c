// -a explain=NODE: tells, as text, why a node got the targets that it has.
'use strict';

const { output, report } = require('partitura');
const { suggestion } = require('../base/problems');
const { counted } = require('../base/text');
const { holdersOf, maximumOf } = require('./contention');
const { inSourceOrder } = require('./edges');
const { NEARNESS } = require('./matching');
const { assess } = require('./misses');
const { instanceName } = require('./wording');

/** @import { Assessment } from './misses' */
/** @import { Demand, Instance, Slot, Topology } from './model' */

const CANDIDATES_SHOWN = 20;
const HOLDERS_SHOWN = 3;

/**
 * @param {Topology} topology Resolved.
 * @param {string} name
 */
function account(topology, name) {
  const node = topology.named(name);
  if (node === undefined) {
    const hint = suggestion(name, topology.allNodes().map((each) => each.name));
    report({ code: 'invalid-argument', message: `argument "explain": there is no node "${name}"`, hint });
    return;
  }
  const holders = holdersOf(topology.demands);
  const lines = node.instances.flatMap((instance) => accountOfInstance(topology, instance, holders));
  if (node.instances.length === 0) lines.push(`node "${name}" has a count of 0`);
  output(`${lines.join('\n')}\n`);
}

/**
 * @param {Topology} topology
 * @param {Instance} instance
 * @param {Map<Slot, Demand[]>} holders
 * @returns {string[]}
 */
function accountOfInstance(topology, instance, holders) {
  const { requirements } = instance.node.template;
  const demands = instance.groups.flatMap((group) => group.demands);
  const lines = [`node "${instanceName(instance)}"${requirements.length === 0 ? ' has no requirements' : ''}`];
  requirements.forEach((requirement, position) => {
    const own = demands.filter((demand) => demand.position === position);
    if (own.length === 0) lines.push(`  requirement "${requirement.name}": no target, as ${whyOpen(instance, requirement)}`);
    for (const demand of own) lines.push(...accountOfDemand(topology, demand, holders));
  });
  return lines;
}

/**
 * @param {Instance} instance
 * @param {Requirement} requirement
 * @returns {string}
 */
function whyOpen({ node }, { name, nodeTemplateName, directives, implicit, optional, count, exposed }) {
  if (nodeTemplateName) return optional && count === undefined ? `node "${nodeTemplateName}" does not fit` : 'its count is 0';
  if (exposed || node.exposed?.requirements.has(name)) return 'the substitution mapping leaves it to the outside';
  if (directives.includes('external')) return 'its directive leaves it to the outside';
  return implicit ? 'the node represents one outside the topology' : 'its count is 0';
}

/**
 * @param {Topology} topology
 * @param {Demand} demand
 * @param {Map<Slot, Demand[]>} holders
 * @returns {string[]}
 */
function accountOfDemand(topology, demand, holders) {
  const { chosen, count, shape } = demand;
  const targets = chosen.toSorted(inSourceOrder).map((slot) => instanceName(slot.target)).join(', ') || 'no target';
  const lack = chosen.length < count ? ` (${counted(count, 'target')} wanted, but not required)` : '';
  const lines = [`  requirement "${shape.name}": ${targets}${lack}`];

  const all = assess(topology, demand);
  const near = all.filter(({ miss }) => miss === undefined || miss.nearness > NEARNESS.capability);
  const picked = new Set(chosen);
  const lastPicked = near.findLastIndex(({ slots }) => slots.some((slot) => picked.has(slot)));
  let others = 0;
  near.forEach((assessment, at) => {
    const slot = assessment.slots.find((each) => picked.has(each));
    if (slot !== undefined) lines.push(`    ${assessment.name}: ${whyChosen(demand, slot)}`);
    else if (others++ < CANDIDATES_SHOWN) lines.push(`    ${assessment.name}: ${whyNot(demand, assessment, at > lastPicked && lack === '', holders)}`);
  });
  if (others > CANDIDATES_SHOWN) lines.push(`    and ${counted(others - CANDIDATES_SHOWN, 'more candidate')}`);
  if (all.length > near.length) lines.push(`    ${counted(all.length - near.length, 'node')} without the capability`);
  return lines;
}

/**
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {string}
 */
function whyChosen({ pin }, { name, sought }) {
  const capability = name === '' ? '' : `, for its capability "${name}"`;
  if (pin !== undefined) return `named${capability}`;
  return `chosen${capability}${sought > 0 ? `, which wants at least ${counted(sought, 'relationship')}` : ''}`;
}

/**
 * @param {Demand} demand
 * @param {Assessment} assessment
 * @param {boolean} isLater Than all that were chosen.
 * @param {Map<Slot, Demand[]>} holders
 * @returns {string}
 */
function whyNot(demand, { miss, slots }, isLater, holders) {
  if (miss !== undefined) return `dropped: ${miss.reason}`;
  if (isLater) return 'fits, but comes later in the source';
  const { target } = slots[0];
  if (demand.group.demands.some(({ chosen }) => chosen.some((slot) => slot.target === target))) {
    return `fits, but is the target of another requirement "${demand.group.name}"`;
  }
  const crowded = slots.map((slot) => crowding(demand, slot, holders.get(slot) ?? []));
  return crowded.includes(undefined) ? 'fits, but another choice meets a minimum, or the filter of another requirement' : `fits, but ${crowded[0]}`;
}

/**
 * @param {Demand} demand
 * @param {Slot} slot
 * @param {Demand[]} holders
 * @returns {string | undefined} Why the slot has no room for the demand.
 */
function crowding({ allocation }, slot, holders) {
  const names = holders.slice(0, HOLDERS_SHOWN).map((holder) => instanceName(holder.source));
  if (holders.length > HOLDERS_SHOWN) names.push(`${holders.length - HOLDERS_SHOWN} more`);
  const users = names.length > 0 ? `, and serves ${names.join(', ')}` : '';
  if (holders.length >= slot.most) return `its capability "${slot.name}" ${maximumOf(slot)}${users}`;

  const { capacityOf, fitsIn } = require('./capacity');
  for (const { property, size, text } of allocation?.amounts ?? []) {
    const used = holders.flatMap((holder) => holder.allocation?.amounts ?? []).filter((amount) => amount.property === property);
    if (!fitsIn(used.reduce((sum, amount) => sum + amount.size, size), capacityOf(slot, property)?.size ?? 0)) {
      return `${slot.name}.${property} has no room left for ${text}${users}`;
    }
  }
  return undefined;
}

module.exports = { account };
