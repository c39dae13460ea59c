// Reads the planner's -a arguments.
'use strict';

const { reportOnce } = require('../base/problems');

/**
 * What each option takes, as a pattern and in words.
 * @type {[string, RegExp, string][]}
 */
const OPTIONS = [
  ['concurrent', /^(true|false)$/, 'true or false'],
  ['connects', /^(strict|woven)$/, 'strict or woven'],
  ['cleanup', /^(true|false)$/, 'true or false'],
  ['batch', /^0*[1-9]\d{0,8}$/, 'a whole number from 1'],
  ['surge', /^\d{1,5}$/, 'a whole number from 0 to 99999'],
  ['patience', /^0*[1-9]\d{0,5}$/, 'a whole number of seconds from 1'],
];
const OPTION_NAMES = OPTIONS.map(([name]) => name);

/** How many seconds an update waits for an instance's check to pass. */
const DEFAULT_PATIENCE = 60;

/**
 * @param {Named<string>} args
 * @returns {Planning.Options | undefined} Undefined after reporting a wrong value.
 */
function readOptions(args) {
  /** @type {Named<string>} */
  const given = {};
  let isValid = true;
  for (const [name, pattern, expected] of OPTIONS) {
    const value = args[name];
    if (value === undefined) continue;
    given[name] = value;
    if (pattern.test(value)) continue;
    reportOnce({ code: 'invalid-argument', message: `argument "${name}" is ${JSON.stringify(value)}, and must be ${expected}` });
    isValid = false;
  }
  if (!isValid) return undefined;
  const surge = Number(given.surge ?? 0) || undefined;
  const batch = given.batch === undefined ? surge : Number(given.batch);
  const patience = Number(given.patience ?? DEFAULT_PATIENCE);
  return { concurrent: given.concurrent === 'true', woven: given.connects === 'woven', batch, surge, patience, given, args };
}

/**
 * Records in a plan what it was made with.
 * @param {Plan} plan
 * @param {Planning.Options} options
 * @returns {Plan}
 */
function withOptions(plan, { given }) {
  if (Object.keys(given).length > 0) plan.options = given;
  return plan;
}

module.exports = { OPTION_NAMES, readOptions, withOptions };
