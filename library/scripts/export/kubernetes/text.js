// Encodings, escapes and hashes of text.
'use strict';

const { memoized } = require('../../base/tables');
const { unicodeEscape } = require('../../base/text');

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * @param {string} text
 * @returns {number[]}
 */
function utf8(text) {
  const bytes = [];
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    const following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes.push([0, 0xc0, 0xe0, 0xf0][following] | (code >> (6 * following)));
    for (let at = following - 1; at >= 0; at--) bytes.push(0x80 | ((code >> (6 * at)) & 0x3f));
  }
  return bytes;
}

/**
 * @param {string} text
 * @returns {string}
 */
function base64(text) {
  const bytes = utf8(text);
  const digits = [];
  for (let at = 0; at < bytes.length; at += 3) {
    const group = (bytes[at] << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0);
    for (let digit = 0; digit < 4; digit++) {
      digits.push(at + digit > bytes.length ? '=' : BASE64[(group >> (18 - 6 * digit)) & 0x3f]);
    }
  }
  return digits.join('');
}

/**
 * @param {string} text
 * @returns {string} Six hexadecimal digits of its FNV-1a hash.
 */
function shortHash(text) {
  let hash = 0x811c9dc5;
  for (const byte of utf8(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (((hash >>> 24) ^ hash) & 0xffffff).toString(16).padStart(6, '0');
}

/**
 * @param {string} text
 * @returns {string} A JSON string that is also one line of YAML or of a Dockerfile.
 */
function jsonString(text) {
  return JSON.stringify(text).replace(UNPRINTABLE, unicodeEscape);
}

/**
 * @param {string} text
 * @returns {string} One word of a shell.
 */
function shellWord(text) {
  return /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

module.exports = { utf8, base64: memoized(base64), shortHash, jsonString, shellWord };
