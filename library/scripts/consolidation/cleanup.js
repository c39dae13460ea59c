// Takes out the steps that only pass order on, and the links that longer paths imply. Nothing that
// a run can show changes: not the traces, the outcomes or the data.
'use strict';

const { isWork, renameSources } = require('./steps');

/** How many steps are searched for a path that implies a link. */
const LOOK_BACK = 24;

/**
 * @param {Step} step
 * @returns {boolean} Whether it runs just if all its links in `after` are true.
 */
function joinsAll(step) {
  return step.join === undefined && step.atLeast === undefined && step.afterFailure === undefined && step.joinFailure === undefined;
}

/** @param {Step} step */
function onlySynchronizes(step) {
  if (step.state !== undefined || isWork(step) || step.copy !== undefined || step.raise !== undefined) return false;
  return [step.race, step.filter, step.filteredWith, step.atLeast, step.afterFailure, step.joinFailure].every((key) => key === undefined);
}

class Cleanup {
  /** @param {Plan} plan Its steps are in order, and stay so. */
  constructor(plan) {
    this.plan = plan;
    /** @type {Map<string, Step>} */
    this.steps = new Map();
    /**
     * For each step that may go, the steps that have it in `after` or `wait`. A sweep only adds
     * users to steps that it has passed.
     * @type {Map<string, Set<Step>>}
     */
    this.users = new Map();
    for (const step of plan.steps) {
      this.steps.set(step.id, step);
      if (onlySynchronizes(step)) this.users.set(step.id, new Set());
      for (const id of step.wait === undefined ? step.after : step.after.concat(step.wait)) this.users.get(id)?.add(step);
      if (step.afterFailure !== undefined || step.filteredWith !== undefined) this.keep((step.afterFailure ?? []).concat(step.filteredWith ?? []));
    }
    for (const scope of plan.scopes ?? []) this.keep([scope.start, scope.end]);
    this.chains = chainedSpheres(plan);
  }

  /** @param {(string | undefined)[]} ids */
  keep(ids) {
    for (const id of ids) if (id !== undefined) this.users.delete(id);
  }

  /** @param {string} id */
  step(id) {
    return /** @type {Step} */ (this.steps.get(id));
  }

  /** @returns {boolean} Whether anything changed. */
  sweep() {
    let changed = false;
    this.plan.steps = this.plan.steps.filter((step) => {
      if (step.after.length > 1 && this.dropImplied(step)) changed = true;
      const users = this.users.get(step.id);
      const goes = users !== undefined && this.bypass(step, Array.from(users));
      if (goes) changed = true;
      else if (step.wait !== undefined && step.wait.length > 1) step.wait = Array.from(new Set(step.wait));
      return !goes;
    });
    return changed;
  }

  /**
   * @param {Step} step
   * @param {Step[]} users
   * @returns {boolean} Whether its users now do without it.
   */
  bypass(step, users) {
    if (users.length === 0) {
      return step.wait === undefined && step.when === undefined && step.after.every((id) => this.step(id).scope === step.scope);
    }
    return (users.length === 1 && this.handOver(step, users[0])) || this.passThrough(step, users) || this.spread(step, users);
  }

  /**
   * Gives all its links to the one step that follows it alone.
   * @param {Step} step
   * @param {Step} user
   */
  handOver(step, user) {
    const followsAlone = user.after.length === 1 && user.after[0] === step.id && !user.wait?.includes(step.id);
    if (!followsAlone || user.scope !== step.scope || !joinsAll(user) || user.when !== undefined || user.race !== undefined) return false;
    user.after = step.after;
    if (step.join !== undefined) user.join = step.join;
    if (step.when !== undefined) user.when = step.when;
    if (step.wait === undefined) return true;
    // The list is taken over, as copying it down a long row of receives would take quadratic time.
    for (const id of user.wait ?? []) step.wait.push(id);
    user.wait = step.wait;
    return true;
  }

