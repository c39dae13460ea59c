// The connection graph between pods: who is whose client, and who can wait for whom.
'use strict';

/** @import { Component, Pod, Topology } from './model' */

/** @typedef {Map<Pod | undefined, Set<Pod>>} Links */

/**
 * @param {Topology} topology
 * @returns {{servers: Links, clients: Links}}
 */
function linksOf({ pods, connections }) {
  /** @type {Links[]} */
  const [servers, clients] = [0, 1].map(() => new Map(pods.map((pod) => [pod, new Set()])));
  for (const { source: { pod: client }, target: { pod: server } } of connections) {
    if (client === undefined || server === undefined || client === server) continue;
    servers.get(client)?.add(server);
    clients.get(server)?.add(client);
  }
  return { servers, clients };
}

/**
 * Kosaraju's algorithm, without recursion.
 * @param {Pod[]} pods
 * @param {{servers: Links, clients: Links}} links
 * @returns {Map<Pod, Pod>} For each pod, one that stands for all that are on a cycle with it.
 */
function cyclesOf(pods, { servers, clients }) {
  const finished = [];
  const seen = new Set();
  const work = pods.map((pod) => ({ pod, isDone: false }));
  for (let item = work.pop(); item !== undefined; item = work.pop()) {
    if (item.isDone) finished.push(item.pod);
    if (seen.has(item.pod)) continue;
    seen.add(item.pod);
    work.push({ pod: item.pod, isDone: true });
    for (const pod of servers.get(item.pod) ?? []) work.push({ pod, isDone: false });
  }
  const leaders = new Map();
  for (const leader of finished.reverse()) {
    const members = [leader];
    for (const member of members) {
      if (leaders.has(member)) continue;
      leaders.set(member, leader);
      for (const client of clients.get(member) ?? []) members.push(client);
    }
  }
  return leaders;
}

/**
 * @param {Pod} pod
 * @param {Map<Pod, Pod>} cycles
 * @returns {{pod: Pod, port: number}[]} The Services that it can wait for without a deadlock.
 */
function awaitedBy(pod, cycles) {
  /** @type {Map<Pod, number>} */
  const awaited = new Map();
  for (const { target } of pod.components.flatMap(({ connections }) => connections)) {
    const port = tcpPort(target);
    if (target.pod === undefined || port === undefined || cycles.get(target.pod) === cycles.get(pod)) continue;
    if (!awaited.has(target.pod)) awaited.set(target.pod, port);
  }
  return [...awaited].map(([server, port]) => ({ pod: server, port }));
}

/**
 * @param {Component} target
 * @returns {number | undefined} Its own, or that of the nearest software below it.
 */
function tcpPort(target) {
  for (let at = /** @type {Component | undefined} */ (target); at !== undefined && at.kind !== 'compute'; at = at.host) {
    if (at.ports.length > 0) return at.ports.find(({ protocol }) => protocol === 'TCP')?.number;
  }
  return undefined;
}

module.exports = { linksOf, cyclesOf, awaitedBy, tcpPort };
