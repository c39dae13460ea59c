// Block storage as volumes, and where pods mount them.
'use strict';

const { labels } = require('./names');
const { fail, quoted, warn } = require('./problems');
const { bytesOf, quantity } = require('./sizing');
const { property, read } = require('./values');

/** @import { Component, Mount, Pod, Topology, Volume } from './model' */

/**
 * @param {Topology} topology
 * @returns {Map<Pod, Mount[]>}
 */
function mountsOf({ components, pods }) {
  const storages = [...components.values()].filter(({ kind }) => kind === 'storage');
  const names = labels(storages.map(({ name }) => name));
  /** @type {Map<string, Volume>} */
  const volumes = new Map(storages.map((storage, at) => [storage.id, { name: names[at], storage, size: '', users: new Set() }]));
  const mounts = new Map(volumes.size === 0 ? [] : pods.map((pod) => [pod, podMounts(pod, volumes)]));
  for (const volume of volumes.values()) {
    if (volume.users.size === 0) warn(volume.storage, 'ignored', 'it gets no claim, as nothing attaches to it');
    else volume.size = sizeOf(volume.storage);
  }
  return mounts;
}

/**
 * @param {Component} storage
 * @returns {string}
 */
function sizeOf(storage) {
  for (const name of ['volume_id', 'snapshot_id']) {
    if (property(storage, name) !== undefined) warn(storage, 'ignored', `its "${name}" is not used: the claim asks for a new, empty volume`);
  }
  const size = property(storage, 'size');
  if (bytesOf(size) > 0) return quantity(size);
  fail(storage, 'missing-property', 'a claim needs a "size" above 0');
  return '';
}

/**
 * @param {Pod} pod
 * @param {Map<string, Volume>} volumes
 * @returns {Mount[]}
 */
function podMounts(pod, volumes) {
  /** @type {Mount[]} */
  const mounts = [];
  /** @type {Map<string, Volume>} By path. Every container has these. */
  const ofRoot = new Map();
  for (const source of pod.components) {
    const own = source === pod.root ? ofRoot : new Map();
    for (const edge of source.edges) {
      const volume = volumes.get(edge.targetID);
      const { name, requirement, properties, sourceIndex } = edge.properties;
      // A mere dependency on storage has no location.
      if (volume === undefined || properties.location === undefined) continue;
      volume.users.add(pod);
      const what = `the location of its requirement ${quoted(name)}`;
      const path = read(source, properties.location, what, { vertex: source.id, index: sourceIndex, edge });
      if (path === undefined) continue;
      const location = source.node.requirements[requirement]?.location;
      if (typeof path !== 'string' || !/^\/[^:]+$/.test(path)) fail(source, 'invalid-value', `${what}, ${quoted(path)}, is not a path below "/"`, { location });
      const other = ofRoot.get(path) ?? own.get(path);
      if (other === undefined) {
        own.set(path, volume);
        mounts.push({ volume, path, source });
      } else if (other !== volume) {
        fail(source, 'duplicate-name', `${quoted(other.storage.name)} and ${quoted(volume.storage.name)} are both mounted at ${quoted(path)}`, { location });
      }
    }
  }
  return mounts;
}

module.exports = { mountsOf };
