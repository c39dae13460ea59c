// The ports of nodes, containers and pods.
'use strict';

const { report } = require('partitura');
const { suggestion } = require('../../base/problems');
const { derivesFrom, isDatabase } = require('./kinds');
const { portName } = require('./names');
const { isPrebuilt } = require('./prebuilt');
const { fail, quoted } = require('./problems');
const { assign, capabilityProperty, holdsSecret, property, readAny } = require('./values');

/** @import { Component, NamedPort, Options, Pod, Port, Stack, Topology } from './model' */

const HTTP = 80;
const HTTPS = 443;
const MYSQL = 3306;
const LONGEST_RANGE = 100;

/**
 * Gives ports their defaults in the Clout, where inputs will read them.
 * @param {Component[]} components Hosts come before what they host.
 * @returns {Set<Component>} The web applications that had no port.
 */
function assignDefaultPorts(components) {
  /** @type {[Named<Value>, number][]} */
  const defaults = [];
  const plainWeb = new Set();
  for (const component of components) {
    const { kind, node } = component;
    if (kind === 'mysql' && property(component, 'port') === undefined) defaults.push([node.properties, MYSQL]);
    for (const name of component.endpoints) {
      if (capabilityProperty(component, name, 'port') !== undefined || capabilityProperty(component, name, 'ports') !== undefined) continue;
      const properties = node.capabilities[name].properties;
      if (kind === 'webApplication' && name === 'app_endpoint') {
        plainWeb.add(component);
        defaults.push([properties, HTTP]);
      } else if (name === 'database_endpoint' && isDatabase(component)) {
        const port = databasePort(component) ?? databasePort(component.host);
        if (port !== undefined) defaults.push([properties, port]);
      } else if (isPrebuilt(component)) {
        defaults.push([properties, HTTP]);
      }
    }
  }
  for (const [holder, port] of defaults) assign(holder, 'port', port);
  return plainWeb;
}

/**
 * @param {Component | undefined} component
 * @returns {number | undefined}
 */
function databasePort(component) {
  if (component === undefined || !isDatabase(component)) return undefined;
  return property(component, 'port') ?? (component.kind === 'mysql' ? MYSQL : undefined);
}

/**
 * Sets the ports of all nodes and stacks, and checks that each connection finds one.
 * @param {Topology} topology
 * @param {Set<Component>} plainWeb
 * @param {Options} options
 */
function readPorts({ components, pods, connections }, plainWeb, options) {
  for (const pod of pods) {
    for (const component of pod.components) {
      const ports = portsOf(component);
      const web = plainWeb.has(component) ? ports.find((port) => port.number === HTTP) : undefined;
      if (web !== undefined) {
        web.scheme ??= 'http';
        ports.push({ ...web, number: HTTPS, scheme: 'https', urlPath: undefined });
      }
      if (ports.length > 0) component.ports = ports;
    }
    for (const { top } of pod.stacks) {
      const isAssumed = top.kind === 'docker' && top.endpoints.length === 0 && pod.stacks.length === 1;
      if (!isAssumed && (top.kind !== 'apache' || top.ports.length > 0)) continue;
      top.ports = [{ number: HTTP, protocol: 'TCP', owner: top, scheme: 'http', isPublic: false, isAssumed }];
    }
  }
  for (const name of options.public) publish(name, components);
  for (const pod of pods) sharePorts(pod);
  const served = new Set(pods.filter(hasService));
  for (const { source, target, name, requirement } of connections) {
    if (target.pod === undefined || target.pod === source.pod || served.has(target.pod)) continue;
    fail(source, 'missing-value', `its requirement ${quoted(name)} connects to ${quoted(target.name)}, whose pod has no port and so no Service`, {
      location: source.node.requirements[requirement]?.location,
      hint: `give an endpoint of ${quoted(target.name)} a port`,
    });
  }
}

/** @param {Stack} stack */
const hasPorts = (stack) => stack.ports.length > 0;

/**
 * @param {Pod} pod
 * @returns {boolean}
 */
function hasService(pod) {
  return pod.stacks.some(hasPorts);
}

/**
 * @param {string} name
 * @param {Map<string, Component>} components
 */
function publish(name, components) {
  const component = components.get(`node:${name}`);
  if (component === undefined) {
    const hint = suggestion(name, [...components.values()].map((each) => each.name));
    report({ code: 'unknown-node', message: `the argument "public" names the unknown node ${quoted(name)}`, hint });
    return;
  }
  if (component.ports.length === 0) fail(component, 'invalid-argument', 'the argument "public" names it, but it has no port');
  for (const port of component.ports) port.isPublic = true;
}

/**
 * @param {Component} owner
 * @returns {Port[]}
 */
