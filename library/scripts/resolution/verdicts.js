// Tests one candidate against a filter.
'use strict';

const { validate } = require('partitura');
const { isSecretName } = require('../base/secrets');
const { isStandIn } = require('../graph/directives');
const { isA } = require('../graph/graph');
const { edgeOf } = require('./edges');
const { CONDITIONS, HAS_COMPARERS, PRESENCE } = require('./filters');
const { NEARNESS } = require('./matching');
const { siteOf } = require('./topology');

/** @import { Clause, Demand, Judgement, Slot, Subject } from './model' */

/**
 * Finds the capability that a filter means by a name or type. Of several of that type, the
 * targeted one comes first.
 * @param {Slot} slot
 * @param {string} nameOrType
 * @returns {string | undefined}
 */
function capabilityMeant(slot, nameOrType) {
  const capabilities = slot.target.node.template.capabilities;
  if (nameOrType === '') return slot.name || undefined;
  if (Object.hasOwn(capabilities, nameOrType)) return nameOrType;
  if (slot.name !== '' && isA(capabilities[slot.name], nameOrType)) return slot.name;
  return Object.keys(capabilities).find((name) => isA(capabilities[name], nameOrType));
}

/**
 * @param {Subject} subject
 * @param {Slot} slot
 * @returns {Value | undefined} The candidate's value for it.
 */
function subjectOf({ capability, property }, slot) {
  const { template } = slot.target.node;
  const name = capability === undefined ? undefined : capabilityMeant(slot, capability);
  if (capability !== undefined && name === undefined) return undefined;
  if (property === PRESENCE) return { $primitive: true };
  const { properties } = name === undefined ? template : template.capabilities[name];
  if (!Object.hasOwn(properties, property)) return undefined;
  if (!HAS_COMPARERS) return properties[property];
  // Only a value that is read by its path has its type, and so its comparer.
  const path = name === undefined ? ['SELF', property] : ['SELF', 'CAPABILITY', name, property];
  return { $functionCall: { name: 'tosca.function.get_property', arguments: path.map((step) => ({ $primitive: step })) } };
}

/**
 * @param {Clause} clause
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {Site} Where the clause's validators are evaluated.
 */
function filterSite(clause, demand, slot) {
  const site = siteOf(demand.source);
  if (clause.property === CONDITIONS) site.edge = edgeOf(demand, slot);
  return site;
}

/**
 * @param {Clause} clause
 * @param {Value[]} validators The clause's, perhaps bound.
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {Verdict}
 */
function verdictOf(clause, validators, demand, slot) {
  const site = filterSite(clause, demand, slot);
  if (clause.property === CONDITIONS) return validate(validators, site, undefined);
  const subject = subjectOf(clause, slot);
  if (subject === undefined) return { needs: 'a value' };
  return validate(validators, site, subject, siteOf(slot.target));
}

/**
 * Applies the whole filter, with no index and no memory.
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {Judgement}
 */
function judge(demand, slot) {
  const clauses = demand.shape.clauses ?? [];
  /** @type {Unknown | undefined} */
  let waitsFor;
  const reasons = [];
  for (const clause of clauses) {
    const verdict = verdictOf(clause, clause.validators, demand, slot);
    if (verdict.unknown !== undefined) {
      if (waitsFor === undefined || waitsFor.reason === 'relationship') waitsFor = verdict.unknown;
    } else if ((verdict.needs ?? verdict.problem) !== undefined && !isExcused(clause, verdict, demand, slot)) {
      reasons.push(describe(clause, verdict, slot));
    }
  }
  if (reasons.length === 0) return { unknown: waitsFor };
  return { miss: { reason: reasons.join('; '), nearness: NEARNESS.filter + 1 - reasons.length / clauses.length } };
}

/**
 * A stand-in says only some of what the outside node is, so one that is named is not blamed for the rest.
 * @param {Clause} clause
 * @param {Verdict} verdict
 * @param {Demand} demand
 * @param {Slot} slot
 * @returns {boolean}
 */
function isExcused(clause, verdict, demand, slot) {
  if (demand.pin === undefined || !isStandIn(slot.target.node.template)) return false;
  return clause.property === CONDITIONS ? verdict.problem !== undefined : subjectOf(clause, slot) === undefined;
}

/**
 * @param {Clause} clause
 * @param {Verdict} verdict
 * @param {Slot} slot
 * @returns {string}
 */
function describe(clause, { needs, actual, problem }, slot) {
  const { capability, property } = clause;
  if (property === CONDITIONS && problem !== undefined) return `the filter fails: ${problem.message}`;
  if (property === CONDITIONS) return `the filter needs ${needs}${actual ? `, but it is ${actual}` : ''}`;
  const meant = capability === undefined ? undefined : capabilityMeant(slot, capability);
  if (capability !== undefined && meant === undefined) return `it has no capability ${capability}`;
  const path = meant === undefined ? property : `${meant}.${property}`;
  if (problem !== undefined) return `${path} cannot be tested: ${problem.message}`;
  if (subjectOf(clause, slot) === undefined) return `${path} is not set`;
  // What a secret is compared with gives it away too.
  return isSecretName(property) ? `${path} does not pass the filter` : `${path} is ${actual}, needs ${needs}`;
}

module.exports = { subjectOf, filterSite, verdictOf, judge };
