// What all resources share.
'use strict';

/** @import { Component, Options, Pod, Resource } from './model' */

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
  return { apiVersion, kind, metadata: { name, namespace: options.namespace, labels, annotations: { 'partitura/node': owner.root.name } }, ...body };
}

/**
 * @param {Pod} pod
 * @returns {Named<string>}
 */
function selectorOf(pod) {
  return { app: pod.name };
}

module.exports = { labelsOf, resource, selectorOf };
