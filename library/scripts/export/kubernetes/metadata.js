// What all resources share.
'use strict';

/** @import { Component, Options, Pod, Resource } from './model' */

/** Says which application a resource belongs to. Pods do not have it, so that they need not restart when it changes. */
const OWNER_LABEL = 'partitura/application';
/** What stands for the name of a template that has none. */
const UNNAMED = 'application';

/**
 * @param {string} app
 * @param {Options} options
 * @param {string} [name]
 * @returns {Named<string>}
 */
function labelsOf(app, options, name = app) {
  return { app, 'app.kubernetes.io/name': name, 'app.kubernetes.io/part-of': options.name, 'app.kubernetes.io/managed-by': 'partitura' };
}

/**
 * @param {string} apiVersion
 * @param {string} kind
 * @param {string} name
 * @param {{name: string, root: Component}} owner A pod, or the like for a volume.
 * @param {Options} options
 * @param {Named<any>} body
 * @returns {Resource}
 */
function resource(apiVersion, kind, name, owner, options, body) {
  const labels = labelsOf(kind === 'Service' ? name : owner.name, options, owner.name);
  labels[OWNER_LABEL] = options.owner;
  return { apiVersion, kind, metadata: { name, namespace: options.namespace, labels, annotations: { 'partitura/node': owner.root.name } }, ...body };
}

/**
 * @param {Pod} pod
 * @returns {Named<string>}
 */
function selectorOf(pod) {
  return { app: pod.name };
}

module.exports = { OWNER_LABEL, UNNAMED, labelsOf, resource, selectorOf };