function portsOf(owner) {
  /** @type {Port[]} */
  const ports = [];
  for (const name of owner.endpoints) {
    const number = capabilityProperty(owner, name, 'port');
    const specifications = capabilityProperty(owner, name, 'ports');
    if (number === undefined && specifications === undefined) continue;
    const isPublic = derivesFrom(owner.node.capabilities[name], 'capabilities', 'Endpoint.Public') || capabilityProperty(owner, name, 'network_name') === 'PUBLIC';
    const dnsName = capabilityProperty(owner, name, 'dns_name');
    const protocol = String(capabilityProperty(owner, name, 'protocol')).toLowerCase();
    const isSecure = protocol === 'https' || (protocol === 'http' && capabilityProperty(owner, name, 'secure'));
    const scheme = isSecure ? 'https' : protocol === 'http' ? protocol : undefined;
    if (number !== undefined) {
      ports.push({ owner, isPublic, dnsName, number, protocol: transport(protocol), scheme, urlPath: capabilityProperty(owner, name, 'url_path', readProbePath) });
    }
    if (specifications === undefined) continue;
    for (const specification of Object.values(specifications)) {
      for (const each of numbersOf(owner, specification)) ports.push({ owner, isPublic, dnsName, number: each, protocol: transport(specification.protocol) });
    }
  }
  const number = databasePort(owner);
  if (number !== undefined) ports.push({ owner, number, protocol: 'TCP', isPublic: false });
  return ports.filter(checkNumber);
}

/** @type {typeof readAny} A probe cannot read a Secret, so it does without a path that holds one. */
const readProbePath = (owner, value, what) => {
  const path = readAny(owner, value, what);
  return path !== undefined && holdsSecret('text', /** @type {Value} */ (value), { vertex: owner.id }) ? undefined : path;
};

/**
 * @param {Port} port
 * @returns {boolean} Whether it is valid.
 */
function checkNumber({ owner, number }) {
  const isValid = Number.isInteger(number) && number >= 1 && number <= 65535;
  if (!isValid) fail(owner, 'invalid-value', `its port ${number} is not between 1 and 65535`);
  return isValid;
}

/**
 * @param {unknown} protocol
 * @returns {Port['protocol']}
 */
function transport(protocol) {
  return protocol === 'udp' ? 'UDP' : protocol === 'sctp' ? 'SCTP' : 'TCP';
}

/**
 * @param {Component} owner
 * @param {Named<any>} specification A PortSpec.
 * @returns {number[]}
 */
function numbersOf(owner, { protocol, target, target_range: targets, source, source_range: sources }) {
  const chosen = target ?? targets ?? source ?? sources;
  if (protocol === 'igmp') fail(owner, 'unsupported', 'a Service cannot carry the protocol igmp');
  if (chosen === undefined || chosen === null) return [];
  if (typeof chosen !== 'object') return [chosen];
  const length = Number(chosen.upper) - chosen.lower + 1;
  if (length <= LONGEST_RANGE) return Array.from({ length }, (_, at) => chosen.lower + at);
  fail(owner, 'limit', `a range of ${length} ports is too long for a Service, which lists each; the limit is ${LONGEST_RANGE}`);
  return [];
}

/** @param {Component} component */
const ownPorts = (component) => component.ports;

/**
 * Gives each port to its stack. A pod's containers share one network, so only one can have it.
 * @param {Pod} pod
 */
function sharePorts(pod) {
  const names = new Set();
  /** @type {Map<string, {port: NamedPort, holder: Component}>} */
  const claims = new Map();
  for (const stack of pod.stacks) {
    for (const port of stack.components.toReversed().flatMap(ownPorts)) {
      // The Compute is in every stack, and its own ports go to the first.
      if (port.owner.kind === 'compute' && stack !== pod.stacks[0]) continue;
      const key = `${port.number}/${port.protocol}`;
      const claim = claims.get(key);
      if (claim === undefined) {
        const named = { ...port, name: portName(stack.container, port, names) };
        claims.set(key, { port: named, holder: stack.top });
        stack.ports.push(named);
      } else if (claim.holder === stack.top) {
        claim.port.isPublic ||= port.isPublic;
      } else {
        const cause = `its stack and that of ${quoted(claim.holder.name)} both use port ${key} in the pod of ${quoted(pod.root.name)}`;
        fail(stack.top, 'port-conflict', cause, {
          hint: 'each stack is a container with its own copy of the nodes below it; give them different ports or different Computes',
          notes: [{ message: 'the other stack is here', location: claim.holder.node.location }],
        });
      }
    }
  }
}

module.exports = { assignDefaultPorts, hasService, readPorts };
