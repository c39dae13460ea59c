// The phases of tosca.kubernetes. Each goes on with the nodes that are sound, so one run reports all that are not.
'use strict';

const { failed, report } = require('partitura');
const { assignAddresses, useLoopback } = require('./addresses');
const { readArchitecture, readOverrides } = require('./bases');
const { containersOf } = require('./containers');
const { assignArtifactPlaces } = require('./files');
const { readInputs } = require('./inputs');
const { writeAll } = require('./layout');
const { awaitedBy, cyclesOf, linksOf } = require('./links');
const { networkResources } = require('./network');
const { readOptions } = require('./options');
const { assignDefaultPorts, readPorts } = require('./ports');
const { scaleOf } = require('./sizing');
const { mountsOf } = require('./storage');
const { readTopology } = require('./topology');
const { claimsOf, workloadResources } = require('./workloads');

/** @import { Options, Resource, Topology, Workload } from './model' */

function transform() {
  const options = readOptions();
  if (options.export && options.repository !== undefined) {
    report({ code: 'invalid-argument', message: 'exported images have no "repository" until push-images.sh is given one' });
  }
  readOverrides();
  if (failed()) return;
  const topology = readTopology();
  prepare(topology, options);
  const workloads = workloadsOf(topology, options);
  const resources = resourcesOf(topology, workloads, options);
  if (!failed()) writeAll(topology, workloads, resources, options);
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
  for (const component of placed) readInputs(component);
  useLoopback(topology.pods);
}

/**
 * @param {Topology} topology
 * @param {Options} options
 * @returns {Workload[]}
 */
function workloadsOf(topology, options) {
  const containers = containersOf(topology.stacks, options);
  const allMounts = mountsOf(topology);
  return topology.pods.map((pod) => {
    const scale = scaleOf(pod, options);
    const mounts = allMounts.get(pod) ?? [];
    const isStateful = mounts.length > 0 && (scale.replicas > 1 || scale.automatic);
    return {
      pod, scale, mounts,
      kind: isStateful ? 'StatefulSet' : 'Deployment',
      name: isStateful ? pod.name : `${pod.name}-deployment`,
      containers: pod.stacks.flatMap((stack) => containers.get(stack) ?? []),
      architecture: readArchitecture(pod.root),
    };
  });
}

/**
 * @param {Topology} topology
 * @param {Workload[]} workloads
 * @param {Options} options
 * @returns {Resource[]} Each comes after those that it needs.
 */
function resourcesOf(topology, workloads, options) {
  const links = linksOf(topology);
  const cycles = options.wait ? cyclesOf(topology.pods, links) : undefined;
  const { namespace: name } = options;
  return [
    ...(name === undefined || name === 'default' ? [] : [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }]),
    ...claimsOf(workloads, options),
    ...workloads.flatMap((workload) => [
      ...workloadResources(workload, cycles === undefined ? [] : awaitedBy(workload.pod, cycles), options),
      ...networkResources(workload.pod, [...(links.clients.get(workload.pod) ?? [])], options),
    ]),
  ];
}

module.exports = { transform };
