// What MySQL and Java take from their nodes' properties.
'use strict';

const { evaluate } = require('partitura');
const { fail } = require('./problems');
const { property, textOf } = require('./values');

/** @import { Component, Word } from './model' */

/** @typedef {(name: string, plain: any) => boolean} SecretTest */

/**
 * @param {Component} component
 * @param {SecretTest} isSecret
 * @returns {[string, any, boolean?][] | undefined} Variables, their values, and whether they are known to be secrets.
 */
function productValues(component, isSecret) {
  switch (component.kind) {
    case 'mysql': {
      const port = property(component, 'port');
      return [['MYSQL_ROOT_PASSWORD', property(component, 'root_password'), true], ['MYSQL_TCP_PORT', port === 3306 ? undefined : port]];
    }
    case 'mysqlDatabase':
      return databaseValues(component);
    case 'javaApplication':
      if (hasStartScript(component)) return undefined;
      return [...words(component, 'vm_options', 'JAVA_OPTION', isSecret), ...words(component, 'arguments', 'JAVA_ARGUMENT', isSecret)];
    default:
      return undefined;
  }
}

/**
 * @param {Component} component
 * @param {Operation} operation
 * @returns {boolean} Whether its implementation is the application's jar, and so no script.
 */
function namesJar({ kind }, { implementation = '' }) {
  return kind === 'javaApplication' && implementation.endsWith('.jar');
}

/**
 * @param {Component} application
 * @returns {boolean}
 */
function hasStartScript(application) {
  const start = application.operations.get('start');
  return start?.implementation !== undefined && !namesJar(application, start);
}

/**
 * @param {Component} database
 * @returns {[string, any, boolean?][]}
 */
function databaseValues(database) {
  /** @type {[string, any]} */
  const name = ['MYSQL_DATABASE', property(database, 'name')];
  const user = property(database, 'user');
  if (user === undefined || user === 'root') return [name];
  const password = property(database, 'password');
  return [name, ['MYSQL_USER', user], password ? ['MYSQL_PASSWORD', password, true] : ['MYSQL_ALLOW_EMPTY_PASSWORD', 'true']];
}

/**
 * Each word gets a variable, so that no shell splits or expands it and a secret stays out of the image.
 * @param {Component} component
 * @param {string} name A property that is a list of words, or text with spaces between them.
 * @param {string} prefix
 * @param {SecretTest} isSecret
 * @returns {[string, string, boolean][]}
 */
function words(component, name, prefix, isSecret) {
  const value = property(component, name);
  if (value === undefined) return [];
  const isList = Array.isArray(value);
  // Splitting can cut a secret into parts that are not known as secrets.
  const secret = !isList && !component.inputs.has('product') && isSecret(name, value);
  const list = isList ? value.map(textOf) : textOf(value).split(/\s+/).filter(Boolean);
  return list.map((word, at) => [`${prefix}_${at + 1}`, word, secret]);
}

/**
 * @param {Component} application
 * @param {string} jar
 * @returns {Word[]}
 */
function javaCommand(application, jar) {
  const inputs = application.inputs.get('product') ?? [];
  /** @param {string} prefix */
  const named = (prefix) => inputs.filter(({ name }) => name.startsWith(prefix)).map(({ name }) => ({ input: name }));
  return ['java', ...named('JAVA_OPTION'), '-jar', jar, ...named('JAVA_ARGUMENT')];
}

/** @param {Component} dbms One that the stock image serves. */
function checkMySQL(dbms) {
  const value = dbms.node.properties.root_password;
  // A value that is unknown or faulty has been reported.
  const password = value === undefined ? null : evaluate(value, { vertex: dbms.id }).value;
  if (password !== null && password !== '') return;
  fail(dbms, 'missing-property', 'MySQL does not start without a "root_password"');
}

module.exports = { productValues, namesJar, javaCommand, checkMySQL };
