// The globals of scripts that were written for Puccini. The host loads this when one is first read.
'use strict';

const { args, report } = require('partitura');
const helpers = require('partitura/puccini');
const { clout } = require('./clout');
const graph = require('./graph');
const { deepCopy, isCollection } = require('./plain');
const { refused } = require('./refuse');
const { flush, transcribe } = require('./transcribe');
const { ard, util } = require('./util');

/** @param {unknown[]} values */
function logValues(...values) {
  /** @param {unknown} value */
  const shown = (value) => (isCollection(value) && !(value instanceof Error) ? transcribe.stringify(value, 'json') : String(value));
  helpers.log(values.map(shown).join(' '));
}

function ignore() {}

/** @type {Named<(...values: any[]) => void>} As in Puccini without -v, what is below a notice is not shown. */
const log = { debug: ignore, debugf: ignore, info: ignore, infof: ignore };
for (const level of ['notice', 'warning', 'error', 'critical']) {
  log[level] = logValues;
  log[`${level}f`] = (format, ...values) => helpers.log(util.sprintf(format, ...values));
}

const console = { log: logValues, warn: logValues, error: logValues, info: ignore, debug: ignore, trace: ignore };

/**
 * @param {string} owner
 * @returns {Named<() => never>}
 */
function withoutFiles(owner) {
  return refused(owner, ['loadString', 'loadBytes', 'writeFrom'], 'scripts read no files; pass data with -a, or with --with');
}

/**
 * @param {string} owner
 * @returns {Named<Function>}
 */
function system(owner) {
  return {
    /** @type {(...parts: string[]) => string} */
    joinFilePath: (...parts) => parts.filter(Boolean).join('/').replace(/\/{2,}/g, '/'),
    ...refused(owner, ['exec'], 'scripts run no programs; pipe the output to the program'),
    ...refused(owner, ['download'], 'scripts download nothing; fetch the file first, and pass it with --with'),
    ...refused(owner, ['temporaryFile', 'temporaryDirectory'], 'scripts write only under the -o folder'),
  };
}

const env = { arguments: deepCopy(args), variables: {}, log, ...withoutFiles('env') };

const os = { stdout: transcribe.stdout, stderr: transcribe.stderr, ...system('os') };

const problems = {
  /** @param {any} error */
  reportError: (error) => report({ code: 'script-error', message: String(error?.message ?? error) }),
  /** @type {(skip: number, section: string, item: string, message: string, row: number, column: number) => void} */
  reportFull(_skip, section, item, message, row, column) {
    report({ code: 'script-error', message: item ? `${item}: ${message}` : message, location: row > 0 ? { url: section, row, column } : undefined });
  },
};

/** What older releases had in place of the others. */
const puccini = {
  ...util,
  ...env,
  ...withoutFiles('puccini'),
  ...system('puccini'),
  get format() { return transcribe.format; },
  set format(format) { transcribe.format = format; },
  output: '',
  pretty: true,
  strict: false,
  write: transcribe.output,
  atob: transcribe.atob,
  newXmlDocument: transcribe.newXmlDocument,
  newXMLDocument: transcribe.newXmlDocument,
  nowString: () => util.formatTime(util.now()),
  validateFormat: ard.validateFormat,
};

const { bind } = refused('global', ['bind'], 'scripts have one thread; use require');

/**
 * The host calls this after the script.
 * @param {boolean} keepChanges
 */
function finish(keepChanges) {
  if (keepChanges) graph.store();
  flush();
}

module.exports = { clout, env, transcribe, util, ard, os, console, problems, bind, puccini, finish };
