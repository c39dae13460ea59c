// Notices a script's arguments that are misspelt.
'use strict';

const { args, report } = require('partitura');
const { suggestion } = require('../base/problems');

/**
 * One call's arguments reach several scripts, so only those that are close to a known one are suspect.
 * @param {string[]} known
 */
function warnOfMisspelt(known) {
  for (const name of Object.keys(args)) {
    const hint = known.includes(name) ? undefined : suggestion(name, known);
    if (hint !== undefined) report({ severity: 'warning', code: 'invalid-argument', message: `argument "${name}" is ignored`, hint });
  }
}

module.exports = { warnOfMisspelt };
