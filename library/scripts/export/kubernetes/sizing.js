// A pod's replicas, and its containers' shares of the Compute.
'use strict';

const { isDatabase } = require('./kinds');
const { fail, quoted, warn } = require('./problems');
const { capabilityProperty } = require('./values');

/** @import { Component, Mount, Options, Pod, Scale } from './model' */

const MOST_REPLICAS = 2 ** 31 - 1;

/** @type {[string, number][]} */
const DECIMAL = [['T', 1e12], ['G', 1e9], ['M', 1e6], ['k', 1e3], ['', 1]];
/** @type {[string, number][]} */
const BINARY = [['Ti', 2 ** 40], ['Gi', 2 ** 30], ['Mi', 2 ** 20], ['Ki', 2 ** 10], ['', 1]];

/**
 * @param {Pod} pod
 * @param {Mount[]} mounts
 * @param {Options} options
 * @returns {Scale}
 */
function scaleOf(pod, mounts, options) {
  const { root, components } = pod;
  const wanted = capabilityProperty(root, 'scalable', 'default_instances');
  const least = capabilityProperty(root, 'scalable', 'min_instances');
  const most = capabilityProperty(root, 'scalable', 'max_instances');
  const replicas = replicasOf(pod, mounts, root.node.instances?.length ?? wanted ?? least ?? 1);
  if (!Number.isInteger(replicas) || replicas < 0 || replicas > MOST_REPLICAS) fail(root, 'invalid-value', `it cannot have ${replicas} replicas`);
  const scale = { replicas, least: Math.max(Number(least ?? 1), 1), most: Math.min(Number(most ?? 1), MOST_REPLICAS), automatic: false };
  if (options.autoscale && scale.most > scale.least) {
    scale.automatic = capabilityProperty(root, 'host', 'num_cpus') !== undefined;
    if (!scale.automatic) warn(root, 'ignored', 'it gets no autoscaler, as it has no "num_cpus" to measure its load against');
  }
  const database = components.find(isDatabase);
  if (database !== undefined && (replicas > 1 || scale.automatic)) {
    warn(database, 'replicated-database', 'its pod has several replicas, and each will have data of its own');
  }
  return scale;
}

/**
 * A pod is replicated as a whole, so its stacks must agree, and no data that their instances share may be split.
 * @param {Pod} pod
 * @param {Mount[]} mounts
 * @param {number} machines
 * @returns {number}
 */
function replicasOf({ root, stacks, components }, mounts, machines) {
  if (components.every(({ node }) => (node.instances?.length ?? machines) === machines)) return machines;
  /** @type {(component: Component | undefined) => number} */
  const countOf = (component) => (component === undefined ? machines : (component.node.instances?.length ?? countOf(component.host)));
  const { top } = stacks.find((stack) => countOf(stack.top) !== machines) ?? stacks[0];
  const replicas = countOf(top);
  const other = [...stacks.map((stack) => stack.top), ...components.filter(isDatabase)].find((each) => countOf(each) !== replicas);
  const shared = mounts.find(({ source }) => countOf(source) !== replicas);
  if (other !== undefined) {
    fail(top, 'unsupported', `its count is ${replicas} and that of ${quoted(other.name)} is ${countOf(other)}, but the pod of ${quoted(root.name)} is replicated as a whole`, {
      hint: 'give them the same count, or different Computes',
    });
  } else if (shared !== undefined) {
    const { source, volume } = shared;
    fail(top, 'unsupported', `its count is ${replicas} and that of ${quoted(source.name)} is ${countOf(source)}, but each replica would get its own ${quoted(volume.storage.name)}`, {
      hint: 'give them the same count',
    });
  }
  return replicas;
}

/**
 * @param {any} size A scalar-unit.size.
 * @returns {[string, number][]} The units of the kind that it was written in, largest first.
 */
function unitsOf(size) {
  return /iB$/i.test(size.$originalString ?? '') ? BINARY : DECIMAL;
}

/**
 * @param {any} size
 * @param {number} [bytes]
 * @returns {string} As a Kubernetes quantity.
 */
function quantity(size, bytes = bytesOf(size)) {
  const [suffix, factor] = unitsOf(size).find(([, each]) => bytes % each === 0) ?? ['', 1];
  return bytes === 0 ? '0' : `${bytes / factor}${suffix}`;
}

/**
 * @param {any} size
 * @returns {number} 0 if it is not set.
 */
function bytesOf(size) {
  return Math.ceil(Number(size?.$number ?? 0));
}

/**
 * @param {number} total
 * @param {number} count
 * @returns {number[]} Whole numbers that add up to the total.
 */
function shares(total, count) {
  return Array.from({ length: count }, (_, at) => Math.floor(total / count) + (at < total % count ? 1 : 0));
}

/**
 * The requests add up to the Compute. Each container may use all its memory, as a process on that machine could.
 * @param {Pod} pod
 * @returns {Named<any>[] | undefined} For each of its stacks, if the Compute has a size.
 */
function resourcesOf({ root, stacks }) {
  const cpus = capabilityProperty(root, 'host', 'num_cpus');
  const memory = capabilityProperty(root, 'host', 'mem_size');
  const bytes = bytesOf(memory);
  if (!cpus && bytes === 0) return undefined;
  const millicores = cpus ? shares(Math.round(Number(cpus) * 1000), stacks.length) : [];
  const isFine = (/** @type {[string, number]} */ [, factor]) => factor <= 2 ** 20 && bytes % factor === 0 && bytes / factor >= stacks.length;
  const grain = bytes === 0 ? 1 : (unitsOf(memory).find(isFine)?.[1] ?? 1);
  return shares(bytes / grain, stacks.length).map((grains, at) => ({
    requests: {
      cpu: !cpus ? undefined : millicores[at] % 1000 === 0 ? String(millicores[at] / 1000) : `${millicores[at]}m`,
      memory: bytes === 0 ? undefined : quantity(memory, grains * grain),
    },
    limits: bytes === 0 ? undefined : { memory: quantity(memory) },
  }));
}

module.exports = { scaleOf, resourcesOf, quantity, bytesOf };
