// Small BPEL activities, and the links between them.
'use strict';

const { element } = require('../xml');

/**
 * @typedef {import('../xml').Element} Element
 * @typedef {{name: string, condition?: string}} Source
 */

/**
 * Gives an activity its links, which must come before all else in it.
 * @param {Element} activity One with no links yet.
 * @param {{targets?: string[], join?: string, sources?: Source[]}} links
 * @returns {Element}
 */
function linked(activity, { targets = [], join, sources = [] }) {
  const condition = join === undefined || (targets.length === 1 && join === `$${targets[0]}`) ? undefined : element('joinCondition', {}, join);
  const incoming = [condition, ...targets.map((linkName) => element('target', { linkName }))];
  const outgoing = sources.map(({ name, condition: text }) => element('source', { linkName: name }, text === undefined ? [] : [element('transitionCondition', {}, text)]));
  activity.content = [
    targets.length === 0 ? undefined : element('targets', {}, incoming),
    sources.length === 0 ? undefined : element('sources', {}, outgoing),
    .../** @type {Element[]} */ (activity.content),
  ];
  return activity;
}

/**
 * @param {string[]} targets
 * @returns {string} XPath: all of these links are true.
 */
function allOf(targets) {
  return targets.map((name) => `$${name}`).join(' and ') || 'true()';
}

/**
 * @param {(Element | undefined)[]} activities
 * @returns {Element} One that has no links yet.
 */
function sequence(activities) {
  const present = activities.flatMap((activity) => activity ?? []);
  if (present.length === 0) return element('empty');
  const [first] = present;
  const isBare = !(/** @type {Element[]} */ (first.content).some((child) => child?.name === 'targets' || child?.name === 'sources'));
  return present.length === 1 && isBare ? first : element('sequence', {}, present);
}

/** @type {(variable: string, expression: string, part?: string) => Element} */
function assign(variable, expression, part) {
  return element('assign', {}, [element('copy', {}, [element('from', {}, expression), element('to', { variable, part })])]);
}

/** @type {(operation: string, outputVariable?: string) => Element} */
function invoke(operation, outputVariable) {
  return element('invoke', { partnerLink: 'orchestrator', operation, inputVariable: 'request', outputVariable });
}

/** @type {(condition: string, then: Element, otherwise?: Element) => Element} */
function choice(condition, then, otherwise) {
  return element('if', {}, [element('condition', {}, condition), then, otherwise && element('else', {}, [otherwise])]);
}

/** @type {(activity: Element, handler: Element) => Element} */
function catching(activity, handler) {
  return element('scope', {}, [element('faultHandlers', {}, [element('catchAll', {}, [handler])]), activity]);
}

/** @returns {Element} */
function noteFault() {
  return assign('outcome', 'true()', 'faulted');
}

module.exports = { linked, allOf, sequence, assign, invoke, choice, catching, noteFault };
