// tosca.visualize: writes one HTML file that shows the topology and its plans, or with -a workflow=NAME that one.
'use strict';

const { args, attempt, clout, failed, output, report, run } = require('partitura');
const { planID, readPlan } = require('./export/chosen');
const { pageOf } = require('./export/page/html');
const { describePlan } = require('./export/page/plans');
const { describeTopology } = require('./export/page/topology');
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

/** @returns {string[]} The IDs of the plans to show, each of which is in the Clout by then. */
function derivePlans() {
  if (args.workflow !== undefined) {
    run('tosca.plan', args);
    return failed() ? [] : [planID(args.workflow)];
  }
  if (!stages.has('resolve') && !derive('relationships and plans', 'tosca.resolve', {})) return [];
  const isComplete = () => stages.has('workflows') && Object.keys(args).length === 0;
  if (!isComplete() && attempt('tosca.workflows', args).some(({ severity }) => severity !== 'warning')) {
    for (const workflow of require('./planning/plans').names()) derive(`the plan "${workflow}"`, 'tosca.plan', { ...args, workflow });
  }
  return Object.keys(clout.vertexes).filter((id) => id.startsWith('plan:'));
}

const plans = derivePlans().flatMap((id) => readPlan(id) ?? []);
if (!failed()) {
  const topology = describeTopology(omissions);
  const nodes = new Map(topology.nodes.flatMap(({ name, kind }, at) => (kind === 'node' || kind === 'machine' ? [[name, at]] : [])));
  output(pageOf({ ...topology, plans: plans.map((plan) => describePlan(plan, nodes)) }));
}
