// An implementation that maps Standard operations to workflows is installed and uninstalled by those.
'use strict';

const { clout, report } = require('partitura');
const { marks } = require('../graph/graph');
const { pointersOf } = require('./stitching');

const LIFECYCLES = [
  { name: 'install', alias: 'deploy', operations: ['create', 'configure', 'start'] },
  { name: 'uninstall', alias: 'undeploy', operations: ['stop', 'delete'] },
];

/** @param {Vertex<NodeTemplate>} abstract */
function writeLifecycles(abstract) {
  const part = abstract.properties.name;
  const standard = pointersOf(abstract, 'InterfaceWorkflowPointer').filter(({ properties }) => /(^|[.:])Standard$/.test(properties.name));
  for (const { name, alias, operations } of LIFECYCLES) {
    const pointers = operations.flatMap((operation) => standard.filter(({ properties }) => properties.operation === operation));
    const written = [name, alias].map((own) => `workflow:${part}/${own}`).find((id) => id in clout.vertexes);
    if (written === undefined) {
      if (pointers.length > 0) writeWorkflow(`${part}/${name}`, part, pointers);
      continue;
    }
    for (const { properties: { operation, location } } of pointers.filter(({ targetID }) => targetID !== written)) {
      const message = `the implementation of node "${part}" has its own ${name} workflow, which is used in place of the one mapped to "${operation}"`;
      report({ severity: 'warning', code: 'no-effect', message, location });
    }
  }
}

/**
 * @param {string} kind
 * @param {string} targetID
 * @param {object} [properties]
 * @returns {Edge}
 */
function edge(kind, targetID, properties = {}) {
  return { metadata: marks(kind), properties, targetID };
}

/**
 * Writes a workflow of one step, which inlines the pointers' workflows in turn.
 * @param {string} name
 * @param {string} part
 * @param {Edge[]} pointers
 */
function writeWorkflow(name, part, pointers) {
  const { vertexes } = clout;
  const step = 'mapped';
  const place = { location: pointers[0].properties.location, part };
  const activities = pointers.map((_, sequence) => edge('WorkflowActivity', `activity:${name}/${step}/${sequence}`, { sequence }));
  vertexes[`workflow:${name}`] = { metadata: marks('Workflow'), properties: { name, ...place }, edgesOut: [edge('WorkflowStep', `step:${name}/${step}`)] };
  vertexes[`step:${name}/${step}`] = { metadata: marks('WorkflowStep'), properties: { name: step, ...place }, edgesOut: activities };
  for (const [at, { targetID, properties: { location } }] of pointers.entries()) {
    const properties = { inline: { workflow: vertexes[targetID].properties.name }, location, part };
    vertexes[activities[at].targetID] = { metadata: marks('WorkflowActivity'), properties, edgesOut: [edge('InlineWorkflow', targetID)] };
  }
}

module.exports = { LIFECYCLES, writeLifecycles };
