// Finds the stacks, the pods and the connections, and reports each node that has no place in them.
'use strict';

const { clout, pluck, report } = require('partitura');
const { addTo } = require('../../base/lists');
const { relationshipsOf, vertexesOfKind } = require('../../graph/graph');
const { derivesFrom, endpointsOf, kindOfNode } = require('./kinds');
const { fileNames, labels } = require('./names');
const { isPrebuilt } = require('./prebuilt');
const { fail, quoted, warn } = require('./problems');

/** @import { Component, Connection, Pod, Stack, Topology } from './model' */

const OPERATIONS = ['create', 'configure', 'start'];
/** @type {readonly never[]} Shared, as even an empty list takes half a kilobyte. */
const NONE = [];
const IMPLEMENTATIONS = ['*', 'properties', 'interfaces', '*', 'operations', '*', 'implementation'];

/** @param {Edge<RelationshipEdge>} edge */
const isHosting = (edge) => derivesFrom(edge.properties, 'relationships', 'HostedOn');
/** @param {Interface} candidate */
const isStandard = (candidate) => derivesFrom(candidate, 'interfaces', 'Standard');

/** @returns {Topology} */
function readTopology() {
  const components = readComponents();
  const all = [...components.values()];
  const tops = findTops(all, components);
  const containers = labels(tops.map((top) => top.name));
  /** @type {Pod[]} */
  const pods = [];
  const stacks = tops.map((top, at) => placeStack(top, containers[at], pods));
  for (const source of all) if (source.edges.length > 0) source.connections = findConnections(source, components);
  const connections = all.flatMap((source) => source.connections);
  if (all.every((component) => component.kind === 'storage')) {
    report({ code: 'unsupported', message: 'the topology has no node to run' });
  }
  for (const component of all) if (component.pod !== undefined) checkPlaced(component, component.pod);
  return { components, stacks, pods, connections };
}

/** @returns {Map<string, Component>} By ID, in order of name. */
function readComponents() {
  const vertexes = vertexesOfKind('NodeTemplate').filter((entry) => entry[1].properties.instances?.length !== 0);
  const ids = vertexes.map((entry) => entry[0]).sort();
  const names = ids.map((id) => String(clout.vertexes[id].properties.name ?? id));
  const files = fileNames(names);
  const components = new Map();
  ids.forEach((id, at) => {
    const vertex = clout.vertexes[id];
    const node = vertex.properties;
    /** @type {Component} */
    const component = {
      id, name: names[at], fileName: files[at], node, kind: kindOfNode(node), edges: relationshipsOf(vertex),
      endpoints: endpointsOf(node), connections: NONE, operations: new Map(), inputs: new Map(), ports: NONE,
    };
    const operations = lifecycleOf(node)?.operations;
    for (const name of OPERATIONS) if (operations?.[name] !== undefined) component.operations.set(name, operations[name]);
    if (component.kind === undefined) {
      fail(component, 'unsupported', `its type ${quoted(node.type)} has no counterpart in Kubernetes`, {
        hint: 'the types that have one derive from Compute, SoftwareComponent, WebApplication, Database, Container.Application or BlockStorage',
      });
    }
    components.set(id, component);
  });
  return components;
}

/**
 * @param {NodeTemplate} node
 * @returns {Interface | undefined}
 */
function lifecycleOf(node) {
  return 'interfaces' in node ? node.interfaces.Standard ?? Object.values(node.interfaces).find(isStandard) : undefined;
}

/**
 * Sets each node's host, and walks up from the nodes that a pod can stand on.
 * @param {Component[]} all
 * @param {Map<string, Component>} components
 * @returns {Component[]} The nodes that were reached and host nothing.
 */
