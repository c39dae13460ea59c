// The addresses that inputs see: a pod's Service, and loopback for a node that connects within its pod.
'use strict';

const { readCalls, readInputs } = require('./inputs');
const { hasService } = require('./ports');
const { quoted, warn } = require('./problems');
const { assign } = require('./values');

/** @import { Component, Pod } from './model' */

const LOOPBACK = '127.0.0.1';

/** @param {{source: Component, target: Component}} relationship */
const staysInPod = ({ source, target }) => source.pod === target.pod;
/** @param {Component} component */
const isInsider = (component) => component.connections.some(staysInPod) || component.calls.some(staysInPod);

/** @param {Pod[]} pods */
function assignAddresses(pods) {
  for (const pod of pods) {
    if (pod.root.kind === 'compute') assign(pod.root.node.attributes, 'public_address', pod.service);
    assignPrivateAddress(pod, pod.service);
  }
}

/**
 * @param {Pod} pod
 * @param {string} address
 */
function assignPrivateAddress({ root, components }, address) {
  if (root.kind === 'compute') assign(root.node.attributes, 'private_address', address);
  for (const { node, endpoints } of components) {
    for (const name of endpoints) assign(node.capabilities[name].attributes, 'ip_address', address);
  }
}

/**
 * Reads again the inputs of the nodes that connect within their pod, which were read with the Services' names.
 * @param {Pod[]} pods
 */
function useLoopback(pods) {
  const byService = new Map(pods.map((pod) => [pod.service, pod]));
  for (const round of rounds(pods.filter((pod) => pod.components.some(isInsider)), byService)) {
    for (const pod of round) assignPrivateAddress(pod, LOOPBACK);
    for (const pod of round) for (const component of insiders(pod)) readFromInside(component);
    for (const pod of round) assignPrivateAddress(pod, pod.service);
  }
  const unserved = new Set(pods.filter((pod) => !hasService(pod)));
  if (unserved.size === 0) return;
  for (const component of pods.flatMap((pod) => pod.components)) {
    for (const pod of podsMentioned(component, byService)) {
      if (!unserved.has(pod)) continue;
      warn(component, 'missing-value', `an input holds the address of ${quoted(pod.root.name)}, whose pod has no port and so no Service`);
    }
  }
}

/** @param {Component} component */
function readFromInside(component) {
  if (component.connections.some(staysInPod)) readInputs(component);
  readCalls(component.calls.filter(staysInPod));
}

/**
 * @param {Pod} pod
 * @returns {Component[]}
 */
function insiders(pod) {
  return pod.components.filter(isInsider);
}

/**
 * @param {Component} component
 * @param {Map<string, Pod>} byService
 * @returns {Pod[]} Those whose Service's name is in one of its inputs.
 */
function podsMentioned(component, byService) {
  const pods = [];
  const ofCalls = component.calls.flatMap(({ runs }) => runs.map(({ inputs }) => inputs));
  for (const { text } of [...component.inputs.values(), ...ofCalls].flat()) {
    for (let at = text.indexOf('-service'); at >= 0; at = text.indexOf('-service', at + 1)) {
      const end = at + '-service'.length;
      for (let start = Math.max(0, end - 63); start < at; start++) {
        const pod = byService.get(text.slice(start, end));
        if (pod === undefined) continue;
        pods.push(pod);
        break;
      }
    }
  }
  return pods;
}

/**
 * Evaluating after a write costs time for the whole graph, so all pods that do not read each
 * other's addresses switch to loopback together.
 * @param {Pod[]} pods
 * @param {Map<string, Pod>} byService
 * @returns {Pod[][]}
 */
function rounds(pods, byService) {
  /** @type {{members: Set<Pod>, mentioned: Set<Pod>}[]} */
  const made = [];
  for (const pod of pods) {
    const others = insiders(pod).flatMap((component) => podsMentioned(component, byService));
    let round = made.find(({ members, mentioned }) => !mentioned.has(pod) && !others.some((other) => members.has(other)));
    if (round === undefined) {
      round = { members: new Set(), mentioned: new Set() };
      made.push(round);
    }
    round.members.add(pod);
    for (const other of others) round.mentioned.add(other);
  }
  return made.map(({ members }) => [...members]);
}

module.exports = { assignAddresses, useLoopback };
