// The script that a container runs when one start command is not enough.
'use strict';

const { folderOf } = require('./files');
const { isDatabase } = require('./kinds');
const { tcpPort } = require('./links');
const { shellWord } = require('./text');

/** @import { Component, Container, Recipe, Step, Word } from './model' */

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

const AWAIT_PORT = `# entry_await HEXADECIMAL_PORT SECONDS: a server may not listen until it is told of the others, so this gives up.
entry_await() {
  entry_left=$2
  until [ "$entry_left" = 0 ] || grep -qs ":$1 0*:0000 0A" /proc/net/tcp /proc/net/tcp6; do
    sleep 1
    entry_left=$((entry_left - 1))
  done
}`;

/** @param {Word} word */
const isInput = (word) => typeof word !== 'string';
/** @param {Step} step */
const readsInputs = ({ command }) => command.some(isInput);

/**
 * @param {Container} container
 * @param {Recipe} recipe
 * @returns {boolean}
 */
function needsEntrypoint({ carriers }, { postponed, starts, joins }) {
  return postponed.length > 0 || joins.length > 0 || starts.length > 1 || carriers.size > 0 || starts.some(readsInputs);
}

/**
 * @param {Container} container
 * @param {Recipe} recipe
 * @returns {string}
 */
function entrypointOf({ carriers }, { layers, postponed, starts, joins }) {
  const withFolder = new Set(layers.filter(({ files }) => files.length > 0).map(({ component }) => component));
  /** @param {Step} step */
  const commandOf = ({ component, command, inputs, constants = {} }) => {
    const parts = withFolder.has(component) ? [`cd ${folderOf(component)}`] : [];
    for (const [name, text] of Object.entries(constants)) {
      if (!inputs.some((input) => input.name === name)) parts.push(`export ${name}=${shellWord(text)}`);
    }
    for (const input of inputs) if (carriers.has(input)) parts.push(`export ${input.name}="\${${carriers.get(input)}?}"`);
    parts.push(`exec ${command.map((word) => (typeof word === 'string' ? shellWord(word) : `"\${${word.input}?}"`)).join(' ')}`);
    return parts.join('; ');
  };
  const lines = ['#!/bin/sh', '# Inputs come from the container\'s environment. Each step sets its own in a subshell.'];
  lines.push('# shellcheck disable=SC2030,SC2031', 'set -e');
  for (const step of postponed) lines.push(`(${commandOf(step)})`);
  if (starts.length === 1 && joins.length === 0) lines.push(commandOf(starts[0]));
  else if (starts.length + joins.length > 0) {
    lines.push('entry_running=');
    for (const step of starts) lines.push(`(${commandOf(step)}) &`, 'entry_running="$entry_running $!"');
    if (joins.length > 0) {
      lines.push(AWAIT_PORT, '(');
      joins.forEach((step, at) => {
        if (step.component !== joins[at - 1]?.component) lines.push(`  ${awaitOf(step.component)}`);
        lines.push(`  (${commandOf(step)})`);
      });
      lines.push(') &', 'entry_running="$entry_running $!"');
    }
    lines.push(SUPERVISE);
  }
  return `${lines.join('\n')}\n`;
}

/**
 * A start command stays in the foreground, so only its port shows that it has started.
 * @param {Component} component
 * @returns {string}
 */
function awaitOf(component) {
  const port = tcpPort(component);
  return port === undefined ? 'sleep 1' : `entry_await ${port.toString(16).toUpperCase().padStart(4, '0')} ${isDatabase(component) ? 600 : 30}`;
}

module.exports = { needsEntrypoint, entrypointOf };
