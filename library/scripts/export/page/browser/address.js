// Keeps the view, the selection and the search in the page's address.
'use strict';

const { html } = require('./elements');

const PLACE_KEYS = /** @type {const} */ (['view', 'host', 'stages', 'select', 'search']);

/**
 * @param {string} address A fragment, with its "#".
 * @returns {Page.Place}
 */
function placeAt(address) {
  const given = new URLSearchParams(address.slice(1));
  return Object.fromEntries(PLACE_KEYS.flatMap((key) => (given.has(key) ? [[key, given.get(key)]] : [])));
}

/**
 * @param {Page.Place} place
 * @returns {string}
 */
function addressOf(place) {
  const given = new URLSearchParams(PLACE_KEYS.flatMap((key) => (place[key] === undefined ? [] : [[key, place[key]]])));
  return `#${String(given).replaceAll('%3A', ':').replaceAll('%2F', '/')}`;
}

/**
 * @param {string} text
 * @param {Page.Place} place
 * @returns {HTMLElement}
 */
function linkTo(text, place) {
  return html('a', [text], { href: addressOf(place) });
}

module.exports = { PLACE_KEYS, placeAt, addressOf, linkTo };
