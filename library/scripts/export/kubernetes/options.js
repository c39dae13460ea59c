// The script's arguments.
'use strict';

const { args, clout, documents, report } = require('partitura');
const { suggestOrList } = require('../../base/problems');
const { vertexesOfKind } = require('../../graph/graph');
const { UNNAMED } = require('./metadata');
const { labels } = require('./names');
const { unnamedOwner } = require('./owner');
const { quoted } = require('./problems');

/** @import { Options } from './model' */

/** @type {[RegExp, string]} */
const SWITCH = [/^(true|false)$/, 'true or false'];
/** @type {[RegExp, string]} */
const LABEL = [/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, 'up to 63 lower-case letters, digits and inner hyphens'];
/** @type {[RegExp, string]} */
const SUBDOMAIN = [/^(?=.{1,253}$)[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/, 'the name of a Kubernetes object'];

/** @type {Map<string, [RegExp, string]>} */
const FORMS = new Map([
  ['name', LABEL],
  ['namespace', LABEL],
  ['repository', [/^([A-Za-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?(\/[a-z0-9][a-z0-9._-]*)+$/, '[REGISTRY/]USER/REPOSITORY']],
  ['export', SWITCH],
  ['expose', [/^(NodePort|LoadBalancer|Ingress|ClusterIP)$/, 'NodePort, LoadBalancer, Ingress or ClusterIP']],
  ['public', [/./, 'names of nodes, with commas between']],
  ['autoscale', SWITCH],
  ['wait', SWITCH],
  ['network-policies', SWITCH],
  ['pull-secret', SUBDOMAIN],
  ['storage-class', SUBDOMAIN],
  ['ingress-class', SUBDOMAIN],
]);

/**
 * @param {string} what
 * @param {string} name
 * @param {string[]} known
 */
function reportUnknown(what, name, known) {
  const hint = suggestOrList(name, known, `${what}s`);
  report({ code: 'invalid-argument', message: `tosca.kubernetes takes no ${what} ${quoted(name)}`, hint });
}

/** @returns {Options} */
function readOptions() {
  for (const name of Object.keys(args)) {
    const form = FORMS.get(name);
    if (form === undefined) reportUnknown('argument', name, [...FORMS.keys()]);
    else if (!form[0].test(args[name])) report({ code: 'invalid-argument', message: `the argument "${name}" must be ${form[1]}` });
  }
  const known = ['images', 'digests'];
  for (const name of Object.keys(documents)) if (!known.includes(name)) reportUnknown('document', name, known);
  const written = clout.properties.tosca.metadata.template_name;
  const name = args.name ?? (written ? labels([String(written)])[0] : undefined);
  return {
    name: name ?? UNNAMED,
    owner: name ?? unnamedOwner(),
    isUnnamed: name === undefined,
    paused: vertexesOfKind('NodeTemplate').flatMap(([, { properties }]) => (properties.instances?.length === 0 ? labels([properties.name]) : [])),
    namespace: args.namespace,
    repository: args.repository,
    export: args.export === 'true',
    expose: args.expose ?? 'NodePort',
    public: args.public?.split(',') ?? [],
    autoscale: args.autoscale === 'true',
    wait: args.wait === 'true',
    networkPolicies: args['network-policies'] === 'true',
    pullSecret: args['pull-secret'],
    storageClass: args['storage-class'],
    ingressClass: args['ingress-class'],
  };
}

module.exports = { readOptions };
