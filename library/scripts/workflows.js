// tosca.workflows: gives the Clout a verified Plan vertex for each workflow.
'use strict';

const { args, failed } = require('partitura');
const { warnOfMisspelt } = require('./graph/arguments');
const stages = require('./graph/stages');
const { OPTION_NAMES } = require('./planning/options');
const plans = require('./planning/plans');

warnOfMisspelt(OPTION_NAMES);
if (stages.begin('workflows')) {
  const made = plans.names().map((name) => plans.get(name, args));
  if (!failed()) {
    for (const plan of made) if (plan !== undefined) plans.store(plan);
    stages.finish('workflows');
  }
}
