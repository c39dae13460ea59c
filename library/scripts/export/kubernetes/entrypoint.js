// The script that a container runs when one start command is not enough.
'use strict';

const { folderOf } = require('./files');
const { shellWord } = require('./text');

/** @import { Container, Recipe, Step, Word } from './model' */

// POSIX sh cannot wait for whichever child ends first, so this polls. The variables' names must not be inputs' names.
const SUPERVISE = `
# Runs until all have ended, or one has failed.
trap 'kill $entry_running 2>/dev/null || :; wait; exit 143' TERM INT
while [ -n "$entry_running" ]; do
  sleep 1 &
  wait $!
  entry_left=
  for entry_process in $entry_running; do
    if kill -0 "$entry_process" 2>/dev/null; then
      entry_left="$entry_left $entry_process"
    else
      wait "$entry_process"
    fi
  done
  entry_running=$entry_left
done`;

/** @param {Word} word */
const isInput = (word) => typeof word !== 'string';
/** @param {Step} step */
const readsInputs = ({ command }) => command.some(isInput);

/**
 * @param {Container} container
 * @param {Recipe} recipe
 * @returns {boolean}
 */
function needsEntrypoint({ carriers }, { postponed, starts }) {
  return postponed.length > 0 || starts.length > 1 || carriers.size > 0 || starts.some(readsInputs);
}

/**
 * @param {Container} container
 * @param {Recipe} recipe
 * @returns {string}
 */
function entrypointOf({ carriers }, { layers, postponed, starts }) {
  const withFolder = new Set(layers.filter(({ files }) => files.length > 0).map(({ component }) => component));
  /** @param {Step} step */
  const commandOf = ({ component, command, inputs }) => {
    const parts = withFolder.has(component) ? [`cd ${folderOf(component)}`] : [];
    for (const input of inputs) if (carriers.has(input)) parts.push(`export ${input.name}="\${${carriers.get(input)}?}"`);
    parts.push(`exec ${command.map((word) => (typeof word === 'string' ? shellWord(word) : `"\${${word.input}?}"`)).join(' ')}`);
    return parts.join('; ');
  };
  const lines = ['#!/bin/sh', '# Inputs come from the container\'s environment. Each step sets its own in a subshell.'];
  lines.push('# shellcheck disable=SC2030,SC2031', 'set -e');
  for (const step of postponed) lines.push(`(${commandOf(step)})`);
  if (starts.length === 1) lines.push(commandOf(starts[0]));
  if (starts.length > 1) {
    lines.push('entry_running=');
    for (const step of starts) lines.push(`(${commandOf(step)}) &`, 'entry_running="$entry_running $!"');
    lines.push(SUPERVISE);
  }
  return `${lines.join('\n')}\n`;
}

module.exports = { needsEntrypoint, entrypointOf };
