// Puts steps, types, places, values and tests into words, with secrets masked.
'use strict';

const { word } = require('partitura');
const { concealed } = require('../base/secrets');

/**
 * @param {Subject} subject
 * @returns {string} Empty if there is no node.
 */
function subjectOf(subject) {
  return word('subject', subject);
}

/**
 * @param {Step} step
 * @returns {string} Empty if it runs on no host.
 */
function hostOf(step) {
  return word('host', step);
}

/**
 * @param {Step} step
 * @returns {string} What it does; empty if it only synchronizes.
 */
function actionOf(step) {
  return word('action', step);
}

/**
 * @param {Step} step
 * @returns {string} Its subject and its action.
 */
function labelOf(step) {
  return word('label', step);
}

/**
 * @param {string | undefined} type
 * @returns {string} Without the prefix of the normative types.
 */
function typeName(type) {
  return (type ?? '').replace('tosca::', '');
}

/**
 * @param {Partial<SourceLocation> | undefined} location
 * @returns {string | undefined}
 */
function placeOf(location) {
  return location?.row === undefined ? undefined : `${location.url}:${location.row}:${location.column}`;
}

/**
 * @param {Value} value
 * @param {string} [name] The input or output that it is for, which may make it a secret.
 * @param {'inputs' | 'outputs'} [section] Where the name is that of one of the topology's.
 * @returns {string}
 */
function showValue(value, name = '', section = undefined) {
  return word('value', value, name, section);
}

/**
 * @param {Test} test
 * @param {string} [known] A subject that need not be named.
 * @returns {string}
 */
function showTest(test, known = '') {
  return word('test', { ...test, condition: test.condition && concealed('', test.condition) }, known);
}

module.exports = { subjectOf, hostOf, actionOf, labelOf, typeName, placeOf, showValue, showTest };
