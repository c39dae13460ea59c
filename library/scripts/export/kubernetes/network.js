// A pod's Services, Ingress and NetworkPolicy.
'use strict';

const { resource, selectorOf } = require('./metadata');
const { fail, quoted } = require('./problems');
const { property } = require('./values');

/** @import { Component, NamedPort, Options, Pod, Resource, Stack } from './model' */

/** @type {Map<string, Component>} Who has each host and path. */
const routes = new Map();

/** @param {Stack} stack */
const portsOf = (stack) => stack.ports;
/** @param {NamedPort} port */
const isPublic = (port) => port.isPublic;
/** @param {NamedPort} port */
const isWeb = (port) => port.scheme !== undefined;
/** @param {NamedPort} port */
const servicePort = ({ name, number, protocol }) => ({ name, port: number, targetPort: number, protocol });

/**
 * @param {Pod} pod
 * @param {Set<Pod> | undefined} clients The other pods that connect to it.
 * @param {Options} options
 * @returns {Resource[]}
 */
function networkResources(pod, clients, options) {
  const ports = pod.stacks.flatMap(portsOf);
  const open = options.expose === 'ClusterIP' ? [] : ports.filter(isPublic);
  const direct = options.expose === 'Ingress' ? open.filter((port) => !isWeb(port)) : open;
  const type = options.expose === 'LoadBalancer' ? options.expose : 'NodePort';
  const resources = [];
  if (ports.length > 0) resources.push(serviceOf(pod, pod.service, direct.length === ports.length ? type : 'ClusterIP', ports, options));
  // A Service's type holds for all its ports, and a database must not go public with its web server.
  if (direct.length > 0 && direct.length < ports.length) resources.push(serviceOf(pod, `${pod.name}-public`, type, direct, options));
  if (direct.length < open.length) resources.push(ingressOf(pod, open.filter(isWeb), options));
  if (options.networkPolicies) resources.push(policyOf(pod, [...(clients ?? [])], open, options));
  return resources;
}

/**
 * @param {Pod} pod
 * @param {string} name
 * @param {string} type
 * @param {NamedPort[]} ports
 * @param {Options} options
 * @returns {Resource}
 */
function serviceOf(pod, name, type, ports, options) {
  return resource('v1', 'Service', name, pod, options, { spec: { type, selector: selectorOf(pod), ports: ports.map(servicePort) } });
}

/**
 * @param {Pod} pod
 * @param {NamedPort[]} ports
 * @param {Options} options
 * @returns {Resource}
 */
function ingressOf(pod, ports, options) {
  const rules = [];
  // The controller ends TLS, so a node that has both kinds of port is reached by the plain one.
  for (const { owner, dnsName, number } of ['http', 'https'].flatMap((scheme) => ports.filter((port) => port.scheme === scheme))) {
    const host = dnsName === undefined ? undefined : String(dnsName).toLowerCase();
    const path = String(property(owner, 'context_root') ?? '').replace(/^\/?/, '/');
    const route = `${host ?? '*'}${path}`;
    const other = routes.get(route);
    if (other === owner) continue;
    if (other !== undefined) {
      fail(owner, 'duplicate-name', `it and ${quoted(other.name)} are both served at ${quoted(route)}`, { hint: 'give them different values of "dns_name" or "context_root"' });
    }
    if (host !== undefined && !/^(\*\.)?[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/.test(host)) fail(owner, 'invalid-value', `${quoted(dnsName)} is not a DNS name`);
    routes.set(route, owner);
    rules.push({ host, http: { paths: [{ path, pathType: 'Prefix', backend: { service: { name: pod.service, port: { number } } } }] } });
  }
  return resource('networking.k8s.io/v1', 'Ingress', `${pod.name}-ingress`, pod, options, { spec: { ingressClassName: options.ingressClass, rules } });
}

/**
 * @param {Pod} pod
 * @param {Pod[]} clients
 * @param {NamedPort[]} open
 * @param {Options} options
 * @returns {Resource}
 */
function policyOf(pod, clients, open, options) {
  /** @param {NamedPort[]} ports */
  const entries = (ports) => ports.map(({ number, protocol }) => ({ port: number, protocol }));
  const ports = pod.stacks.flatMap(portsOf);
  // A pod may reach itself through its Service.
  const from = [pod, ...clients].map((client) => ({ podSelector: { matchLabels: selectorOf(client) } }));
  const ingress = [{ from, ports: entries(ports) }, { ports: entries(open) }].filter((rule) => rule.ports.length > 0);
  return resource('networking.k8s.io/v1', 'NetworkPolicy', `${pod.name}-policy`, pod, options, {
    spec: { podSelector: { matchLabels: selectorOf(pod) }, policyTypes: ['Ingress'], ingress },
  });
}

module.exports = { networkResources };
