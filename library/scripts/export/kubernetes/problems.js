// Reports the problems of a node. Stacks share their lower nodes, so the same one can come up many times.
'use strict';

const { reportOnce } = require('../../base/problems');
const { memoized } = require('../../base/tables');

/** @import { Component } from './model' */

const quotedText = memoized((/** @type {string} */ text) => JSON.stringify(text));

/**
 * @param {Component} component
 * @param {string} code
 * @param {string} cause
 * @param {Partial<Problem>} [more]
 */
function fail(component, code, cause, more = {}) {
  const location = more.location ?? component.node.location;
  reportOnce({ code, message: `node ${quoted(component.name)}: ${cause}`, ...more, location });
}

/**
 * @param {Component} component
 * @param {string} code
 * @param {string} cause
 * @param {Partial<Problem>} [more]
 */
function warn(component, code, cause, more = {}) {
  fail(component, code, cause, { ...more, severity: 'warning' });
}

/**
 * @param {unknown} text
 * @returns {string}
 */
function quoted(text) {
  return quotedText(String(text));
}

module.exports = { fail, warn, quoted };
