// Picks the workflow of a node and the weaving of a relationship, and readies them for use.
'use strict';

const { sort } = require('../base/links');
const { reportOnce } = require('../base/problems');
const { LIFECYCLES, RUN_ON_TARGET, STATES, STRICT, TEARDOWN, WOVEN, canonical } = require('./normative');
const { declares, find, show } = require('./operations');

/** @typedef {Planning.Event} Event */

/**
 * @param {Event[]} events In order, with `next` still empty.
 * @returns {Planning.Recipe}
 */
function recipeOfEvents(events) {
  /** @type {Map<string, number>} */
  const states = new Map();
  events.forEach((event, at) => {
    for (const earlier of event.before) events[earlier].next.push(at);
    const reached = event.state !== undefined ? [event.state] : (STATES.get(event.delegate ?? '') ?? []);
    for (const state of reached) if (!states.has(state)) states.set(state, at);
  });
  const isSequence = events.every((event, at) => at === 0 || (event.before.length === 1 && event.before[0] === at - 1));
  const offsets = events.map((_, at) => at);
  const beginnings = offsets.filter((at) => events[at].before.length === 0);
  const ends = offsets.filter((at) => events[at].next.length === 0);
  const stateOf = events.map((event) => event.state);
  const blanks = events.map(() => undefined);
  return { events, offsets, beginnings, ends, stateOf, blanks, isSequence, states, barriers: [], duties: new Map() };
}

/**
 * @param {Planning.Recipe} recipe
 * @returns {any[]} An empty place for each event.
 */
function blanksFor(recipe) {
  // Of all ways to make an array of some length, this is by far the quickest in goja.
  return recipe.blanks.toReversed();
}

/**
 * @param {Planning.Node} node
 * @param {Planning.Recipe} recipe
 * @returns {Planning.Duties}
 */
function dutiesOf(node, recipe) {
  return recipe.duties.get(node.operations) ?? findDuties(node.operations, recipe);
}

/**
 * @param {Planning.Implemented[]} operations
 * @param {Planning.Recipe} recipe
 * @returns {Planning.Duties}
 */
function findDuties(operations, { events, offsets, duties }) {
  const calls = events.map((event) => event.call && find(operations, event.call));
  const work = offsets.filter((at) => events[at].state === undefined && (events[at].delegate ?? calls[at]) !== undefined);
  const found = { calls, work };
  duties.set(operations, found);
  return found;
}

/**
 * @param {Planning.NodeWorkflow} workflow
 * @returns {Planning.Recipe}
 */
function compile(workflow) {
  const steps = Array.from(workflow.steps ?? []);
  const positions = new Map(steps.map((step, at) => [step.name, at]));
  /** @type {number[][]} */
  const before = steps.map(() => []);
  steps.forEach((step, at) => {
    for (const name of step.onSuccess ?? []) before[positions.get(name) ?? at].push(at);
  });
  const { order, cycle } = sort(before);
  if (cycle !== undefined) {
    const names = [...cycle, cycle[0]].map((at) => steps[at].name).join(' -> ');
    reportOnce({ code: 'cycle', message: `steps follow each other in a loop: ${names}`, location: steps[cycle[0]].location });
    return recipeOfEvents([]);
  }
  /** @type {Event[]} */
  const events = [];
  /** @type {number[][]} */
  const ends = [];
  for (const at of order) {
    let last = Array.from(new Set(before[at].flatMap((earlier) => ends[earlier])));
    for (const { setNodeState, callOperation, delegate, location } of steps[at].activities ?? []) {
      const delegated = delegate && canonical(delegate.workflow);
      last = [
        events.push({ state: setNodeState, call: callOperation, delegate: delegated, location, before: last, next: [] }) - 1,
      ];
    }
    ends[at] = last;
  }
  return { ...recipeOfEvents(events), location: workflow.location };
}

/** @type {Map<string, Planning.Recipe>} */
const normativeRecipes = new Map();
/** @type {Map<string, Planning.Recipe>} */
const delegateRecipes = new Map();
for (const [kind, workflow] of LIFECYCLES) {
  normativeRecipes.set(kind, compile(workflow));
  delegateRecipes.set(kind, compile({ steps: [{ name: kind, activities: [{ delegate: { workflow: kind } }] }] }));
}

/**
 * @param {string} kind
 * @param {boolean} isDelegate
 * @returns {Planning.Recipe | undefined}
 */
function standardRecipe(kind, isDelegate) {
  return (isDelegate ? delegateRecipes : normativeRecipes).get(kind);
}

/** @type {Map<unknown, Planning.Recipe>} */
const compiled = new Map();

/**
 * For each recipe, the last node found to have all that it calls.
 * @type {Map<Planning.Recipe, Planning.Node>}
 */
const fitting = new Map();

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @param {Planning.Recipe} recipe
 */
