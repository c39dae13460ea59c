// Which application the resources belong to.
'use strict';

const { clout, fingerprint, mask } = require('partitura');
const { concealed } = require('../../base/secrets');
const { vertexesOfKind } = require('../../graph/graph');
const { labels } = require('./names');

const FILE_STEM = /([^/!]*?)(\.[^./]*)?$/;
// What follows is a tag or a query, and what precedes may hold a login.
const BARE_NAME = /^(?:[^?]*\/)?([^/:@?]*)/;
const DIGITS = 8;

/**
 * Two templates without a name must not pass for one application, even if their files and their nodes have the same
 * names. Inputs have no part in this, and secrets are masked. The dot keeps it apart from every name.
 * @returns {string} The template's file name and a digest of its content.
 */
function unnamedOwner() {
  const nodes = vertexesOfKind('NodeTemplate').map(([, vertex]) => vertex.properties).sort((a, b) => (a.name < b.name ? -1 : 1));
  const { description, files } = clout.properties.tosca;
  const content = [description ?? '', Object.keys(files).sort(), nodes.map(nodeDigest)];
  const stem = FILE_STEM.exec(nodes[0]?.location?.url ?? '')?.[1] || 'template';
  return `${labels([stem])[0]}.${fingerprint(content).slice(0, DIGITS)}`;
}

/**
 * @param {NodeTemplate} node
 * @returns {string}
 */
function nodeDigest({ name, type, properties, artifacts }) {
  // An image is in none of the Clout's files.
  const outline = [name, type, ...Object.values(artifacts).map(({ filename }) => BARE_NAME.exec(filename)?.[1]).sort()].join(' ');
  if (Object.keys(properties).length === 0) return outline;
  // Only in a coerced Clout do properties hold what is made from secrets.
  return `${outline} ${fingerprint(clout.metadata.partitura.coerced ? mask(properties) : concealed('properties', properties))}`;
}

module.exports = { unnamedOwner };
