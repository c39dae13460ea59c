// How the planner's messages name a step.
'use strict';

/**
 * Names what a step does, for messages.
 * @param {Step} step
 * @param {string | undefined} [node] What to call its node.
 * @returns {string}
 */
function describe(step, node = step.node) {
  if (step.node === undefined) return `step "${step.origin ?? step.id}"`;
  if (step.state !== undefined) return `state "${step.state}" of "${node}"`;
  if (step.delegate !== undefined) return `delegate "${step.delegate}" of "${node}"`;
  if (step.operation === undefined) return `step "${step.origin ?? step.id}"`;
  const subject = step.requirement === undefined ? `"${node}"` : `requirement "${step.requirement}" of "${node}"`;
  return `operation "${step.operation}" of ${subject}`;
}

module.exports = { describe };
