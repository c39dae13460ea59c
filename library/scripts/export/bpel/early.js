// A join that needs only some of its links. BPEL decides a join when all are known, so
// each link sets a flag, and a loop waits until enough are set or all links are known.
'use strict';

const { assign, withSources, withTargets } = require('./activities');
const { element, finished, textElement } = require('./elements');

/**
 * @param {string} condition
 * @param {string} [pause] A duration.
 * @returns {import('./elements').Element}
 */
function waitWhile(condition, pause = 'PT1S') {
  return element('while', ' suppressJoinFailure="yes"', [textElement('condition', condition), element('wait', '', [textElement('for', `'${pause}'`)])]);
}

/**
 * @param {number} position
 * @param {InstanceType<typeof import('./wiring').Wiring>} wiring
 * @param {string} afterJoin The join of the step's `after` alone, if that has no `atLeast`.
 * @returns {number} The one link that takes the place of the step's.
 */
function joinEarly(position, wiring, afterJoin) {
  const { plan, regions, variables } = wiring.context;
  const { atLeast } = plan.steps[position];
  const { activities } = regions.around[position];
  /** @type {number[]} */
  const noted = [];
  /** @type {(targets: number[], join?: string) => string} */
  const flagOf = (targets, join) => {
    const link = regions.link(position, position);
    const flag = variables.flag(`passed${link}`);
    activities.push(finished(withSources(withTargets(assign(flag, 'true()'), targets, join), [link])));
    noted.push(link);
    return `$${flag}`;
  };
  const after = wiring.afterOf(position);
  const ways = wiring.rareLinksOf(position).afterFailure.map((link) => flagOf([link]));
  if (after.length > 0) {
    ways.push(atLeast === undefined ? flagOf(after, afterJoin) : `${after.map((link) => `number(${flagOf([link])})`).join(' + ')} >= ${atLeast}`);
  }
  const decision = regions.link(position, position);
  const known = variables.flag(`known${decision}`);
  const holds = ways.join(' or ');
  activities.push(finished(withTargets(assign(known, 'true()'), noted, 'true()')), finished(withSources(waitWhile(`not($${known} or ${holds})`), [decision], holds)));
  return decision;
}

module.exports = { joinEarly, waitWhile };
