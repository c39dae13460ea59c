// What MySQL and Java take from their nodes' properties.
'use strict';

const { evaluate } = require('partitura');
const { isMySQL } = require('./kinds');
const { fail, quoted, warn } = require('./problems');
const { property, readAny, textOf } = require('./values');

/** @import { Component, Container, Mount, Word } from './model' */

/** @typedef {(name: string, plain: any) => boolean} SecretTest */

const MYSQL_DATA = '/var/lib/mysql';
/**
 * What the variables of the MySQL image cannot hold. The root's password also goes into a line of an option file.
 * After a statement fails, the image restarts with a database that is half made.
 */
const PASTED = new Map([
  ['MYSQL_ROOT_PASSWORD', { property: 'root_password', breaking: /['"\\\r\n]/, what: 'a quote, a backslash or a line break' }],
  ['MYSQL_PASSWORD', { property: 'password', breaking: /['\\]/, what: 'a single quote or a backslash' }],
  ['MYSQL_USER', { property: 'user', breaking: /['\\]/, what: 'a single quote or a backslash', longest: 32 }],
  ['MYSQL_DATABASE', { property: 'name', breaking: /`| $/, what: 'a backtick or a space at its end', longest: 64 }],
]);

/**
 * @param {Component} component
 * @param {SecretTest} isSecret
 * @returns {[string, any, boolean?][] | undefined} Variables, their values, and whether they are known to be secrets.
 */
function productValues(component, isSecret) {
  switch (component.kind) {
    case 'mysql': {
      const port = property(component, 'port');
      return [['MYSQL_ROOT_PASSWORD', property(component, 'root_password', readAny), true], ['MYSQL_TCP_PORT', port === 3306 ? undefined : port]];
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
  const name = ['MYSQL_DATABASE', property(database, 'name', readAny)];
  const user = property(database, 'user', readAny);
  if (user === undefined || user === 'root') return [name];
  return [name, ['MYSQL_USER', user], ['MYSQL_PASSWORD', property(database, 'password', readAny), true]];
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
  const value = property(component, name, readAny);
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

/**
 * The stock image makes no user without a password, and pastes its variables into SQL as they are.
 * @param {Component[]} components A stack that it serves.
 */
function checkMySQL(components) {
  for (const component of components) {
    const inputs = isMySQL(component.kind) ? (component.inputs.get('product') ?? []) : [];
    if (component.kind === 'mysql' && isEmpty(component, 'root_password')) fail(component, 'missing-property', 'MySQL does not start without a "root_password"');
    if (inputs.some(({ name, text }) => name === 'MYSQL_USER' && text !== '') && isEmpty(component, 'password')) {
      fail(component, 'missing-property', 'the MySQL image does not create a "user" that has no "password"');
    }
    if (component.kind === 'mysqlDatabase' && component.host?.kind === 'mysql' && hasSecondRootPassword(component, component.host)) {
      warn(component, 'ignored', 'its "password" will not work, as the user root gets the "root_password" of its host');
    }
    for (const { name, text } of inputs) {
      const rule = PASTED.get(name);
      if (rule?.longest !== undefined && [...text].length > rule.longest) {
        fail(component, 'invalid-value', `its "${rule.property}" has more than the ${rule.longest} characters that MySQL allows`);
      }
      if (!rule?.breaking.test(text)) continue;
      fail(component, 'invalid-value', `its "${rule.property}" has ${rule.what}, which the MySQL image pastes into SQL unescaped`);
    }
  }
}

/**
 * The stock image declares its folder a volume, so not even a claim on a folder above it holds the data.
 * @param {Container} container
 * @param {Mount[]} mounts Those of its pod.
 */
function checkMySQLVolume({ stack, recipe }, mounts) {
  if (recipe?.stock?.kind !== 'mysql') return;
  const own = mounts.filter(({ source }) => stack.components.includes(source));
  if (own.length === 0 || own.some(({ path }) => path.replace(/\/+$/, '') === MYSQL_DATA)) return;
  warn(recipe.stock, 'ignored', `its data is lost when its pod restarts, as no volume is mounted at ${MYSQL_DATA}`, {
    hint: `make that the location of ${quoted(own[0].volume.storage.name)}, or of another BlockStorage`,
  });
}

/**
 * @param {Component} database
 * @param {Component} server
 * @returns {boolean}
 */
function hasSecondRootPassword(database, server) {
  return plainOf(database, 'user') === 'root' && !isEmpty(database, 'password') && plainOf(database, 'password') !== plainOf(server, 'root_password');
}

/**
 * @param {Component} component
 * @param {string} name
 * @returns {any} Undefined for a property that is unknown or faulty, which has been reported.
 */
function plainOf({ id, node }, name) {
  return node.properties[name] === undefined ? null : evaluate(node.properties[name], { vertex: id }).value;
}

/**
 * @param {Component} component
 * @param {string} name
 * @returns {boolean}
 */
function isEmpty(component, name) {
  return [null, ''].includes(plainOf(component, name));
}

module.exports = { productValues, namesJar, javaCommand, checkMySQL, checkMySQLVolume };
