// What a stack's image holds, what runs while it is built, and what runs when it starts.
'use strict';

const { chooseBase } = require('./bases');
const { FileSet, fileArtifacts, folderOf, traitsOf } = require('./files');
const { isMySQL } = require('./kinds');
const { fail, quoted, warn } = require('./problems');
const { checkMySQL, javaCommand, namesJar } = require('./products');

/** @import { Call, Component, ImageFile, Input, Layer, Moment, Recipe, Stack, Step } from './model' */

const INSTALL_SUDO = [
  'if command -v sudo >/dev/null; then :',
  'elif command -v apt-get >/dev/null; then apt-get update && apt-get install -y sudo && rm -rf /var/lib/apt/lists/*',
  'elif command -v apk >/dev/null; then apk add --no-cache sudo',
  'elif command -v zypper >/dev/null; then zypper --non-interactive install sudo',
  'else "$(command -v dnf || command -v microdnf || echo yum)" install -y sudo; fi',
].join('; \\\n    ');

/** @type {[string, Moment?][]} A node's operations, each with those of relationships that come before it. */
const SEQUENCE = [['create'], ['configure', 'before'], ['start', 'after']];

/** @param {ImageFile} file */
const usesSudo = ({ reference }) => traitsOf(reference.digest ?? '').usesSudo;
/** @param {Layer} layer */
const needsSudo = ({ files }) => files.some(usesSudo);
/** @param {Input} input */
const isSecret = (input) => input.secret;

/**
 * @param {Stack} stack
 * @returns {Recipe}
 */
function recipeOf(stack) {
  const { base, stock } = chooseBase(stack);
  /** @type {Recipe} */
  const recipe = { base, stock, preparations: [], layers: [], postponed: [], starts: [], joins: [] };
  for (const component of stack.components) {
    if (component.kind !== 'runtime') recipe.layers.push(layerOf(component, recipe, stock));
  }
  addBaseCommand(recipe, stack, stock);

  if (stock?.kind === 'mysql') checkMySQL(stack.components);
  if (stock?.kind === 'apache' && stack.components.some(({ connections }) => connections.some(({ target }) => isMySQL(target.kind)))) {
    recipe.preparations.push('docker-php-ext-install mysqli');
  }
  const withSudo = recipe.layers.find(needsSudo);
  if (withSudo !== undefined) {
    if (base.lacksInstaller) fail(withSudo.component, 'unsupported', `a script uses sudo, which cannot be installed on ${base.image}`);
    recipe.preparations.unshift(INSTALL_SUDO);
  }
  return recipe;
}

/**
 * @param {Component} component
 * @param {Recipe} recipe It gets the steps that do not run in the build.
 * @param {Component | undefined} stock
 * @returns {Layer}
 */
function layerOf(component, recipe, stock) {
  const files = new FileSet(component);
  /** @type {Step[]} */
  const steps = [];
  for (const [name, moment] of SEQUENCE) {
    if (moment !== undefined && component.calls.length > 0) recipe.postponed.push(...callSteps(component, moment, files));
    const operation = component.operations.get(name);
    if (operation?.implementation === undefined || namesJar(component, operation)) continue;
    const { implementation, location } = operation;
    if (component === stock && name === 'configure' && (stock.kind === 'apache' || stock.kind === 'mysql')) {
      warn(component, 'ignored', `operation "configure" is not run, as the image ${recipe.base.image} is configured already`, {
        location, hint: 'give the node a create operation to install it yourself',
      });
      continue;
    }
    files.addDependencies(operation);
    if (implementation.endsWith('.sql') && name !== 'start' && stock?.kind === 'mysql') {
      // MySQL reads these in order of name.
      const order = `${recipe.layers.length}${name === 'create' ? 'a' : 'b'}`.padStart(3, '0');
      const file = `${component.fileName}-${name}.sql`;
      files.add(implementation, operation.files[implementation], file, `/docker-entrypoint-initdb.d/${order}-${file}`, location);
      continue;
    }
    const step = { component, operation: name, command: commandOf(component, name, operation, files), inputs: component.inputs.get(name) ?? [] };
    // A script may store what it is given, so one that takes a secret must not run in the build.
    const mustWait = recipe.postponed.length > 0 || step.inputs.some(isSecret);
    (name === 'start' ? recipe.starts : mustWait ? recipe.postponed : steps).push(step);
  }
  if (component.calls.length > 0) recipe.joins.push(...callSteps(component, 'started', files));
  if (component.kind === 'javaApplication') addJar(component, files, recipe);
  files.addArtifacts();
  return { component, files: files.finish(), steps };
}

/**
 * @param {Component} component
 * @param {Moment} moment
 * @param {InstanceType<typeof FileSet>} files
 * @returns {Step[]} Those of its relationships. They never run in the build, where the far end is out of reach.
 */
