// Warns of the steps of a plan that only OpenTOSCA's container could carry out.
'use strict';

const { clout, documents } = require('partitura');
const { warnOnce } = require('../../base/problems');
const { nodeID } = require('../../graph/graph');

/**
 * @param {Step} step An operation.
 * @returns {string | undefined} The name of its implementation, if that is a WAR or the like.
 */
function serviceOf({ node, edge, operation = '' }) {
  const vertex = clout.vertexes[nodeID(String(node))];
  const dot = operation.lastIndexOf('.');
  const { interfaces } = (edge === undefined ? vertex : vertex.edgesOut[edge]).properties;
  const { implementation = '', files } = interfaces[operation.slice(0, dot)]?.operations[operation.slice(dot + 1)] ?? {};
  return files?.[implementation]?.type === 'opentosca.artifacts.Service' ? implementation.slice(implementation.lastIndexOf('/') + 1) : undefined;
}

/** @param {Plan} plan */
function checkServices({ steps }) {
  const { computes, creates, supplied } = documents.inventory ?? {};
  for (const step of steps) {
    if (step.node === undefined || step.old || step.delegate === 'release' || Object.hasOwn(supplied ?? {}, step.node)) continue;
    const { metadata, location } = clout.vertexes[nodeID(step.node)].properties;
    const creator = step.delegate === 'install' && creates === undefined && !Object.hasOwn(computes ?? {}, step.node) ? metadata['opentosca.created_by'] : undefined;
    const service = step.operation === undefined ? undefined : serviceOf(step);
    if (creator !== undefined) {
      const message = `node "${step.node}" is made by ${creator}, which only OpenTOSCA's container can run`;
      warnOnce({ code: 'cannot-run', message, location, hint: 'make the machine yourself, and bind it under "computes" in the inventory' });
    } else if (service !== undefined) {
      const message = `${step.operation} of node "${step.node}" is implemented by "${service}", which only OpenTOSCA's container can run`;
      warnOnce({ code: 'cannot-run', message, location, hint: 'do that yourself, and list the node under "supplied" in the inventory' });
    }
  }
}

module.exports = { checkServices };
