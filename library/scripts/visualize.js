// tosca.visualize: writes one HTML file that shows the topology and its plans, or with -a workflow=NAME that one.
// With --with old=CLOUT it shows an update, and with the document "status" a deployment.
'use strict';

const { args, attempt, clout, documents, failed, report, run } = require('partitura');
const { warnOfMisspelt } = require('./graph/arguments');
const { OPTION_NAMES } = require('./planning/options');
const { chosenPlan } = require('./export/chosen');
const { readPlan } = require('./export/indexed');
const { writePage } = require('./export/page/html');
const stages = require('./graph/stages');

/** @typedef {import('./export/page/html').Subject} PageSubject */

/** @type {PageSubject['omissions']} */
const omissions = [];

/** @type {(problem: Problem) => boolean} */
const isError = ({ severity }) => severity !== 'warning';

/**
 * A picture helps most where something is wrong, so what cannot be derived is only left out.
 * @param {string} what
 * @param {string} script
 * @param {Named<string>} scriptArgs
 * @returns {boolean}
 */
function derive(what, script, scriptArgs) {
  const errors = attempt(script, scriptArgs).filter(isError);
  if (errors.length === 0) return true;
  report({ ...errors[0], severity: 'warning', message: `the page lacks ${what}: ${errors[0].message}` });
  omissions.push({ what, errors });
  return false;
}

/** @returns {string[]} */
function planIDs() {
  return Object.keys(clout.vertexes).filter((id) => id.startsWith('plan:'));
}

/** @returns {PageSubject['plans']} Each that can be derived. */
function allPlans() {
  const stored = new Set(planIDs());
  if (!stages.has('resolve') && !derive('relationships and plans', 'tosca.resolve', {})) return [];
  const isComplete = stages.has('workflows') && Object.keys(args).length === 0;
  if (!isComplete && attempt('tosca.workflows', args).some(isError)) {
    for (const workflow of require('./planning/plans').names()) derive(`the plan "${workflow}"`, 'tosca.plan', { ...args, workflow });
  }
  return planIDs().map((id) => () => readPlan(id, stored.has(id)));
}

/** @returns {PageSubject['plans']} */
function namedPlan() {
  const plan = chosenPlan();
  return [() => plan];
}

/** @returns {Omit<PageSubject, 'omissions'> | undefined} Undefined after reporting why. */
function update() {
  const old = require('./planning/updating/old').readOld();
  if (old === undefined) return undefined;
  run('tosca.plan', { ...args, workflow: 'update' });
  const planner = require('./planning/planner');
  if (failed() || !planner.prepare()) return undefined;
  const changes = planner.listChanges(args, old);
  return { changes, plans: (args.workflow ?? 'update') === 'update' ? [() => readPlan('plan:update', false)] : namedPlan() };
}

/** @returns {Omit<PageSubject, 'omissions'> | undefined} Undefined after reporting why. */
function deployment() {
  const { status } = documents;
  const id = `plan:${status?.workflow}`;
  if (Array.isArray(status?.steps) && id in clout.vertexes) return { status, plans: [() => readPlan(id, true)] };
  report({ code: 'invalid-argument', message: 'the document "status" is not that of a run of this Clout', hint: 'use clout status --state DIR -f html' });
  return undefined;
}

/** @returns {Omit<PageSubject, 'omissions'> | undefined} */
function chosenSubject() {
  if (documents.status !== undefined) return deployment();
  if (documents.old !== undefined) return update();
  return { plans: args.workflow === undefined ? allPlans() : namedPlan() };
}

warnOfMisspelt(['workflow', ...OPTION_NAMES]);
const subject = chosenSubject();
if (subject !== undefined && !failed()) writePage({ ...subject, omissions });