function findTops(all, components) {
  /** @type {Map<Component, Component[]>} */
  const guests = new Map();
  for (const component of all) {
    if (component.kind !== 'compute' && component.kind !== 'storage') component.host = findHost(component, components);
    if (component.host !== undefined) addTo(guests, component.host, component);
  }
  /** @param {Component} component */
  const isTop = (component) => !guests.has(component);
  // A prebuilt image needs no Compute.
  /** @param {Component} component */
  const standsAlone = (component) =>
    isTop(component) ? isPrebuilt(component) : component.kind === 'runtime' && guests.get(component)?.every(isPrebuilt);
  const reached = new Set(all.filter((each) => each.kind === 'compute' || (each.host === undefined && standsAlone(each))));
  for (const component of reached) for (const guest of guests.get(component) ?? []) reached.add(guest);

  for (const component of all) {
    if (reached.has(component) || component.kind === 'storage' || component.kind === undefined) continue;
    const cause = component.host === undefined ? 'it has no host' : `its host ${quoted(component.host.name)} stands on no Compute`;
    fail(component, 'unhosted', cause, { hint: 'a chain of HostedOn relationships must lead from it to a Compute' });
  }
  return all.filter((component) => reached.has(component) && isTop(component));
}

/**
 * @param {Component} component
 * @param {Map<string, Component>} components
 * @returns {Component | undefined}
 */
function findHost(component, components) {
  let edges = component.edges.filter(isHosting);
  if (edges.length === 0) edges = component.edges.filter((edge) => edge.properties.name === 'host');
  if (edges.length === 1) return components.get(edges[0].targetID);
  const hosts = [...new Set(edges.flatMap((edge) => components.get(edge.targetID) ?? []))];
  if (hosts.length > 1) {
    fail(component, 'unsupported', `it has several hosts, ${hosts.map((host) => quoted(host.name)).join(' and ')}, and a container has one`);
  }
  return hosts[0];
}

/**
 * @param {Component} top
 * @param {string} container
 * @param {Pod[]} pods A pod is added for the first stack on its Compute, and named after it.
 * @returns {Stack}
 */
function placeStack(top, container, pods) {
  const components = [top];
  for (let host = top.host; host !== undefined; host = host.host) components.push(host);
  const root = components.reverse()[0];
  const pod = root.pod ?? { name: container, service: `${container}-service`, root, stacks: [], components: [] };
  if (root.pod === undefined) pods.push(pod);
  for (const component of components) {
    if (component.pod === undefined) pod.components.push(component);
    component.pod = pod;
  }
  const stack = { top, components, container, pod, ports: [] };
  pod.stacks.push(stack);
  return stack;
}

/**
 * @param {Component} source
 * @param {Map<string, Component>} components
 * @returns {Connection[]} One for each requirement and target, whatever their instances.
 */
function findConnections(source, components) {
  const connections = [];
  const seen = new Set();
  for (const { properties: relationship, targetID } of source.edges) {
    const target = components.get(targetID);
    const key = `${relationship.requirement} ${targetID}`;
    if (source.pod === undefined || target?.pod === undefined || seen.has(key)) continue;
    seen.add(key);
    const capability = target.node.capabilities[relationship.capability];
    const toEndpoint = capability !== undefined && derivesFrom(capability, 'capabilities', 'Endpoint');
    if (!toEndpoint && !derivesFrom(relationship, 'relationships', 'ConnectsTo')) continue;
    connections.push({ name: relationship.name, requirement: relationship.requirement, source, target });
  }
  return connections;
}

/**
 * @param {Component} component
 * @param {Pod} pod
 */
function checkPlaced(component, { root }) {
  const count = component.node.instances?.length;
  const rootCount = root.node.instances?.length ?? 1;
  if (count !== undefined && count !== rootCount) {
    fail(component, 'unsupported', `its count is ${count} and that of ${quoted(root.name)} is ${rootCount}, but a pod is replicated as a whole`);
  }
  // Few relationships have any, and this look makes no views.
  if (pluck(clout.vertexes[component.id].edgesOut, IMPLEMENTATIONS) !== undefined) warnOfRelationshipScripts(component);
}

/** @param {Component} component */
function warnOfRelationshipScripts(component) {
  for (const { properties: relationship } of component.edges) {
    for (const { operations } of Object.values(relationship.interfaces)) {
      for (const [name, { implementation, location }] of Object.entries(operations)) {
        if (implementation === undefined) continue;
        const cause = `operation ${quoted(name)} of its relationship ${quoted(relationship.name)} is not run`;
        warn(component, 'ignored', cause, { location, hint: 'only a node\'s create, configure and start are' });
      }
    }
  }
}

module.exports = { readTopology, lifecycleOf };
