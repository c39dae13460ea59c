// Reads the steps of a written workflow from its vertexes.
'use strict';

const { clout } = require('partitura');
const { sort } = require('../../base/links');
const { notesOn, reportOnce, showLoop } = require('../../base/problems');
const { kindOf } = require('../../graph/graph');

/**
 * @typedef {object} WrittenStep
 * @property {string} name
 * @property {any} properties
 * @property {string} [target] The ID of a node or a group.
 * @property {Planning.Activity[]} activities
 * @property {WrittenStep[]} after The steps that list it under on_success.
 * @property {WrittenStep[]} afterFailure
 * @property {(value: Value) => Value | undefined} [bind] Puts the inputs of its workflow into a value.
 */

/**
 * @param {Vertex} workflow
 * @returns {WrittenStep[] | undefined} In an order that can be run. Undefined after reporting a loop.
 */
function readSteps(workflow) {
  const vertexes = clout.vertexes;
  /** @type {Map<string, WrittenStep>} */
  const byID = new Map();
  for (const edge of workflow.edgesOut) {
    if (kindOf(edge) !== 'WorkflowStep') continue;
    const properties = vertexes[edge.targetID].properties;
    byID.set(edge.targetID, { name: properties.name, properties, activities: [], after: [], afterFailure: [] });
  }
  for (const [id, step] of byID) {
    /** @type {Edge[]} */
    const activities = [];
    for (const edge of vertexes[id].edgesOut) {
      const kind = kindOf(edge);
      if (kind === 'WorkflowActivity') activities.push(edge);
      else if (kind === 'OnSuccess') byID.get(edge.targetID)?.after.push(step);
      else if (kind === 'OnFailure') byID.get(edge.targetID)?.afterFailure.push(step);
      else if (kind === 'NodeTemplateTarget' || kind === 'GroupTarget') step.target = edge.targetID;
    }
    activities.sort((a, b) => (a.properties.sequence ?? 0) - (b.properties.sequence ?? 0));
    step.activities = activities.map((edge) => vertexes[edge.targetID].properties);
  }

  const steps = Array.from(byID.values());
  const positions = new Map(steps.map((step, at) => [step, at]));
  for (const step of steps) if (step.after.length > 1) step.after = Array.from(new Set(step.after));
  const { order, cycle } = sort(
    steps.map((step) => step.after.concat(step.afterFailure).map((other) => positions.get(other) ?? 0)),
  );
  if (cycle === undefined) return order.map((at) => steps[at]);
  const first = cycle.indexOf(cycle.reduce((a, b) => Math.min(a, b)));
  const loop = [...cycle.slice(first), ...cycle.slice(0, first)].map((at) => steps[at]);
  reportOnce({
    code: 'cycle',
    message: `the steps of workflow "${workflow.properties.name}" follow each other in a loop: ${showLoop(loop.map((step) => step.name))}`,
    location: loop[0].properties.location,
    notes: notesOn(loop.slice(1), (step) => ({ message: `step "${step.name}" is here`, location: step.properties.location })),
  });
  return undefined;
}

module.exports = { readSteps };
