// Finds the stacks, the pods and the connections, and reports each node that has no place in them.
'use strict';

const { clout, report } = require('partitura');
const { addTo } = require('../../base/lists');
const { relationshipsOf, vertexesOfKind } = require('../../graph/graph');
const { derivesFrom, endpointsOf, isPlain, kindOfNode } = require('./kinds');
const { fileNames, labels } = require('./names');
const { isPrebuilt } = require('./prebuilt');
const { fail, quoted, warn } = require('./problems');
const { assignCalls, hasRelationshipScripts } = require('./relationships');

/** @import { Component, Connection, Kind, Pod, Stack, Topology } from './model' */

const OPERATIONS = ['create', 'configure', 'start'];
/** @type {readonly never[]} Shared, as even an empty list takes half a kilobyte. */
const NONE = [];

/** @param {Edge<RelationshipEdge>} edge */
const isHosting = (edge) => derivesFrom(edge.properties, 'relationships', 'HostedOn');
/** @param {Interface} candidate */
const isStandard = (candidate) => derivesFrom(candidate, 'interfaces', 'Standard');

/** @returns {Topology} */
function readTopology() {
  const components = readComponents();
  const all = [...components.values()];
  const guests = assignHosts(all, components);
  for (const component of all) component.kind ??= kindByRole(component, guests);
  const tops = findTops(all, guests);
  const containers = labels(tops.map((top) => top.name));
  /** @type {Pod[]} */
  const pods = [];
  const stacks = tops.map((top, at) => placeStack(top, containers[at], pods));
  for (const source of all) if (source.edges.length > 0) source.connections = findConnections(source, components);
  const connections = all.flatMap((source) => source.connections);
  if (all.every(({ kind, pod }) => kind === 'storage' || (kind === 'runtime' && pod === undefined))) {
    report({ code: 'unsupported', message: 'the topology has no node to run' });
  }
  for (const component of all) if (component.pod !== undefined && hasRelationshipScripts(component.id)) assignCalls(component, components);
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
      endpoints: endpointsOf(node), connections: NONE, operations: new Map(), inputs: new Map(), ports: NONE, calls: NONE,
    };
    const operations = lifecycleOf(node)?.operations;
    for (const name of OPERATIONS) if (operations?.[name] !== undefined) component.operations.set(name, operations[name]);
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
 * @param {Component[]} all
 * @param {Map<string, Component>} components
 * @returns {Map<Component, Component[]>} What each node hosts.
 */
function assignHosts(all, components) {
  /** @type {Map<Component, Component[]>} */
  const guests = new Map();
  for (const component of all) {
    if (component.kind !== 'compute' && component.kind !== 'storage') component.host = findHost(component, components);
    if (component.host !== undefined) addTo(guests, component.host, component);
  }
  return guests;
}

/**
 * @param {Component} component One whose type means nothing here.
 * @param {Map<Component, Component[]>} guests
 * @returns {Kind | undefined} What a run would take it for. Undefined after a report.
 */
function kindByRole(component, guests) {
  const { id, node, operations, host } = component;
  if (isPlain(node)) {
    if ([...operations.values()].some(({ implementation }) => implementation !== undefined) || hasRelationshipScripts(id)) return 'software';
    if (host === undefined && guests.has(component)) return 'compute';
  }
  fail(component, 'unsupported', `its type ${quoted(node.type)} has no counterpart in Kubernetes`, {
    hint: isPlain(node)
      ? 'with a create, configure or start script it would be a software component'
      : 'the types that have one derive from Compute, SoftwareComponent, WebApplication, Database, Container.Application or BlockStorage',
  });
  return undefined;
}

/**
 * Walks up from the nodes that a pod can stand on.
 * @param {Component[]} all
 * @param {Map<Component, Component[]>} guests
 * @returns {Component[]} The nodes that were reached and host nothing.
 */
function findTops(all, guests) {
  /** @param {Component} component */
  const isTop = (component) => !guests.has(component);
  // The cluster is the runtime, and a prebuilt image needs no Compute.
  /** @param {Component} component */
  const standsAlone = (component) => (isTop(component) ? isPrebuilt(component) : component.kind === 'runtime');
  const reached = new Set(all.filter((each) => each.kind === 'compute' || (each.host === undefined && standsAlone(each))));
  for (const component of reached) for (const guest of guests.get(component) ?? []) reached.add(guest);

  for (const component of all) {
    if (reached.has(component) || component.kind === 'storage' || component.kind === undefined) continue;
    if (component.kind === 'runtime' && component.host === undefined) {
      warn(component, 'ignored', 'it gets no pod, as it hosts nothing');
      continue;
    }
    const cause = component.host === undefined ? 'it has no host' : `its host ${quoted(component.host.name)} is not hosted on a Compute`;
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

module.exports = { readTopology, lifecycleOf };