function checkCalls(topology, node, recipe) {
  const known = fitting.get(recipe);
  if (known?.traits === node.traits && known.operations === node.operations) return;
  let fits = true;
  for (const { call, location } of recipe.events) {
    if (call === undefined || declares(topology.root, 'nodes', node.properties, call)) continue;
    reportOnce({ code: 'unknown-operation', message: `node "${node.name}" has no operation "${show(call)}"`, location });
    fits = false;
  }
  if (fits) fitting.set(recipe, node);
}

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @param {string} kind
 * @returns {Planning.Recipe | undefined}
 */
function writtenRecipe(topology, node, kind) {
  const own = node.workflows?.[kind];
  const inherited = node.traits.workflows.get(kind);
  const workflow = own?.steps === undefined ? inherited : own;
  let recipe = standardRecipe(kind, node.isDelegate);
  if (workflow?.steps !== undefined) {
    recipe = compiled.get(workflow) ?? compile(workflow);
    compiled.set(workflow, recipe);
    checkCalls(topology, node, recipe);
  }
  const nearest = own ?? inherited;
  if (recipe === undefined || nearest?.barriers === undefined) return recipe;
  const states = recipe.states;
  const barriers = Array.from(nearest.barriers).filter((state) => {
    if (states.has(state)) return true;
    const message = `workflow "${kind}" of node "${node.name}" never sets the state "${state}" of its barrier`;
    reportOnce({ code: 'missing-state', message, location: nearest.location });
    return false;
  });
  return { ...recipe, barriers };
}

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @param {string} kind A workflow's name.
 * @returns {Planning.Recipe | undefined} Undefined if the node has no part in that workflow.
 */
function recipeOf(topology, node, kind) {
  if (!node.hasWorkflows) return standardRecipe(kind, node.isDelegate);
  node.recipes ??= new Map();
  if (!node.recipes.has(kind)) node.recipes.set(kind, writtenRecipe(topology, node, kind));
  return node.recipes.get(kind);
}

/**
 * @param {Planning.Weaving} weaving
 * @param {boolean} isWritten
 * @returns {Planning.Pattern}
 */
function patternOfWeaving(weaving, isWritten) {
  /**
   * @param {Planning.WeavingEntry[] | undefined} entries
   * @param {boolean} onTarget
   * @returns {Planning.Thread[]}
   */
  const threadsOf = (entries, onTarget) =>
    Array.from(entries ?? [], ({ before, after, wait, callOperation: call, location }) => {
      const state = after ?? before ?? '';
      const runsOnTarget = isWritten || call === undefined ? onTarget : RUN_ON_TARGET.includes(call.operation);
      const isAfter = after !== undefined;
      return {
        onTarget,
        state,
        isAfter,
        wait,
        call,
        runsOnTarget,
        slot: `${onTarget} ${runsOnTarget} ${isAfter} ${state}`,
        location,
      };
    });
  const threads = [...threadsOf(weaving.sourceWeaving, false), ...threadsOf(weaving.targetWeaving, true)];
  return { threads, joins: threads.filter((thread) => thread.call === undefined), isWritten };
}

const STRICT_PATTERN = patternOfWeaving(STRICT, false);
const WOVEN_PATTERN = patternOfWeaving(WOVEN, false);
const TEARDOWN_PATTERN = patternOfWeaving(TEARDOWN, false);
const NO_PATTERN = patternOfWeaving({}, false);

/** @type {Map<unknown, Planning.Pattern>} */
const patterns = new Map();

/**
 * @param {Planning.Relation} relation
 * @param {string} kind
 * @param {boolean} woven Whether the ends of a ConnectsTo overlap.
 * @returns {Planning.Pattern}
 */
function patternOf(relation, kind, woven) {
  const weaving = relation.hasWorkflows ? (relation.workflows?.[kind] ?? relation.traits.workflows.get(kind)) : undefined;
  if (weaving !== undefined) {
    const pattern = patterns.get(weaving) ?? patternOfWeaving(weaving, true);
    patterns.set(weaving, pattern);
    return pattern;
  }
  if (kind === 'install') return woven && relation.traits.connects ? WOVEN_PATTERN : STRICT_PATTERN;
  return kind === 'uninstall' ? TEARDOWN_PATTERN : NO_PATTERN;
}

/**
 * @param {Planning.Pattern} pattern
 * @returns {Planning.Pattern} Its operations, with neither end waiting for the other.
 */
function withoutJoins(pattern) {
  const threads = pattern.threads.filter((thread) => thread.call !== undefined).map((thread) => ({ ...thread, wait: undefined }));
  return { ...pattern, threads, joins: [] };
}

/**
 * Tells whether a thread's place lies inside a delegate's activity, where nothing can be put.
 * @param {Planning.Event} event
 * @param {Planning.Thread} thread
 * @returns {boolean}
 */
function isInside(event, thread) {
  if (event.delegate === undefined) return false;
  return thread.state !== STATES.get(event.delegate)?.at(thread.isAfter ? -1 : 0);
}

module.exports = { recipeOf, recipeOfEvents, blanksFor, dutiesOf, standardRecipe, patternOf, withoutJoins, isInside };
