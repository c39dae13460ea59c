// Finds the relationships that ask for hosts, and evaluates what they ask.
'use strict';

const { clout, report } = require('partitura');
const { known } = require('../base/known');
const { isInteger, own } = require('../base/plain');
const { show } = require('../base/text');
const { relationshipsOf, typeMember, vertexesOfKind } = require('../graph/graph');

/** @import { Facts, Request } from './model' */

const MAX_INSTALLATIONS = 250000;

/**
 * @param {Facts} facts
 * @returns {Request[]} In source order, without those that are faulty.
 */
function readRequests(facts) {
  const requests = [];
  let installations = 0;
  for (const [id, vertex] of vertexesOfKind('NodeTemplate')) {
    for (const edge of relationshipsOf(vertex)) {
      delete edge.metadata.partitura?.installations;
      const provider = providerOf(edge, facts);
      const request = asksForHosts(edge.properties, own(facts.providers, provider) !== undefined) && readRequest(id, edge, provider);
      if (!request) continue;
      installations += request.hostCount * request.installationsPerHost;
      if (installations > MAX_INSTALLATIONS) {
        const asked = `host_count ${request.hostCount} with installations_per_host ${request.installationsPerHost}`;
        const message = `${request.what}: ${asked} takes the topology over the limit of ${MAX_INSTALLATIONS} installations`;
        report({ code: 'limit', message, location: request.location });
        return [];
      }
      requests.push(request);
    }
  }
  return requests;
}

/**
 * The inventory may know a provider by the abstract node that it implements.
 * @param {Edge} edge
 * @param {Facts} facts
 * @returns {string}
 */
function providerOf({ targetID, properties: { via } }, { providers }) {
  const { name } = clout.vertexes[targetID].properties;
  const abstract = via === undefined ? undefined : own(clout.vertexes, via.vertex)?.properties.name;
  return abstract !== undefined && own(providers, name) === undefined && own(providers, abstract) !== undefined ? abstract : name;
}

/**
 * Many types have a "selector" of another meaning, so that alone counts only towards a known provider.
 * @param {RelationshipEdge} relationship
 * @param {boolean} toProvider
 * @returns {boolean}
 */
function asksForHosts({ type }, toProvider) {
  /** @type {(name: string) => boolean} */
  const declares = (name) => typeMember('relationships', type, 'properties', name) !== undefined;
  return declares('host_count') || declares('installations_per_host') || (toProvider && declares('selector'));
}

/**
 * @param {string} id
 * @param {Edge<RelationshipEdge>} edge
 * @param {string} provider
 * @returns {Request | undefined} Undefined after a report.
 */
function readRequest(id, edge, provider) {
  /** @type {Vertex<NodeTemplate>} */
  const vertex = clout.vertexes[id];
  const node = vertex.properties;
  const { name, requirement, sourceIndex, targetIndex, properties } = edge.properties;
  const what = `requirement "${name}" of node "${node.name}${sourceIndex === undefined ? '' : `[${sourceIndex}]`}"`;
  const location = node.requirements[requirement]?.location ?? node.location;
  let sound = true;

  /** @type {(property: string, fallback: Plain, needs: string, holds: (value: Plain) => boolean) => Plain} */
  const read = (property, fallback, needs, holds) => {
    const subject = `property "${property}" of ${what}`;
    const written = own(properties, property);
    const value = written === undefined ? null : known(written, { vertex: id, index: sourceIndex, edge }, () => [subject, location]);
    if (value === null) return fallback;
    if (value !== undefined && holds(value)) return value;
    if (value !== undefined) report({ code: 'invalid-value', message: `${subject}: ${show(value)} is not ${needs}`, location });
    sound = false;
    return fallback;
  };
  /** @type {(property: string, least: number) => number} */
  const count = (property, least) => Number(read(property, 1, `an integer of ${least} or more`, (value) => isInteger(value) && value >= least));

  const request = {
    vertex,
    edge,
    what,
    location,
    provider,
    providerNode: clout.vertexes[edge.targetID].properties,
    providerSite: { vertex: edge.targetID, index: targetIndex },
    selector: read('selector', null, 'a selector', () => true),
    hostCount: count('host_count', 0),
    installationsPerHost: count('installations_per_host', 1),
    provision: read('provision', false, 'a boolean', (value) => typeof value === 'boolean') === true,
  };
  return sound ? request : undefined;
}

module.exports = { readRequests };
