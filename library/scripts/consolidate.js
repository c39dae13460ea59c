// tosca.consolidate: gives the Clout one Plan vertex for each choreography, or for the one named with -a workflow=NAME.
'use strict';

const { args, failed, report } = require('partitura');
const { suggestOrList } = require('./base/problems');
const catalog = require('./consolidation/catalog');
const { warnOfMisspelt } = require('./graph/arguments');
const { OPTION_NAMES } = require('./planning/options');
const { prepare } = require('./planning/planner');
const plans = require('./planning/plans');

warnOfMisspelt(['workflow', ...OPTION_NAMES]);
if (prepare()) {
  const known = catalog.names();
  const wanted = args.workflow === undefined ? known : [args.workflow];
  if (known.length === 0) {
    report({ code: 'unknown-workflow', message: 'the Clout has no choreography', hint: 'make one with `clout merge` or `clout import`' });
  } else if (!known.includes(wanted[0])) {
    report({ code: 'unknown-workflow', message: `there is no choreography "${wanted[0]}"`, hint: suggestOrList(wanted[0], known, 'choreographies') });
  } else {
    const made = wanted.map((name) => catalog.plan(name, args));
    if (!failed()) for (const plan of made) if (plan !== undefined) plans.store(plan);
  }
}
