// tosca.visualize: writes one HTML file that shows the topology and its plans, or with -a workflow=NAME that one.
'use strict';

const { args, attempt, clout, failed, report } = require('partitura');
const { warnOfMisspelt } = require('./graph/arguments');
const { OPTION_NAMES } = require('./planning/options');
const { chosenPlan } = require('./export/chosen');
const { readPlan } = require('./export/indexed');
const { writePage } = require('./export/page/html');
const stages = require('./graph/stages');

/** @type {Page.Row[]} */
const omissions = [];

/**
 * A picture helps most where something is wrong, so what cannot be derived is only left out.
 * @param {string} what
 * @param {string} script
 * @param {Named<string>} scriptArgs
 * @returns {boolean}
 */
function derive(what, script, scriptArgs) {
  const error = attempt(script, scriptArgs).find(({ severity }) => severity !== 'warning');
  if (error === undefined) return true;
  report({ ...error, severity: 'warning', message: `the page lacks ${what}: ${error.message}` });
  // The message stays off the page, as it can quote a secret.
  omissions.push([what, `error ${error.code}`]);
  return false;
}

/** @returns {string[]} */
function planIDs() {
  return Object.keys(clout.vertexes).filter((id) => id.startsWith('plan:'));
}

/** @returns {(import('./export/indexed').IndexedPlan | undefined)[]} Each that can be derived. */
function allPlans() {
  const stored = new Set(planIDs());
  if (!stages.has('resolve') && !derive('relationships and plans', 'tosca.resolve', {})) return [];
  const isComplete = stages.has('workflows') && Object.keys(args).length === 0;
  if (!isComplete && attempt('tosca.workflows', args).some(({ severity }) => severity !== 'warning')) {
    for (const workflow of require('./planning/plans').names()) derive(`the plan "${workflow}"`, 'tosca.plan', { ...args, workflow });
  }
  return planIDs().map((id) => readPlan(id, stored.has(id)));
}

warnOfMisspelt(['workflow', ...OPTION_NAMES]);
const plans = args.workflow === undefined ? allPlans() : [chosenPlan()];
if (!failed()) writePage(plans.filter((plan) => plan !== undefined), omissions);
