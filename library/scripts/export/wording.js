// Puts steps, types, places, values and tests into words, with secrets masked.
'use strict';

const { concealed } = require('../base/secrets');

const OPERATORS = new Map([
  ['equal', '='], ['greater_than', '>'], ['greater_or_equal', '>='], ['less_than', '<'], ['less_or_equal', '<='], ['valid_values', 'in'],
]);

/**
 * @param {string | undefined} name
 * @param {number | undefined} instance
 * @param {string} [installation]
 * @returns {string}
 */
function instanceName(name, instance, installation) {
  if (instance === undefined && installation === undefined) return name ?? '';
  return `${name ?? ''}${instance === undefined ? '' : `[${instance}]`}${installation === undefined ? '' : `@${installation}`}`;
}

/**
 * @param {Subject} subject
 * @returns {string} Empty if there is no node.
 */
function subjectOf(subject) {
  return instanceName(subject.node, subject.instance, subject.installation);
}

/**
 * @param {Step} step
 * @returns {string} Empty if it runs on no host.
 */
function hostOf({ host, hostInstance, provider }) {
  return provider === undefined ? instanceName(host, hostInstance) : `${provider}/${host}`;
}

/**
 * @param {Step} step
 * @returns {string} What it does; empty if it only synchronizes.
 */
function actionOf(step) {
  let action = step.state ?? step.task?.name ?? '';
  if (step.operation !== undefined) action = `${step.operation}()`;
  else if (step.delegate !== undefined) action = `delegate ${step.delegate}${step.provider === undefined ? '' : ` ${step.host}`}`;
  else if (step.raise !== undefined) action = `raise ${step.raise}`;
  else if (step.copy?.length) action = `set ${step.copy.map((copy) => copy.to.replace(/^.*[/>]/, '')).join(', ')}`;
  if (step.requirement === undefined || action === '') return action;
  return `${action} of ${step.requirement} → ${instanceName(step.target, step.targetInstance, step.targetInstallation)}`;
}

/**
 * @param {Step} step
 * @returns {string} Its subject and its action.
 */
function labelOf(step) {
  const action = actionOf(step) || (step.origin ?? '');
  return step.node === undefined ? action : `${subjectOf(step)}: ${action}`;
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
 * @param {any} value
 * @returns {string}
 */
function show(value) {
  if (value === null || typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (value.$primitive !== undefined) return show(value.$primitive);
  if (value.$list !== undefined) return show(value.$list);
  if (value.$originalString !== undefined) return show(value.$originalString);
  if (value.$functionCall !== undefined) return showCall(value.$functionCall);
  /** @type {[unknown, unknown][]} */
  const entries = value.$map?.map((/** @type {Value} */ entry) => [entry.$key, entry]) ?? Object.entries(value);
  return `{${entries.map(([key, entry]) => `${show(key)}: ${show(entry)}`).join(', ')}}`;
}

/**
 * @param {Call} call
 * @returns {string}
 */
function showCall(call) {
  const name = call.name.slice(call.name.lastIndexOf('.') + 1);
  const operands = (call.arguments ?? []).map(show);
  if (name === 'get_attribute' && operands.length > 1 && operands[0] === 'SELF') return operands.slice(1).join('.');
  if (OPERATORS.has(name) && operands.length === 2) return operands.join(` ${OPERATORS.get(name)} `);
  return name === 'and' || name === 'or' ? `(${operands.join(` ${name} `)})` : `${name}(${operands.join(', ')})`;
}

/**
 * @param {Value} value
 * @param {string} [name] The input or output that it is for, which may make it a secret.
 * @param {'inputs' | 'outputs'} [section] Where the name is that of one of the topology's.
 * @returns {string}
 */
function showValue(value, name = '', section = undefined) {
  return show(concealed(name, value, section));
}

/**
 * @param {Test} test
 * @param {string} [known] A subject that need not be named.
 * @returns {string}
 */
function showTest(test, known = '') {
  const text = `${test.not ? 'not ' : ''}${test.condition === undefined ? test.expression : showValue(test.condition)}`;
  return test.node === undefined || subjectOf(test) === known ? text : `${subjectOf(test)}: ${text}`;
}

module.exports = { subjectOf, hostOf, actionOf, labelOf, typeName, placeOf, showValue, showTest };
