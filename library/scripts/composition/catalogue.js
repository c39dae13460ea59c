// The implementations on offer: those given with --with, and those that an archive brought with it.
'use strict';

const { clout, documents, locate, report } = require('partitura');
const { addTo } = require('../base/lists');
const { isClout, otherServices, unselected } = require('../graph/directives');
const { SUBSTITUTION_ID, checkJoinable } = require('./parts');
const { compositionOf } = require('./record');
const { isStatus } = require('./statuses');

/** @import { Catalogue } from './model' */

/** Reports each document that is of no use to substitution. */
function checkDocuments() {
  const services = otherServices();
  const needsServices = services.length > 0 && [clout, ...Object.values(documents).filter(isClout)].some((owner) => unselected(owner).length > 0);
  for (const [name, document] of Object.entries(documents)) {
    if (isStatus(name)) continue;
    const location = locate(name, []);
    if (!isClout(document)) {
      report({ code: 'invalid-clout', message: `implementation "${name}" is not a Clout`, location, hint: 'make one with `tosca compile`' });
    } else if (SUBSTITUTION_ID in document.vertexes) {
      checkJoinable(document, `implementation "${name}"`, location);
    } else if (!needsServices || !services.includes(name)) {
      report({ code: 'missing-key', message: `implementation "${name}" has no "substitution_mappings"`, location });
    }
  }
}

/** @returns {Catalogue} */
function readImplementations() {
  /** @type {Catalogue} */
  const catalogue = { all: [], byType: new Map() };
  /** @type {(offered: Named<unknown>, scope?: string) => void} */
  const add = (offered, scope) => {
    for (const [name, source] of Object.entries(offered)) {
      if (!isClout(source) || !(SUBSTITUTION_ID in source.vertexes)) continue;
      const { vertexes } = source;
      const implementation = { name, clout: source, mapping: vertexes[SUBSTITUTION_ID], size: Object.keys(vertexes).length, scope, position: catalogue.all.length };
      catalogue.all.push(implementation);
      for (const type of Object.keys(implementation.mapping.properties.types)) addTo(catalogue.byType, type, implementation);
    }
  };
  add(documents);
  add(clout.properties.tosca.implementations ?? {}, '');
  for (const [part, { implementations }] of Object.entries(compositionOf().parts)) add(implementations ?? {}, `${part}/`);
  return catalogue;
}

module.exports = { checkDocuments, readImplementations };
