// The one exception to distinct targets. Relationships of different types are not the same one twice,
// so where too few nodes fit they may share a target, as templates in use expect.
'use strict';

const { mayTake } = require('./candidates');
const { REQUIRED } = require('./ranks');

/** @import { Group } from './model' */

/** @param {Group} group */
function shareIfScarce(group) {
  const demands = group.demands.filter(({ rank, distinct }) => rank === REQUIRED && distinct);
  const types = new Set([demands[0]?.shape.relationship?.type]);
  const others = demands.filter(({ count, shape: { relationship } }) => count === 1 && !types.has(relationship?.type) && types.add(relationship?.type));
  if (others.length === 0) return;

  const needed = demands.reduce((sum, { count }) => sum + count, 0);
  const targets = new Set();
  const enough = demands.some((demand) => demand.options.slots.some((slot) => mayTake(demand, slot) && targets.add(slot.target).size === needed));
  if (enough || targets.size === 0) return;
  for (const demand of others.slice(0, needed - targets.size)) {
    demand.distinct = false;
    require('./misses').reportOn(demand, 'shared-target', `too few nodes fit, so it shares a target with another requirement "${group.name}"`, {
      severity: 'warning',
      hint: 'name the target in both, if that is meant',
    });
  }
}

module.exports = { shareIfScarce };
