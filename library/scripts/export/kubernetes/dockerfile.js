// A container's Dockerfile. Commands are in JSON form, which neither a shell nor the builder expands.
'use strict';

const { memoized } = require('../../base/tables');
const { needsEntrypoint } = require('./entrypoint');
const { ROOT, folderOf } = require('./files');
const { fail } = require('./problems');
const { jsonString, utf8 } = require('./text');

/** @import { Container, Port, Recipe, Step, Word } from './model' */

const ENTRYPOINT = 'entrypoint.sh';
// Builders read lines of up to 64 KiB.
const LONGEST_LINE = 65000;
const EXPANDED = /[\\$"']/g;

// Some builders look for here-documents before they read the JSON.
const jsonText = memoized((/** @type {string} */ text) => jsonString(text).replaceAll('<<', '<\\u003c'));
/** @param {Word} word */
const jsonWord = (word) => jsonText(String(word));
/** @param {Port} port */
const portWord = ({ number, protocol }) => (protocol === 'TCP' ? number : `${number}/${protocol.toLowerCase()}`);

/**
 * @param {Word[]} words
 * @returns {string}
 */
function jsonForm(words) {
  return `[${words.map(jsonWord).join(', ')}]`;
}

/**
 * @param {string} path
 * @returns {string} COPY and ADD expand variables and quotes even in JSON form.
 */
function literal(path) {
  return path.replace(EXPANDED, '\\$&');
}

/**
 * @param {Step} step
 * @returns {string}
 */
function runLine({ component, operation, command, inputs }) {
  const environment = inputs.length === 0 ? [] : ['env', ...inputs.map(({ name, text }) => `${name}=${text}`)];
  // env would take such a program for one more variable, run nothing, and succeed.
  if (inputs.length > 0 && String(command[0]).includes('=')) environment.push('sh', '-c', 'exec "$0" "$@"');
  const line = `RUN ${jsonForm([...environment, ...command])}`;
  if (line.length > LONGEST_LINE / 4 && utf8(line).length > LONGEST_LINE) {
    fail(component, 'limit', `the inputs of ${operation} are longer than the 64 KiB that a line of a Dockerfile holds`, { hint: 'pass long text as an artifact' });
  }
  return line;
}

/**
 * @param {Container} container
 * @param {Recipe} recipe
 * @returns {string}
 */
function dockerfileOf(container, recipe) {
  const { stack } = container;
  const lines = [`FROM ${recipe.base.image}`, `LABEL org.opencontainers.image.title=${stack.top.fileName}`];
  for (const command of recipe.preparations) lines.push(`RUN ${command}`);
  let folder = '';
  /** @param {string} next */
  const enter = (next) => {
    if (next !== folder) lines.push(`WORKDIR ${next}`);
    folder = next;
  };
  for (const { component, files, steps } of recipe.layers) {
    if (files.length === 0 && steps.length === 0) continue;
    lines.push('');
    enter(folderOf(component));
    for (const { path, url, places } of files) {
      for (const place of places) lines.push(`${url === undefined ? 'COPY' : 'ADD'} ${jsonForm([literal(url ?? path), literal(place)])}`);
    }
    for (const step of steps) lines.push(runLine(step));
  }
  lines.push('');
  if (stack.ports.length > 0) lines.push(`EXPOSE ${stack.ports.map(portWord).join(' ')}`);
  if (needsEntrypoint(container, recipe)) {
    lines.push(`COPY ${jsonForm([ENTRYPOINT, `${ROOT}/${ENTRYPOINT}`])}`, `ENTRYPOINT ${jsonForm(['sh', `${ROOT}/${ENTRYPOINT}`])}`);
  } else if (recipe.starts.length > 0) {
    enter(folderOf(recipe.starts[0].component));
    lines.push(`ENTRYPOINT ${jsonForm(recipe.starts[0].command)}`);
  }
  return `${lines.join('\n').trimEnd()}\n`;
}

module.exports = { ENTRYPOINT, dockerfileOf };
