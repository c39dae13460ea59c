// The steps of allocation. Either every relationship gets its hosts, or the Clout gets none.
'use strict';

const { clout, documents, failed } = require('partitura');
const { marks } = require('../graph/graph');
const { Chooser } = require('./choice');
const { readEarlier } = require('./earlier');
const { readInventory } = require('./inventory');
const { readRequests } = require('./requests');

/** @import { Facts, Placement, Request } from './model' */

const HOST = marks('Host', 'allocate');
const INSTALLATION = marks('Installation', 'allocate');

function allocate() {
  const facts = gatherFacts();
  if (failed()) return;
  const requests = readRequests(facts);
  const chooser = new Chooser(facts);
  const placements = requests.map((request) => chooser.choose(request));
  if (failed()) return;

  clout.properties.tosca.allocation = facts;
  requests.forEach((request, at) => install(request, placements[at]));
}

/** @returns {Facts} From the documents given, and for want of an inventory from an earlier allocation's record. */
function gatherFacts() {
  const { inventory, record } = documents;
  // A deployment's record names each Clout that one of its instances comes from.
  const olds = Array.from(record?.clouts ?? ['old'], (name) => documents[name]);
  const [old] = olds;
  const earlier = old === undefined ? undefined : readEarlier(olds);
  if (inventory !== undefined) return { providers: readInventory(inventory), earlier };
  /** @type {Partial<Facts>} */
  const recorded = clout.properties.tosca.allocation ?? old?.properties?.tosca?.allocation ?? {};
  return { providers: recorded.providers ?? {}, earlier: old === undefined ? recorded.earlier : earlier };
}

/**
 * @param {Request} request
 * @param {Placement[]} hosts
 */
function install({ vertex, edge, provider, installationsPerHost }, hosts) {
  const { name, requirement, sourceIndex } = edge.properties;
  for (const host of hosts) {
    const targetID = `host:${provider}/${host.name.replaceAll('%', '%25').replaceAll('/', '%2F')}`;
    clout.vertexes[targetID] ??= {
      metadata: HOST,
      properties: {
        name: host.name,
        provider,
        attributes: host.attributes,
        provision: host.offering === undefined ? undefined : true,
        offering: host.offering,
      },
      edgesOut: [],
    };
    for (let index = 0; index < installationsPerHost; index++) {
      vertex.edgesOut.push({ metadata: INSTALLATION, properties: { name, requirement, sourceIndex, index }, targetID });
    }
  }
  edge.metadata.partitura = { ...edge.metadata.partitura, installations: hosts.length * installationsPerHost };
}

module.exports = { allocate };