  /**
   * Lets the users of a step with one incoming link follow that link's source.
   * @param {Step} step
   * @param {Step[]} users
   */
  passThrough(step, users) {
    if (step.after.length !== 1 || step.join !== undefined || step.wait !== undefined) return false;
    const source = this.step(step.after[0]);
    // A fault that comes while the source is at work skips this step, though the source succeeds.
    const mayLeaveScope = source.scope === step.scope && (!isWork(source) || this.chains.has(step.scope));
    const canFollow = (/** @type {Step} */ user) => {
      if ((user.scope !== step.scope && !mayLeaveScope) || user.when?.[step.id] !== undefined) return false;
      if (step.when !== undefined && user.wait?.includes(step.id)) return false;
      return !(user.after.includes(step.id) && user.after.includes(source.id));
    };
    if (!users.every(canFollow)) return false;
    const rename = (/** @type {string} */ id) => (id === step.id ? source.id : id);
    for (const user of users) {
      if (step.when !== undefined) user.when = { ...user.when, ...step.when };
      if (user.join === undefined && user.when === undefined) replace(user.after, step.id, source.id);
      else renameSources(user, rename);
      if (user.wait !== undefined) replace(user.wait, step.id, source.id);
    }
    return true;
  }

  /**
   * Merges a plain join into the plain joins after it, where that makes no more links.
   * @param {Step} step
   * @param {Step[]} users
   */
  spread(step, users) {
    if (step.join !== undefined || step.when !== undefined || step.wait !== undefined || (step.after.length > 1 && users.length > 1)) return false;
    const canMerge = (/** @type {Step} */ user) => user.scope === step.scope && joinsAll(user) && user.when === undefined && !user.wait?.includes(step.id);
    if (!users.every(canMerge)) return false;
    for (const user of users) {
      user.after = Array.from(new Set(user.after.toSpliced(user.after.indexOf(step.id), 1, ...step.after)));
    }
    return true;
  }

  /**
   * Drops the links whose sources must have succeeded for another link to be true.
   * @param {Step} step
   * @returns {boolean} Whether there were any.
   */
  dropImplied(step) {
    if (!joinsAll(step) || step.when !== undefined) return false;
    /** @type {Set<string>} */
    const implied = new Set();
    const agenda = step.after.slice(-LOOK_BACK);
    for (let i = 0; i < agenda.length && i < LOOK_BACK; i++) {
      const earlier = this.step(agenda[i]);
      // Anything else can be skipped before its own sources have ended.
      if (earlier.scope !== step.scope || earlier.race !== undefined || !joinsAll(earlier)) continue;
      for (const id of earlier.after.slice(-LOOK_BACK)) {
        if (!implied.has(id)) agenda.push(id);
        implied.add(id);
      }
    }
    const count = step.after.length;
    step.after = step.after.filter((id) => !implied.has(id));
    return step.after.length < count;
  }
}

/**
 * @param {string[]} ids Stay free of repeats.
 * @param {string} old
 * @param {string} replacement
 */
function replace(ids, old, replacement) {
  const at = ids.indexOf(old);
  if (at < 0) return;
  if (ids.includes(replacement)) ids.splice(at, 1);
  else ids[at] = replacement;
}

/**
 * @param {Plan} plan
 * @returns {Set<string | undefined>} The spheres in which nothing can fail while something else is at work.
 */
function chainedSpheres(plan) {
  const scopes = plan.scopes ?? [];
  /** @type {Set<string | undefined>} */
  const chains = new Set(scopes.filter((scope) => scope.parent === undefined && scope.handles === undefined).map((scope) => scope.id));
  for (const scope of scopes) chains.delete(scope.parent);
  /** @type {Map<string | undefined, Set<string>>} The steps that follow each sphere's latest work, with that work. */
  const behind = new Map();
  for (const step of plan.steps) {
    if (!chains.has(step.scope)) continue;
    const known = behind.get(step.scope);
    const awaitsAll = step.atLeast === undefined && step.race === undefined && step.afterFailure === undefined;
    const follows = known === undefined || (awaitsAll && step.after.some((id) => known.has(id)));
    if (!mayFail(step)) {
      if (follows) known?.add(step.id);
    } else if (follows) {
      behind.set(step.scope, new Set([step.id]));
    } else {
      chains.delete(step.scope);
    }
  }
  return chains;
}

/** @param {Step} step */
function mayFail(step) {
  if (isWork(step) || step.raise !== undefined || step.filter !== undefined || step.when !== undefined) return true;
  return step.copy?.some((copy) => copy.from === undefined) === true;
}

/** @param {Plan} plan Its steps are in order. */
function cleanUp(plan) {
  for (let changed = true; changed; ) changed = new Cleanup(plan).sweep();
}

module.exports = { cleanUp, joinsAll };
