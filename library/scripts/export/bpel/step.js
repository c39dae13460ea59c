// The BPEL activity of one step.
'use strict';

const { isForgivable, isWork } = require('../steps');
const { allOf, assign, catching, choice, invoke, noteFault, sequence, withSources, withTargets } = require('./activities');
const { joinEarly, waitWhile } = require('./early');
const { element } = require('./elements');

/**
 * @typedef {import('./elements').Element} Element
 * @typedef {InstanceType<typeof import('./wiring').Wiring>} Wiring
 */

/**
 * @param {Join} join
 * @param {Map<string, number>} links
 * @returns {string}
 */
function xpathOf(join, links) {
  if (typeof join !== 'object') return typeof join === 'string' ? `$link${links.get(join)}` : `${join}()`;
  if (join.not !== undefined) return `not(${xpathOf(join.not, links)})`;
  const parts = (join.or ?? join.and ?? []).map((part) => xpathOf(part, links));
  return parts.length === 0 ? `${join.or === undefined}()` : `(${parts.join(join.or === undefined ? ' and ' : ' or ')})`;
}

/**
 * BPEL's own default is an `or`, so every join is written out.
 * @param {Step} step
 * @param {number[]} after
 * @param {import('./wiring').RareLinks} rare
 * @returns {string}
 */
function joinOf(step, after, { afterByID, afterFailure }) {
  let join = allOf(after);
  if (step.atLeast !== undefined) join = `${after.map((link) => `number($link${link})`).join(' + ') || 0} >= ${step.atLeast}`;
  else if (step.join !== undefined) join = xpathOf(step.join, afterByID);
  if (afterFailure.length === 0) return join;
  return [...(after.length === 0 ? [] : [`(${join})`]), ...afterFailure.map((link) => `$link${link}`)].join(' or ');
}

/**
 * @param {Step} step
 * @param {number} position
 * @param {Wiring} wiring
 * @returns {Element}
 */
function actionOf(step, position, wiring) {
  const { names, regions } = wiring.context;
  const region = regions.around[position];
  if (step.raise === '*') {
    const isInside = region.handler !== undefined && !region.handler.isEntered;
    return isInside ? element('rethrow') : element('throw', names.faultOf(region.handler?.scope?.fault ?? 'failure'));
  }
  if (step.raise !== undefined) return element('throw', names.faultOf(step.raise));
  if (!isWork(step)) return element('empty');
  const call = invoke(names.steps[position]);
  return region.carryOn && isForgivable(step) && wiring.rareLinksOf(position).onFailure.length === 0 ? catching(call, noteFault()) : call;
}

/**
 * @param {Element} action
 * @param {Step} step
 * @param {number} position
 * @param {import('./wiring').Context} context
 * @returns {Element} The action, behind the step's filter.
 */
function filtered(action, { id, filter, filteredWith }, position, { names, variables }) {
  /** @param {string} step */
  const flagOf = (step) => variables.flag(`${names.stepOf(step)}-filtered`);
  const filterOut = () => assign(flagOf(id), 'true()');
  let body = action;
  if (filter?.length) {
    const test = names.testOf(position);
    body = sequence([invoke(test, variables.verdict(test)), choice(`$${test}.holds`, action, filterOut())]);
  }
  return filteredWith?.length ? choice(filteredWith.map((other) => `$${flagOf(other)}`).join(' or '), filterOut(), body) : body;
}

/**
 * @param {number[]} targets The links of a step's `wait`.
 * @param {string} flag
 * @returns {Element} It runs if a sender has not succeeded, and notes that the step is blocked.
 */
function blocking(targets, flag) {
  return withTargets(element('sequence', ' suppressJoinFailure="yes"', [assign(flag, 'true()'), noteFault()]), targets, `not(${allOf(targets)})`);
}

/**
 * A link of BPEL turns false where a `wait` stays undecided. So this activity runs, and holds
 * its step back, if a sender has not succeeded. It is skipped with the step, and then waits for nothing.
 * @param {number[]} targets
 * @param {string} [winner] The variable of the step's race, whose end also ends the wait.
 * @returns {Element | undefined}
 */
function starvation(targets, winner) {
  if (targets.length === 0) return undefined;
  return withTargets(winner === undefined ? waitWhile('true()', 'P1D') : waitWhile(`$${winner} = 0`), targets, `not(${allOf(targets)})`);
}

/**
 * @param {Element} action
 * @param {Step} step
 * @param {number} position
 * @param {Wiring} wiring
 * @returns {Element} The action behind its waits, race and filter, with its links.
 */
function controlled(action, step, position, wiring) {
  const rare = wiring.rareLinksOf(position);
  const winner = step.race === undefined ? undefined : wiring.context.variables.winner(step.race);
  const hasWon = winner && `$${winner} = ${position + 1}`;
  let body = filtered(action, step, position, wiring.context);
  if (winner !== undefined && hasWon !== undefined) {
    const claim = element('scope', ' isolated="yes"', [choice(`$${winner} = 0`, assign(winner, String(position + 1)))]);
    body = sequence([claim, choice(hasWon, body)]);
  }
  const blocked = rare.wait.length > 0 && wiring.context.skipsBlocked ? wiring.context.variables.flag(`${wiring.context.names.steps[position]}-blocked`) : undefined;
  const isFree = blocked && `not($${blocked})`;
  const activity = sequence(blocked && isFree ? [blocking(rare.wait, blocked), choice(isFree, body)] : [starvation(rare.wait, winner), body]);
  if (step.joinFailure) activity.attributes += ' suppressJoinFailure="no"';
  const after = wiring.afterOf(position);
  if (wiring.context.early.has(step)) withTargets(activity, [joinEarly(position, wiring, joinOf(step, after, { ...rare, afterFailure: [] }))]);
  else withTargets(activity, after.concat(rare.afterFailure, rare.ordering), joinOf(step, after, rare));
  return withSources(activity, wiring.onSuccessOf(position), isFree ?? hasWon);
}

/**
 * @param {number} position
 * @param {Wiring} wiring
 * @returns {Element}
 */
function activityOf(position, wiring) {
  const { plan, names } = wiring.context;
  const step = plan.steps[position];
  let activity = actionOf(step, position, wiring);
  if (plan.isControlled[position]) {
    activity = controlled(activity, step, position, wiring);
  } else {
    const after = wiring.afterOf(position);
    withSources(withTargets(activity, after, after.length > 1 ? allOf(after) : undefined), wiring.onSuccessOf(position));
  }
  activity.attributes = ` name="${names.steps[position]}"${activity.attributes}`;
  const { onFailure, ends } = wiring.rareLinksOf(position);
  if (onFailure.length > 0) activity = catching(activity, withSources(noteFault(), onFailure));
  if (ends.length === 0) return activity;
  return withTargets(element('sequence', '', [activity]), ends.flat(), allOf(ends.map((links) => links[0])));
}

module.exports = { activityOf };
