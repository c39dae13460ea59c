// Small BPEL activities, and the links between them. A link is a number, and its name is `link` and that.
'use strict';

const { escapeText } = require('../xml');
const { element, textElement } = require('./elements');

/** @typedef {import('./elements').Element} Element */

/**
 * Gives an activity the links that lead to it.
 * @param {Element} activity One with no links yet.
 * @param {readonly number[]} targets
 * @param {string} [join]
 * @returns {Element}
 */
function withTargets(activity, targets, join) {
  const count = targets.length;
  if (count === 0) return activity;
  const isImplied = join === undefined || (count === 1 && join === `$link${targets[0]}`);
  let lines = isImplied ? '' : `\n    <joinCondition>${escapeText(join)}</joinCondition>`;
  for (let at = 0; at < count; at++) lines += `\n    <target linkName="link${targets[at]}"/>`;
  activity.links = `\n  <targets>${lines}\n  </targets>`;
  return activity;
}

/**
 * Gives an activity the links that leave it.
 * @param {Element} activity One that has its targets, if any.
 * @param {readonly number[]} sources
 * @param {string} [condition]
 * @returns {Element}
 */
function withSources(activity, sources, condition) {
  const count = sources.length;
  if (count === 0) return activity;
  const rest = condition === undefined ? '/>' : `>\n      <transitionCondition>${escapeText(condition)}</transitionCondition>\n    </source>`;
  let lines = '';
  for (let at = 0; at < count; at++) lines += `\n    <source linkName="link${sources[at]}"${rest}`;
  activity.links = `${activity.links}\n  <sources>${lines}\n  </sources>`;
  return activity;
}

/**
 * @param {readonly number[]} links
 * @returns {string} XPath: all of them are true.
 */
function allOf(links) {
  return links.length === 0 ? 'true()' : `$link${links.join(' and $link')}`;
}

/**
 * @param {(Element | undefined)[]} activities
 * @returns {Element} One that has no links yet.
 */
function sequence(activities) {
  const present = activities.filter((activity) => activity !== undefined);
  if (present.length === 0) return element('empty');
  return present.length === 1 && present[0].links === '' ? present[0] : element('sequence', '', present);
}

/** @type {(variable: string, expression: string, part?: string) => Element} */
function assign(variable, expression, part) {
  const to = element('to', ` variable="${variable}"${part === undefined ? '' : ` part="${part}"`}`);
  return element('assign', '', [element('copy', '', [textElement('from', expression), to])]);
}

/** @type {(operation: string, outputVariable?: string) => Element} */
function invoke(operation, outputVariable) {
  const output = outputVariable === undefined ? '' : ` outputVariable="${outputVariable}"`;
  return element('invoke', ` partnerLink="orchestrator" operation="${operation}" inputVariable="request"${output}`);
}

/** @type {(condition: string, then: Element, otherwise?: Element) => Element} */
function choice(condition, then, otherwise) {
  return element('if', '', [textElement('condition', condition), then, otherwise && element('else', '', [otherwise])]);
}

/** @type {(activity: Element, handler: Element) => Element} */
function catching(activity, handler) {
  return element('scope', '', [element('faultHandlers', '', [element('catchAll', '', [handler])]), activity]);
}

const FAULT_NOTE = assign('outcome', 'true()', 'faulted');

/** @returns {Element} */
function noteFault() {
  return { ...FAULT_NOTE };
}

module.exports = { withTargets, withSources, allOf, sequence, assign, invoke, choice, catching, noteFault };
