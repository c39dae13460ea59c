// Masks what the Clout holds, or a masked evaluation has made.
'use strict';

const { mask } = require('partitura');

/**
 * @template T
 * @param {string} name
 * @param {T} value
 * @param {'inputs' | 'outputs'} [section] Where the name is that of one of the topology's.
 * @returns {T} Masked by its name and by those inside it. A text that merely equals a secret stays.
 */
function concealed(name, value, section) {
  return mask({ [name]: value }, { search: false, section })[name];
}

/**
 * @param {string} name
 * @returns {boolean}
 */
function isSecretName(name) {
  return concealed(name, '') !== '';
}

module.exports = { concealed, isSecretName };
