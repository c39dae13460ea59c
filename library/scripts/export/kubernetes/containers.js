// A stack as a container: its image and its environment.
'use strict';

const { documents, report } = require('partitura');
const { isMySQL } = require('./kinds');
const { variableName } = require('./names');
const { isPrebuilt, prebuiltImage } = require('./prebuilt');
const { fail, quoted, warn } = require('./problems');
const { recipeOf } = require('./recipe');

/** @import { Container, Input, Options, Stack } from './model' */

/**
 * @param {Stack[]} stacks
 * @param {Options} options
 * @returns {Map<Stack, Container>}
 */
function containersOf(stacks, options) {
  const containers = stacks.map((stack) => (isPrebuilt(stack.top) ? prebuiltContainer(stack) : builtContainer(stack)));
  const bases = new Set(containers.map(({ recipe }) => recipe?.base.image));
  for (const container of containers) if (container.recipe !== undefined) nameImage(container, bases, options);
  warnOfUnrunScripts(containers);
  return new Map(containers.map((container) => [container.stack, container]));
}

/** @param {Container[]} containers */
function warnOfUnrunScripts(containers) {
  const prebuilt = containers.filter(({ recipe }) => recipe === undefined);
  if (prebuilt.length === 0) return;
  const built = new Set(containers.flatMap(({ recipe, stack }) => (recipe === undefined ? [] : stack.components)));
  for (const { stack: { top, components } } of prebuilt) {
    for (const component of components.filter((each) => each.kind !== 'runtime' && !built.has(each))) {
      for (const [name, { implementation, location }] of component.operations) {
        if (implementation === undefined || (component === top && name === 'create')) continue;
        const cause = component === top ? 'the image is prebuilt' : 'it hosts only prebuilt images';
        warn(component, 'ignored', `operation "${name}" is not run, as ${cause}`, { location });
      }
    }
  }
}

/**
 * Adds an input to a container's environment, unless that has another value of its name.
 * @param {Map<string, Input>} variables
 * @param {Input} input
 * @returns {boolean}
 */
function share(variables, input) {
  const other = variables.get(input.name) ?? input;
  if (other.text !== input.text) return false;
  variables.set(input.name, other.secret ? other : input);
  return true;
}

/**
 * @param {Stack} stack
 * @returns {Container}
 */
function prebuiltContainer(stack) {
  const { top } = stack;
  /** @type {Map<string, Input>} */
  const variables = new Map();
  for (const input of [...top.inputs.values()].flat()) {
    if (!share(variables, input)) fail(top, 'duplicate-name', `its operations give ${input.name} different values, and its container has one environment`);
  }
  return { stack, ...prebuiltImage(top), variables: [...variables.values()], carriers: new Map() };
}

/**
 * @param {Stack} stack
 * @returns {Container}
 */
function builtContainer(stack) {
  for (const component of stack.components.filter(isPrebuilt)) {
    fail(stack.top, 'unsupported', `it is hosted on ${quoted(component.name)}, a prebuilt image, to which nothing is added`);
  }
  const recipe = recipeOf(stack);
  /** @type {Map<string, Input>} */
  const variables = new Map();
  const carriers = new Map();
  for (const component of stack.components) {
    // Without a script, the inputs of start are meant for what the base image runs.
    const isScriptless = component.operations.get('start')?.implementation === undefined;
    const inputs = [...((isScriptless && component.inputs.get('start')) || []), ...((isMySQL(component.kind) && component.inputs.get('product')) || [])];
    for (const input of inputs) {
      if (share(variables, input)) continue;
      variables.set(input.name, input);
      warn(component, 'duplicate-name', `its ${input.name} replaces another value of that name, as a container has one environment`, {
        hint: 'rename one of them, or give the start operation a script',
      });
    }
  }
  const steps = [...recipe.postponed, ...recipe.starts];
  const names = new Set([...variables.keys(), ...steps.flatMap(({ inputs }) => inputs.map(({ name }) => name))]);
  for (const { component, operation, inputs } of steps) {
    for (const input of inputs) {
      if (share(variables, input)) continue;
      let carrier = variableName(`${component.fileName}_${operation}_${input.name}`);
      while (names.has(carrier)) carrier += '_';
      names.add(carrier);
      carriers.set(input, carrier);
      variables.set(carrier, { ...input, name: carrier });
    }
  }
  return { stack, recipe, image: '', variables: [...variables.values()], carriers };
}

/**
 * @param {Container} container
 * @param {Set<string | undefined>} bases
 * @param {Options} options
 */
function nameImage(container, bases, { repository }) {
  const name = container.stack.top.fileName;
  if (repository === undefined) {
    // A stack called mysql must not take the name of the image that it is built from.
    container.image = bases.has(`docker.io/library/${name}:latest`) ? `${name}:built` : name;
    // Else a cluster would pull a stranger's image of that name.
    container.pullPolicy = 'Never';
    return;
  }
  const digest = documents.digests?.[name];
  if (digest !== undefined && !/^sha256:[0-9a-f]{64}$/.test(digest)) {
    report({ code: 'invalid-value', message: `the digest of ${quoted(name)} is not "sha256:" and 64 hexadecimal digits` });
  }
  container.image = `${repository}:${name}${digest === undefined ? '' : `@${digest}`}`;
  container.pullPolicy = digest === undefined ? 'Always' : 'IfNotPresent';
}

module.exports = { containersOf };
