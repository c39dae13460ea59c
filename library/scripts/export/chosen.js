// Gets the plan that an exporter is asked for.
'use strict';

const { args, clout, failed, report, run } = require('partitura');
const { planName } = require('../planning/normative');
const { readPlan } = require('./indexed');

/** @typedef {import('./indexed').IndexedPlan} IndexedPlan */

/** @returns {IndexedPlan | undefined} The plan named with -a workflow=NAME, or else `install`. Undefined after reporting why. */
function chosenPlan() {
  const id = `plan:${planName(args.workflow ?? 'install')}`;
  const wasStored = Object.hasOwn(clout.vertexes, id);
  run('tosca.plan', args);
  return failed() ? undefined : readPlan(id, wasStored);
}

/** @returns {IndexedPlan | undefined} As `chosenPlan`, but with -a states=false no step sets a state. */
function chosenProcess() {
  const states = args.states ?? 'true';
  if (states !== 'true' && states !== 'false') {
    report({ code: 'invalid-argument', message: `argument "states" is ${JSON.stringify(states)}, and must be true or false` });
    return undefined;
  }
  const plan = chosenPlan();
  if (states === 'false') for (const step of plan?.steps ?? []) delete step.state;
  return plan;
}

module.exports = { chosenPlan, chosenProcess };
