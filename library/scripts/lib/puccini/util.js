// Puccini's globals `util` and `ard`.
'use strict';

const { fingerprint } = require('partitura');
const helpers = require('partitura/puccini');
const { isInteger } = require('../../base/plain');
const { deepCopy, deepEqual, isCollection } = require('./plain');
const { refused } = require('./refuse');

/** @typedef {string | ArrayLike<number>} Bytes */

const RFC_3339 = '2006-01-02T15:04:05.999999999Z07:00';

/** @type {Named<(value: unknown) => boolean>} */
const TYPES = {
  'ard.map': (value) => isCollection(value) && !Array.isArray(value),
  'ard.list': Array.isArray,
  'ard.string': (value) => typeof value === 'string',
  'ard.boolean': (value) => typeof value === 'boolean',
  'ard.integer': isInteger,
  'ard.float': (value) => typeof value === 'number',
  'ard.null': (value) => value === null || value === undefined,
  'ard.timestamp': (value) => value instanceof Date,
};

/**
 * @param {Bytes} bytes
 * @returns {number[]}
 */
function bytesOf(bytes) {
  return Array.from(typeof bytes === 'string' ? helpers.toBytes(bytes) : bytes);
}

/**
 * @param {Bytes} bytes
 * @returns {string}
 */
function textOf(bytes) {
  return typeof bytes === 'string' ? bytes : helpers.toText(bytesOf(bytes));
}

/**
 * @param {string} format With Go's verbs.
 * @param {unknown[]} values
 * @returns {string}
 */
function sprintf(format, ...values) {
  return helpers.sprintf(format, values.map((value) => (value instanceof Error || value instanceof Date ? String(value) : value)));
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  throw new Error(message);
}

/**
 * @param {Named<any>} parts
 * @returns {string}
 */
function url({ query, port, ...parts }) {
  if (port) parts.host = `${parts.host ?? ''}:${port}`;
  return helpers.url(parts, Object.fromEntries(Object.entries(query ?? {}).map(([key, value]) => [key, [value].flat().map(String)])));
}

/**
 * @param {unknown} value
 * @returns {number} Equal for equal data.
 */
function hash(value) {
  return bytesOf(fingerprint(value)).reduce((sum, byte) => (sum * 31 + byte) % 2 ** 47, 0);
}

const done = new Set();

const util = {
  sprintf,
  fail,
  /** @type {(format: string, ...values: unknown[]) => never} */
  failf: (format, ...values) => fail(sprintf(format, ...values)),
  /** @type {(value: unknown) => unknown} */
  deepCopy: (value) => deepCopy(value),
  deepEquals: deepEqual,
  /** @type {(value: unknown, type: string) => boolean} */
  isType: (value, type) => (Object.hasOwn(TYPES, type) ? TYPES[type](value) : fail(`unsupported type name "${type}"`)),
  hash,
  url,
  escapeHtml: helpers.escape,
  unescapeHtml: helpers.unescape,
  /** @type {(bytes: Bytes) => string} */
  btoa: (bytes) => helpers.toBase64(bytesOf(bytes)),
  stringToBytes: bytesOf,
  bytesToString: textOf,
  now: () => new Date(),
  /** @type {(seconds: number, nanoseconds?: number) => Date} */
  timeFromUnix: (seconds, nanoseconds = 0) => new Date(seconds * 1e3 + nanoseconds / 1e6),
  /** @type {(time: Date, layout?: string) => string} */
  formatTime: (time, layout) => helpers.formatTime(time.getTime(), layout || RFC_3339),
  // There is one thread, so a lock has nothing to do.
  mutex: () => ({ lock() {}, unlock() {}, rlock() {}, runlock() {} }),
  /** @type {(name: string, work: () => void) => void} */
  once(name, work) {
    if (done.has(name)) return;
    done.add(name);
    work();
  },
  ...refused('util', ['go'], 'scripts have one thread'),
};

/**
 * @param {Bytes} code
 * @param {string} format
 * @returns {unknown}
 */
function decode(code, format) {
  if (format === 'json') JSON.parse(textOf(code));
  else if (format !== 'yaml') fail(`the format "${format}" is refused: use "yaml" or "json"`);
  return deepCopy(helpers.decode(textOf(code)));
}

const ard = {
  decode,
  /** @type {(code: Bytes, format: string) => void} */
  validateFormat(code, format) {
    decode(code, format);
  },
};

module.exports = { util, ard };
