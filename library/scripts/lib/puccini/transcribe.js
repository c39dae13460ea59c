// Puccini's global `transcribe`. Output is kept until the script has ended well.
'use strict';

const host = require('partitura');
const helpers = require('partitura/puccini');
const { clout } = require('./clout');
const graph = require('./graph');
const { XmlElement } = require('./xml');

/** @type {unknown[]} */
const printed = [];

/**
 * @param {unknown} data
 * @returns {unknown} What can be written in its place.
 */
function writable(data) {
  if (data !== clout) return data;
  graph.store();
  return host.clout;
}

/**
 * @param {unknown} data
 * @param {string} [format]
 * @param {string} [indent]
 * @returns {string}
 */
function stringify(data, format, indent) {
  if (data instanceof XmlElement) return data.toString();
  if (format && format !== 'yaml' && format !== 'json') {
    throw new Error(`the format "${format}" is refused: use "yaml" or "json", or transcribe.newXmlDocument`);
  }
  const text = host.stringify(writable(data), format === 'json' ? 'json' : 'yaml');
  // Going through JSON.stringify would lose large integers.
  return format === 'json' && !indent ? text.replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1') : text;
}

/**
 * @param {string} text
 * @returns {string}
 */
function asLine(text) {
  return text.endsWith('\n') ? text : `${text}\n`;
}

const stdout = { name: 'stdout' };
const stderr = { name: 'stderr' };

const transcribe = {
  /** Empty means the format of -f. */
  format: '',
  filePath: '',
  pretty: true,
  strict: false,
  base64: false,
  stdout,
  stderr,
  stringify,

  /**
   * @param {unknown} data
   * @param {string} [path] Under the -o folder.
   * @param {boolean} [dontOverwrite]
   */
  output(data, path, dontOverwrite) {
    if (dontOverwrite) throw new Error('dontOverwrite is refused: a script cannot see the -o folder; write to an empty one, and copy from there');
    if (path) {
      const format = transcribe.format || (path.endsWith('.json') ? 'json' : 'yaml');
      host.writeFile(path, typeof data === 'string' ? data : stringify(data, format, '  '));
    } else if (typeof data === 'string') {
      printed.push(asLine(data));
    } else if (transcribe.format || data instanceof XmlElement) {
      printed.push(stringify(data, transcribe.format, '  '));
    } else {
      printed.push(host.copy(writable(data)));
    }
  },

  /** @param {unknown} data */
  print: (data) => transcribe.output(data),

  /** @param {unknown} data */
  eprint: (data) => transcribe.writeText(stderr, typeof data === 'string' ? data : stringify(data)),

  /**
   * @param {unknown} writer
   * @param {unknown} data
   * @param {string} [format]
   * @param {string} [indent]
   */
  write: (writer, data, format, indent) => transcribe.writeText(writer, asLine(stringify(data, format, indent))),

  /**
   * @param {unknown} writer
   * @param {unknown} text
   */
  writeText(writer, text) {
    if (writer === stdout) printed.push(String(text));
    else if (writer === stderr) helpers.log(String(text).trimEnd());
    else throw new TypeError('the writer must be transcribe.stdout or transcribe.stderr');
  },

  newXmlDocument: () => new XmlElement(),

  /**
   * @param {string} text
   * @returns {number[]}
   */
  atob: (text) => Array.from(helpers.fromBase64(text)),
};

/** Hands the output to the host. The Clout alone is left to it, as it checks and seals one. */
function flush() {
  if (printed.length === 0) return;
  const [first] = printed;
  const isClout = printed.length === 1 && Object.hasOwn(Object(first), 'vertexes') && host.fingerprint(first) === host.fingerprint(host.clout);
  if (!isClout) helpers.outputAll(printed);
}

module.exports = { transcribe, flush };
