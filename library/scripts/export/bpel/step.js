// The BPEL activity of one step.
'use strict';

const { isForgivable, isWork } = require('../steps');
const { element } = require('../xml');
const { allOf, assign, catching, choice, invoke, linked, noteFault, sequence } = require('./activities');

/**
 * @typedef {import('../xml').Element} Element
 * @typedef {import('./wiring').Wired} Wired
 * @typedef {import('./wiring').Context} Context
 */

/**
 * @param {Join} join
 * @param {Map<string, string>} links
 * @returns {string}
 */
function xpathOf(join, links) {
  if (typeof join !== 'object') return typeof join === 'string' ? `$${links.get(join)}` : `${join}()`;
  if (join.not !== undefined) return `not(${xpathOf(join.not, links)})`;
  const parts = (join.or ?? join.and ?? []).map((part) => xpathOf(part, links));
  return parts.length === 0 ? `${join.or === undefined}()` : `(${parts.join(join.or === undefined ? ' and ' : ' or ')})`;
}

/**
 * BPEL's own default is an `or`, so every join is written out.
 * @param {Wired} wired
 * @returns {string}
 */
function joinOf({ step, after, afterFailure }) {
  const names = Array.from(after.values());
  let join = allOf(names);
  if (step.atLeast !== undefined) join = `${names.map((name) => `number($${name})`).join(' + ') || 0} >= ${step.atLeast}`;
  else if (step.join !== undefined) join = xpathOf(step.join, after);
  if (afterFailure.length === 0) return join;
  return [...(names.length === 0 ? [] : [`(${join})`]), ...afterFailure.map((name) => `$${name}`)].join(' or ');
}

/**
 * @param {Wired} wired
 * @param {Context} context
 * @returns {Element}
 */
function actionOf({ step, place, onFailure }, { service }) {
  if (step.raise === '*') {
    const handler = place.region.handler;
    const isInside = handler !== undefined && !handler.isEntered;
    return isInside ? element('rethrow') : element('throw', { faultName: service.faultOf(handler?.scope?.fault ?? 'failure') });
  }
  if (step.raise !== undefined) return element('throw', { faultName: service.faultOf(step.raise) });
  if (!isWork(step)) return element('empty');
  const call = invoke(service.nameOf(step.id));
  return place.region.carryOn && isForgivable(step) && onFailure.length === 0 ? catching(call, noteFault()) : call;
}

/**
 * @param {Wired} wired
 * @param {Context} context
 * @returns {Element} The action, behind the step's filter.
 */
function filteredAction(wired, context) {
  const { filter = [], filteredWith = [] } = wired.step;
  const action = actionOf(wired, context);
  if (filter.length === 0 && filteredWith.length === 0) return action;
  const { service, variables } = context;
  /** @param {string} id */
  const flagOf = (id) => variables.flag(`${service.nameOf(id)}-filtered`);
  const filterOut = () => assign(flagOf(wired.step.id), 'true()');
  let body = action;
  if (filter.length > 0) {
    const test = service.testOf(wired.step);
    body = sequence([invoke(test, variables.verdict(test)), choice(`$${test}.holds`, action, filterOut())]);
  }
  return filteredWith.length === 0 ? body : choice(filteredWith.map((id) => `$${flagOf(id)}`).join(' or '), filterOut(), body);
}

/**
 * A link of BPEL turns false where a `wait` stays undecided. So this activity runs, and holds
 * its step back, if a sender has not succeeded. It is skipped with the step, and then waits for nothing.
 * @param {string[]} targets
 * @param {string} [winner] The variable of the step's race, whose end also ends the wait.
 * @returns {Element | undefined}
 */
function starvation(targets, winner) {
  if (targets.length === 0) return undefined;
  const pause = element('wait', {}, [element('for', {}, winner === undefined ? "'P1D'" : "'PT1S'")]);
  const condition = element('condition', {}, winner === undefined ? 'true()' : `$${winner} = 0`);
  return linked(element('while', { suppressJoinFailure: 'yes' }, [condition, pause]), { targets, join: `not(${allOf(targets)})` });
}

/**
 * @param {Wired} wired
 * @param {Context} context
 * @returns {Element}
 */
function activityOf(wired, context) {
  const { step, place, onFailure, ends } = wired;
  const winner = step.race === undefined ? undefined : context.variables.winner(step.race);
  const hasWon = winner && `$${winner} = ${place.number + 1}`;
  let body = filteredAction(wired, context);
  if (winner !== undefined && hasWon !== undefined) {
    const claim = element('scope', { isolated: 'yes' }, [choice(`$${winner} = 0`, assign(winner, String(place.number + 1)))]);
    body = sequence([claim, choice(hasWon, body)]);
  }
  let activity = linked(sequence([starvation(wired.wait, winner), body]), {
    targets: [...wired.after.values(), ...wired.afterFailure, ...wired.ordering],
    join: joinOf(wired),
    sources: wired.onSuccess.map((name) => ({ name, condition: hasWon })),
  });
  activity.attributes = { name: context.service.nameOf(step.id), ...activity.attributes, suppressJoinFailure: step.joinFailure ? 'no' : undefined };
  if (onFailure.length > 0) activity = catching(activity, linked(noteFault(), { sources: onFailure.map((name) => ({ name })) }));
  if (ends.length === 0) return activity;
  return linked(element('sequence', {}, [activity]), { targets: ends.flat(), join: allOf(ends.map((links) => links[0])) });
}

module.exports = { activityOf };
