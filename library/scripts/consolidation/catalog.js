// Finds the choreographies of a Clout, written, imported or derived, and plans them.
'use strict';

const { clout, failed, report } = require('partitura');
const { groupBy } = require('../base/lists');
const { suggestOrList } = require('../base/problems');
const { compositionOf } = require('../composition/record');
const { vertexesOfKind } = require('../graph/graph');
const { nameFeatures } = require('../planning/model');
const { canonical, planName } = require('../planning/normative');
const { readOptions, withOptions } = require('../planning/options');
const planner = require('../planning/planner');
const { cleanUp, joinsAll } = require('./cleanup');
const { consolidate } = require('./consolidation');
const { allOf } = require('./steps');

/**
 * @import { Choreography } from '../composition/model'
 * @import { Planner } from './model'
 * @typedef {{ written?: Choreography, parts?: string[], workflow?: any }} Entry `workflow` is one that is a process.
 */

/** @type {Map<string, Entry> | undefined} */
let catalog;

/**
 * @param {string} name
 * @returns {[string, string]} The part's name with its slash, if any, and the workflow's standard name.
 */
function split(name) {
  const start = name.lastIndexOf('/') + 1;
  return [name.slice(0, start), canonical(name.slice(start))];
}

/** @returns {Map<string, Entry>} */
function entries() {
  if (catalog !== undefined) return catalog;
  const { parts, choreographies } = compositionOf();
  const merges = groupBy(Object.keys(parts), (name) => split(name)[0]);
  catalog = new Map();
  for (const name of Object.keys(choreographies)) catalog.set(planName(name), { written: choreographies[name] });
  for (const [, { properties: workflow }] of vertexesOfKind('Workflow')) {
    if (workflow.process !== undefined && !catalog.has(workflow.name)) catalog.set(workflow.name, { workflow });
  }
  // Inner parts come first, as an implementation takes part only if something in it is written.
  for (const [prefix, inner] of Array.from(merges).sort(([a], [b]) => b.length - a.length)) {
    for (const kind of ['install', 'uninstall']) {
      const taking = inner.filter((part) => parts[part].implementation === undefined || isWritten(`${part}/${kind}`));
      if (taking.length > 0 && !isWritten(prefix + kind)) catalog.set(prefix + kind, { parts: taking });
    }
  }
  return catalog;
}

/** @returns {string[]} */
function names() {
  return Array.from(entries().keys());
}

/** @returns {string[]} The choreographies and the workflows. */
function allNames() {
  return names().concat(planner.ownNames());
}

/** @type {Set<string> | undefined} */
let workflows;

/**
 * @param {string} name
 * @returns {boolean} Whether somebody wrote the workflow, or a part of it.
 */
function isWritten(name) {
  workflows ??= new Set(planner.writtenNames());
  const entry = entries().get(name);
  if (entry?.parts === undefined) return entry !== undefined || workflows.has(name);
  return entry.parts.some((part) => isWritten(`${part}/${split(name)[1]}`));
}

/**
 * @param {Named<string>} args
 * @returns {Planner}
 */
function plannerFor(args) {
  return (workflow, location) => {
    const [prefix, kind] = split(workflow);
    const name = prefix + kind;
    if (entries().get(name)?.written?.imported || `process:${workflow}` in clout.vertexes) {
      report({ code: 'unsupported', message: `"${workflow}" is imported, and cannot take part in a composition's choreography`, location });
      return undefined;
    }
    if (entries().has(name)) return build(name, args);
    if (kind === 'install' || kind === 'uninstall' || isWritten(name) || allNames().includes(kind)) return planner.make(name, args, prefix.slice(0, -1));
    const known = [`${prefix}install`, `${prefix}uninstall`, ...allNames().filter((other) => other.startsWith(prefix))];
    report({ code: 'unknown-workflow', message: `there is no workflow "${workflow}"`, location, hint: suggestOrList(workflow, Array.from(new Set(known)), 'workflows') });
    return undefined;
  };
}

/**
 * @param {string} name
 * @param {Named<string>} args
 * @returns {Plan | undefined}
 */
function build(name, args) {
  const { written, parts = [], workflow } = /** @type {Entry} */ (entries().get(name));
  const [prefix, kind] = split(name);
  const isImported = written?.imported === true;
  /** @param {(unit: Planning.Unit) => boolean} [covers] */
  const generate = (covers) => planner.make(name, args, prefix === '' ? undefined : prefix.slice(0, -1), covers);
  let flat;
  if (isImported) flat = require('./processes/choreography').flatten(name, written);
  else if (workflow !== undefined) flat = require('./processes/workflow').flatten(name, workflow);
  else if (written !== undefined) flat = require('./written').flatten(name, written, plannerFor(args));
  else if (isWritten(name)) flat = require('./derived').coordinate(prefix, kind, parts, plannerFor(args), generate);
  else flat = require('./derived').divide(prefix, parts, generate());
  const made = flat === undefined || failed() ? undefined : consolidate(flat);
  if (made === undefined) return undefined;
  if (isImported || workflow !== undefined) require('./processes/producers').checkProducers(made);
  else if (isWritten(name)) require('./review').review(made, prefix, kind, args.concurrent === 'true');
  return made;
}

/**
 * Lists wait links in `after` too, outside the join, for those who read only the order from a plan.
 * That changes nothing where a step's own join cannot be false.
 * @param {Plan} made
 */
function listWaits({ steps }) {
  if (!steps.some((step) => step.wait !== undefined)) return;
  const handled = new Set(steps.filter((step) => step.afterFailure !== undefined).flatMap((step) => step.afterFailure));
  /** @type {Map<string, string | undefined>} The scope of each step that nothing but a fault can skip. */
  const certain = new Map();
  for (const step of steps) {
    if (!joinsAll(step) || step.when !== undefined || step.race !== undefined || step.after.some((id) => certain.get(id) !== step.scope)) continue;
    if (!handled.has(step.id)) certain.set(step.id, step.scope);
    if (step.wait === undefined) continue;
    step.join = allOf(step.after);
    step.after = Array.from(new Set(step.after.concat(step.wait)));
  }
}

/**
 * @param {string} name One of `names()`.
 * @param {Named<string>} args
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function plan(name, args) {
  const options = readOptions(args);
  const made = options && build(name, args);
  if (options === undefined || made === undefined) return undefined;
  if (options.given.cleanup !== 'false') cleanUp(made);
  listWaits(made);
  nameFeatures(made);
  return withOptions(made, options);
}

module.exports = { names, plan };
