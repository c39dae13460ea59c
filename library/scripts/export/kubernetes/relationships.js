// The operations of relationships, and the end in whose container each runs.
'use strict';

const { clout, find, pluck } = require('partitura');
const { groupBy } = require('../../base/lists');
const { derivesFrom } = require('./kinds');
const { isPrebuilt } = require('./prebuilt');
const { fail, quoted } = require('./problems');
const { read } = require('./values');

/** @import { Call, Component, Moment } from './model' */

/** @type {Map<string, {moment: Moment, onTarget: boolean}>} */
const MAPPED = new Map([
  ['pre_configure_source', { moment: 'before', onTarget: false }],
  ['pre_configure_target', { moment: 'before', onTarget: true }],
  ['post_configure_source', { moment: 'after', onTarget: false }],
  ['post_configure_target', { moment: 'after', onTarget: true }],
  ['add_target', { moment: 'started', onTarget: false }],
  ['add_source', { moment: 'started', onTarget: true }],
]);
// A container is replaced whenever its relationships change, which undoes what these would.
const NEEDLESS = ['remove_target', 'remove_source', 'target_changed', 'source_changed'];
const IMPLEMENTATIONS = ['*', 'properties', 'interfaces', '*', 'operations', '*', 'implementation'];

/**
 * Few relationships have any, and this look makes no views.
 * @param {string} id
 * @returns {boolean} Whether a relationship from that node has a script.
 */
function hasRelationshipScripts(id) {
  return pluck(clout.vertexes[id].edgesOut, IMPLEMENTATIONS) !== undefined;
}

/**
 * Gives each operation of a node's relationships to the end that runs it.
 * @param {Component} source
 * @param {Map<string, Component>} components
 */
function assignCalls(source, components) {
  // The edges of one requirement and target differ only in their instances.
  for (const edges of groupBy(source.edges, (edge) => `${edge.properties.requirement} ${edge.targetID}`).values()) {
    const target = components.get(edges[0].targetID);
    if (target?.kind === undefined) continue;
    for (const [interfaceName, holder] of Object.entries(edges[0].properties.interfaces)) {
      const isConfigure = interfaceName.toLowerCase() === 'configure' || derivesFrom(holder, 'interfaces', 'Configure');
      for (const [name, operation] of Object.entries(holder.operations)) {
        if (operation.implementation === undefined || (isConfigure && NEEDLESS.includes(name))) continue;
        const mapped = isConfigure ? MAPPED.get(name) : undefined;
        const onTarget = operation.host === 'TARGET' || (operation.host !== 'SOURCE' && mapped?.onTarget === true);
        assignCall({ source, target, edges, interfaceName, name, operation, onTarget, moment: mapped?.moment, runs: [] });
      }
    }
  }
}

/** @param {Call} call */
function assignCall(call) {
  const { source, target, edges, name, operation, onTarget } = call;
  const runner = onTarget ? target : source;
  const obstacle = obstacleTo(call, runner);
  if (obstacle === undefined) {
    runner.calls = [...runner.calls, call];
    return;
  }
  fail(source, 'left-out', `operation ${quoted(name)} of its requirement ${quoted(edges[0].properties.name)} cannot run, as ${obstacle}`, {
    location: operation.location, recoverable: true,
  });
}

/**
 * @param {Call} call
 * @param {Component} runner
 * @returns {string | undefined}
 */
function obstacleTo(call, runner) {
  if (call.moment === undefined) return 'only those of the Configure interface have a place in a container\'s start';
  if (call.operation.host === 'ORCHESTRATOR') return 'it is meant for the orchestrator, and a cluster has none';
  if (call.target.kind === 'storage') return 'Kubernetes attaches and mounts volumes by itself';
  if (runner.kind === 'runtime') return `the scripts of the runtime ${quoted(runner.name)} are not run`;
  if (runner.pod?.stacks.every(({ top, components }) => isPrebuilt(top) || !components.includes(runner))) {
    return `${quoted(runner.name)} runs from a prebuilt image, to which nothing is added`;
  }
  return asksForAbsentArtifact(call, runner) ? `get_artifact can only name an artifact of ${quoted(runner.name)}, where it is` : undefined;
}

/**
 * @param {Call} call
 * @param {Component} runner
 * @returns {boolean}
 */
function asksForAbsentArtifact({ edges, interfaceName, operation, onTarget }, runner) {
  const calls = [operation.inputs, edges[0].properties.interfaces[interfaceName].inputs].flatMap((inputs) => find(inputs, '$functionCall'));
  return calls.some(({ $functionCall: { name, arguments: given } }) => {
    if (name !== 'tosca.function.get_artifact') return false;
    const [owner, , place = 'LOCAL_FILE'] = given.map((/** @type {Value} */ each) => read(runner, each, 'get_artifact'));
    return place !== 'LOCAL_FILE' || (owner !== runner.name && owner !== (onTarget ? 'TARGET' : 'SOURCE'));
  });
}

module.exports = { hasRelationshipScripts, assignCalls };
