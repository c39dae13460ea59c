// Reads what runs have stored about another service's nodes, from the output of `clout status -f json`.
'use strict';

const { documents, locate, report } = require('partitura');
const { otherServices } = require('../graph/directives');

const SUFFIX = '.status';
const MASK = '********';

/**
 * @param {string} name Of a document.
 * @returns {boolean} Whether it is named as the status of a service that is given too.
 */
function isStatus(name) {
  return name.endsWith(SUFFIX) && otherServices().includes(name.slice(0, -SUFFIX.length));
}

/**
 * @param {any} plain
 * @returns {boolean}
 */
function holdsMask(plain) {
  return typeof plain === 'string' ? plain.includes(MASK) : plain !== null && typeof plain === 'object' && Object.values(plain).some(holdsMask);
}

/**
 * @param {NodeTemplate} standIn Bound to a node of another service.
 * @returns {(capability?: string) => [string, Plain | undefined][]} The stored attributes of that node or of a capability. A secret has no value.
 */
function storedAttributes({ name, selected, location }) {
  const document = selected?.document + SUFFIX;
  if (!Object.hasOwn(documents, document)) return () => [];
  const nodes = documents[document]?.nodes;
  const found = Array.isArray(nodes) ? nodes.find((node) => node?.node === selected?.node && node.instance === (selected?.index ?? 0)) : undefined;
  if (found === undefined) {
    const hint = 'give the output of clout status -f json for the same service';
    report({ code: 'invalid-value', message: `"${document}" does not have the node "${selected?.node}", which "${name}" selects`, location: locate(document, []) ?? location, hint });
  }
  return (capability) => {
    const holder = capability === undefined ? found : found?.capabilities?.find((/** @type {any} */ other) => other.capability === capability);
    return Object.entries(holder?.attributes ?? {}).map(([attribute, value]) => [attribute, holdsMask(value) ? undefined : value]);
  };
}

module.exports = { isStatus, storedAttributes };
