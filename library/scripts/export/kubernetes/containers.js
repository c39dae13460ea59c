// A stack as a container: its image and its environment.
'use strict';

const { documents, fingerprint, report } = require('partitura');
const { chooseBase } = require('./bases');
const { dockerfileOf } = require('./dockerfile');
const { entrypointOf, needsEntrypoint } = require('./entrypoint');
const { isMySQL } = require('./kinds');
const { variableName } = require('./names');
const { isPrebuilt, prebuiltImage } = require('./prebuilt');
const { fail, quoted, warn } = require('./problems');
const { recipeOf } = require('./recipe');

/** @import { Component, Container, Input, Options, Pod, Stack, Step } from './model' */

const TAG = /[:@][^/]*$/;
const REVISION_DIGITS = 12;

/**
 * @param {Stack[]} stacks
 * @returns {Set<string>} The images that theirs are built from, without the tags.
 */
function baseImagesOf(stacks) {
  const images = new Set();
  for (const stack of stacks) if (!isPrebuilt(stack.top)) images.add(chooseBase(stack).base.image.replace(TAG, ''));
  return images;
}

/**
 * @param {Pod} pod
 * @param {Set<string>} bases Those of all pods.
 * @param {Options} options
 * @returns {Container[]}
 */
function containersOf({ stacks }, bases, options) {
  const containers = stacks.map(containerOf);
  let hasPrebuilt = false;
  for (const container of containers) {
    if (container.recipe === undefined) hasPrebuilt = true;
    else nameImage(container, bases, options);
  }
  if (hasPrebuilt) warnOfUnrunScripts(containers);
  return containers;
}

/**
 * @param {Stack} stack
 * @returns {Container}
 */
function containerOf(stack) {
  return isPrebuilt(stack.top) ? prebuiltContainer(stack) : builtContainer(stack);
}

/** @param {Container[]} containers */
function warnOfUnrunScripts(containers) {
  const prebuilt = containers.filter(({ recipe }) => recipe === undefined);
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
  const recipe = recipeOf(stack);
  /** @type {Map<string, Input>} */
  const variables = new Map();
  for (const component of stack.components) {
    if (isPrebuilt(component)) fail(stack.top, 'unsupported', `it is hosted on ${quoted(component.name)}, a prebuilt image, to which nothing is added`);
    // Without a script, the inputs of start are meant for what the base image runs.
    if (component.operations.get('start')?.implementation === undefined) impose(variables, component, 'start');
    if (isMySQL(component.kind)) impose(variables, component, 'product');
  }
  const carriers = carry(variables, recipe.postponed.concat(recipe.starts, recipe.joins));
  /** @type {Container} */
  const container = { stack, recipe, image: '', variables: Array.from(variables.values()), carriers };
  container.dockerfile = dockerfileOf(container, recipe);
  if (needsEntrypoint(container, recipe)) container.entrypoint = entrypointOf(container, recipe);
  if (documents.digests?.[stack.top.fileName] === undefined) {
    const digests = recipe.layers.flatMap(({ files }) => files.map(({ reference }) => reference.digest));
    container.revision = fingerprint([container.dockerfile, container.entrypoint, ...digests].join(' ')).slice(0, REVISION_DIGITS);
  }
  return container;
}

/**
 * Adds inputs that must have their own names, as no script of ours stands between them and their reader.
 * @param {Map<string, Input>} variables
 * @param {Component} component
 * @param {string} operation
 */
function impose(variables, component, operation) {
  const inputs = component.inputs.get(operation);
  if (inputs === undefined) return;
  for (const input of inputs) {
    if (share(variables, input)) continue;
    variables.set(input.name, input);
    warn(component, 'duplicate-name', `its ${input.name} replaces another value of that name, as a container has one environment`, {
      hint: 'rename one of them, or give the start operation a script',
    });
  }
}

/**
 * Adds the steps' inputs, under other names where their own have other values.
 * @param {Map<string, Input>} variables
 * @param {Step[]} steps
 * @returns {Map<Input, string>} Those other names.
 */
function carry(variables, steps) {
  const carriers = new Map();
  /** @type {Set<string> | undefined} */
  let inputNames;
  for (const { component, operation, inputs } of steps) {
    for (const input of inputs) {
      if (share(variables, input)) continue;
      inputNames ??= new Set(steps.flatMap((step) => step.inputs.map(({ name }) => name)));
      let carrier = variableName(`${component.fileName}_${operation}_${input.name}`);
      while (variables.has(carrier) || inputNames.has(carrier)) carrier += '_';
      carriers.set(input, carrier);
      variables.set(carrier, { ...input, name: carrier });
    }
  }
  return carriers;
}

/**
 * @param {Container} container
 * @param {Set<string>} bases
 * @param {Options} options
 */
function nameImage(container, bases, { repository }) {
  const name = container.stack.top.fileName;
  if (repository === undefined) {
    // A stack called mysql must not pass for the official image of that name.
    container.image = bases.has(`docker.io/library/${name}`) ? `${name}:built` : name;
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

module.exports = { baseImagesOf, containersOf };
