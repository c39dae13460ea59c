// Evaluates a value that a script cannot do without, or reports why it cannot.
'use strict';

const { evaluate, report } = require('partitura');

/**
 * @param {Unknown} unknown One that waits for an input.
 * @returns {{lack: string, hint: string}} What is said of the input, and what to do.
 */
function missingInput({ name, sealed }) {
  if (sealed === undefined) return { lack: 'has no value', hint: `give it with -i ${name}=VALUE` };
  return { lack: 'is sealed with a key that is not here', hint: `set PARTITURA_KEY to the key that sealed it, or give the value again with -i ${name}=VALUE` };
}

/**
 * @param {Unknown} unknown
 * @param {string} what What needs it.
 * @param {SourceLocation | undefined} location
 */
function reportUnknown(unknown, what, location) {
  const { reason, name } = unknown;
  if (reason === 'input') {
    const { lack, hint } = missingInput(unknown);
    report({ code: 'unbound-input', message: `${what} needs input "${name}", which ${lack}`, location, hint });
    return;
  }
  const cause = reason === 'attribute'
    ? `attribute "${name}", which is only known at run time`
    : `the relationships of "${name}", which are chosen later`;
  report({ code: 'not-yet-known', message: `${what} needs ${cause}`, location });
}

/**
 * @param {Value} value
 * @param {Site} site
 * @param {() => [string, SourceLocation | undefined]} describe What the value is, and where.
 * @returns {Plain | undefined} Undefined after a report.
 */
function known(value, site, describe) {
  const result = evaluate(value, site);
  if (result.unknown === undefined && result.problem === undefined) return result.value ?? null;
  const [what, location] = describe();
  if (result.unknown !== undefined) reportUnknown(result.unknown, what, location);
  else if (result.problem !== undefined) report({ location, ...result.problem, message: `${what}: ${result.problem.message}` });
  return undefined;
}

module.exports = { missingInput, reportUnknown, known };
