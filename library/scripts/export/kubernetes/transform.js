// The phases of tosca.kubernetes. Each goes on with the nodes that are sound, so one run reports all that are not.
'use strict';

const { failed, report } = require('partitura');
const { assignAddresses, useLoopback } = require('./addresses');
const { readArchitecture, readOverrides } = require('./bases');
const { baseImagesOf, containersOf } = require('./containers');
const { assignArtifactPlaces } = require('./files');
const { readCalls, readInputs } = require('./inputs');
const { Folder } = require('./layout');
const { awaitedBy, cyclesOf, linksOf } = require('./links');
const { OWNER_LABEL } = require('./metadata');
const { networkResources } = require('./network');
const { readOptions } = require('./options');
const { assignDefaultPorts, readPorts } = require('./ports');
const { checkMySQLVolume } = require('./products');
const { scaleOf } = require('./sizing');
const { mountsOf } = require('./storage');
const { readTopology } = require('./topology');
const { claimOf, workloadResources } = require('./workloads');

/** @import { Mount, Options, Pod, Resource, Topology, Volume, Workload } from './model' */

function transform() {
  const options = readOptions();
  if (options.export && options.repository !== undefined) {
    report({ code: 'invalid-argument', message: 'exported images have no "repository" until push-images.sh is given one' });
  }
  readOverrides();
  if (failed()) return;
  const topology = readTopology();
  prepare(topology, options);
  writePods(topology, options);
}

/**
 * Puts in the Clout what Kubernetes decides, and then evaluates the inputs.
 * @param {Topology} topology
 * @param {Options} options
 */
function prepare(topology, options) {
  const placed = topology.pods.flatMap((pod) => pod.components);
  assignAddresses(topology.pods);
  for (const component of placed) assignArtifactPlaces(component);
  readPorts(topology, assignDefaultPorts(placed), options);
  for (const component of placed) {
    readInputs(component);
    readCalls(component.calls);
  }
  useLoopback(topology.pods);
}

/**
 * Finishes one pod at a time, so that only its text stays in memory.
 * @param {Topology} topology
 * @param {Options} options
 */
function writePods(topology, options) {
  const bases = baseImagesOf(topology.stacks);
  const mounts = mountsOf(topology);
  const links = options.wait || options.networkPolicies ? linksOf(topology) : undefined;
  const cycles = options.wait && links !== undefined ? cyclesOf(topology.pods, links) : undefined;
  const folder = new Folder(options);
  /** @type {Set<Volume>} Those of Deployments. A StatefulSet makes its own claims. */
  const claimed = new Set();
  for (const pod of topology.pods) {
    const workload = workloadOf(pod, bases, mounts.get(pod) ?? [], options);
    if (workload.kind === 'Deployment') for (const { volume } of workload.mounts) claimed.add(volume);
    const resources = workloadResources(workload, cycles === undefined ? [] : awaitedBy(pod, cycles), options);
    folder.addPod(workload, resources.concat(networkResources(pod, links?.clients.get(pod), options)));
  }
  if (!failed()) folder.finish(topology, sharedResources(claimed, options));
}

/**
 * @param {Pod} pod
 * @param {Set<string>} bases
 * @param {Mount[]} mounts
 * @param {Options} options
 * @returns {Workload}
 */
function workloadOf(pod, bases, mounts, options) {
  const containers = containersOf(pod, bases, options);
  for (const container of containers) checkMySQLVolume(container, mounts);
  const scale = scaleOf(pod, mounts, options);
  const isStateful = mounts.length > 0 && (scale.replicas > 1 || scale.automatic);
  return {
    pod, scale, mounts, containers,
    kind: isStateful ? 'StatefulSet' : 'Deployment',
    name: isStateful ? pod.name : `${pod.name}-deployment`,
    architecture: readArchitecture(pod.root),
  };
}

/**
 * @param {Set<Volume>} claimed
 * @param {Options} options
 * @returns {Resource[]} Those that must exist before the pods do.
 */
function sharedResources(claimed, options) {
  const { namespace: name } = options;
  return [
    ...(name === undefined || name === 'default' ? [] : [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { [OWNER_LABEL]: options.owner } } }]),
    ...[...claimed].map((volume) => claimOf(volume, options)),
  ];
}

module.exports = { transform };