function callSteps(component, moment, files) {
  return component.calls.flatMap((call, at) => {
    if (call.moment !== moment) return [];
    files.addDependencies(call.operation);
    const command = commandOf(component, call.name, call.operation, files, `${call.name}-${at + 1}`);
    return call.runs.map(({ inputs, farIndex }) => ({ component, operation: call.name, command, inputs, constants: endsOf(call, farIndex, component.calls) }));
  });
}

/**
 * @param {Call} call
 * @param {number | undefined} farIndex
 * @param {readonly Call[]} all Those of its node.
 * @returns {Named<string>} The variables that `clout run` gives the operation of a relationship.
 */
function endsOf({ source, target, edges, name, onTarget }, farIndex, all) {
  const alike = all.filter((call) => call.name === name && call.edges[0].properties.name === edges[0].properties.name);
  const isFirstScaled = farIndex === 0 && (onTarget ? source : target).node.scaledWith !== undefined;
  const instance = farIndex === undefined || isFirstScaled ? '' : `_${farIndex}`;
  return {
    SOURCE: source.name + (onTarget ? instance : ''),
    TARGET: target.name + (onTarget ? '' : instance),
    SOURCES: [...new Set(alike.map((call) => call.source.name))].join(','),
    TARGETS: [...new Set(alike.map((call) => call.target.name))].join(','),
  };
}

/**
 * @param {Component} component
 * @param {string} name
 * @param {Operation} operation
 * @param {InstanceType<typeof FileSet>} files
 * @param {string} [suffix] What tells its script from the node's others.
 * @returns {string[]}
 */
function commandOf(component, name, { implementation = '', files: references, location }, files, suffix = name) {
  const reference = references[implementation];
  if (implementation.startsWith('/') && reference?.repository === undefined) return [implementation];
  const file = `${component.fileName}-${suffix}`;
  const script = `${folderOf(component)}/${file}`;
  files.add(implementation, reference, file, script, location);

  const { interpreter } = traitsOf(reference?.digest ?? '');
  if (interpreter !== undefined) return interpreter.concat(script);
  if (implementation.endsWith('.py') || reference?.type?.endsWith('Python')) return ['python3', script];
  if (/\.(ya?ml|sql|pp|rb|ps1|bat|jar|war|zip)$/.test(implementation)) {
    fail(component, 'unsupported', `operation "${name}" is ${quoted(implementation)}, which a container cannot run`, {
      location, hint: 'use a shell script, a Python script, or a file that starts with "#!"; SQL needs the stock MySQL image',
    });
  }
  return ['sh', script];
}

/**
 * @param {Component} application
 * @param {InstanceType<typeof FileSet>} files
 * @param {Recipe} recipe
 */
function addJar(application, files, recipe) {
  /** @type {FileReference[]} */
  const candidates = fileArtifacts(application).map(([, artifact]) => artifact);
  for (const { implementation = '', files: references } of application.operations.values()) {
    if (references[implementation]?.artifact === undefined) candidates.push(references[implementation] ?? { sourcePath: implementation });
  }
  const jars = candidates.filter(({ sourcePath }) => sourcePath?.endsWith('.jar'));
  const jar = application.node.artifacts.jar ?? (jars.length === 1 ? jars[0] : undefined);
  const startsItself = recipe.starts.at(-1)?.component === application;
  if (jar === undefined) {
    if (!startsItself) fail(application, 'unknown-artifact', `it has ${jars.length} jar files`, { hint: 'give it one, or name the one to start "jar"' });
    return;
  }
  const file = `${application.fileName}.jar`;
  const place = `${folderOf(application)}/${file}`;
  files.add(jar.sourcePath ?? file, jar, file, place);
  if (startsItself) return;
  const inputs = [...(application.inputs.get('start') ?? []), ...(application.inputs.get('product') ?? [])];
  recipe.starts.push({ component: application, operation: 'start', command: javaCommand(application, place), inputs });
}

/**
 * An entry point of ours replaces the base image's, so it must start that server too.
 * @param {Recipe} recipe
 * @param {Stack} stack
 * @param {Component | undefined} stock
 */
function addBaseCommand({ base, postponed, starts, joins }, { top, components }, stock) {
  const isReplaced = postponed.length > 0 || starts.length > 0 || joins.length > 0;
  if (base.command !== undefined) {
    const isStarted = stock === undefined ? starts.length > 0 : starts.some((step) => step.component === stock);
    if (isReplaced && !isStarted) starts.unshift({ component: stock ?? components[0], operation: 'start', command: base.command, inputs: [] });
  } else if (starts.length === 0 && base.image !== '' && (isReplaced || !base.isUsers)) {
    warn(top, 'missing-value', 'no node of its stack has a start operation, so its container will end at once', {
      hint: 'add one that stays in the foreground, or give the base image a command with --with images=FILE',
    });
  }
}

module.exports = { recipeOf };
