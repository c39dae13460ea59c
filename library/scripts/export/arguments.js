// Notices an exporter's arguments that are misspelt.
'use strict';

const { args, nearest, report } = require('partitura');

/**
 * Others are passed on to the planner, so only those that are close to an exporter's own are suspect.
 * @param {string[]} own
 */
function warnOfMisspelt(own) {
  for (const name of Object.keys(args)) {
    const meant = own.includes(name) ? undefined : nearest(name, own);
    if (meant !== undefined) report({ severity: 'warning', code: 'invalid-argument', message: `argument "${name}" is ignored`, hint: `did you mean "${meant}"?` });
  }
}

module.exports = { warnOfMisspelt };
