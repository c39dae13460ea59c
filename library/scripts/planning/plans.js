// tosca.planning.plans: how scripts get plans, and keep them in the Clout. It joins the planner with
// consolidation, so it ranks with the top-level scripts, and no module in a folder may require it.
'use strict';

const { clout, documents, pluck } = require('partitura');
const { marks } = require('../graph/graph');
const { asView } = require('./columns');
const { planName } = require('./normative');
const { readOptions } = require('./options');
const { make, makeUpdate, ownNames, partOf, prepare, reportUnknown } = require('./planner');

/**
 * @typedef {object} Source
 * @property {() => string[]} names The workflows that it can plan.
 * @property {(name: string, args: Named<string>) => Plan | undefined} plan Undefined after reporting why.
 */

/**
 * Where plans come from. The first source that has a name plans it.
 * @type {Source[]}
 */
const SOURCES = [
  { names: () => (documents.old === undefined ? [] : ['update']), plan: (_, args) => makeUpdate(args, require('./updating/old').readOld(), get) },
  { names: () => choreographies()?.names() ?? [], plan: (name, args) => choreographies()?.plan(name, args) },
  { names: ownNames, plan: ownPlan },
];

/** @type {Source['plan']} */
function ownPlan(name, args) {
  return make(name, args, partOf(name), undefined, asView);
}

/** @returns {Source | undefined} Loaded only for a Clout that was merged, substituted or imported, or has a workflow that is a process. */
function choreographies() {
  const hasProcess = () => pluck(clout.vertexes, ['*', 'properties', 'process', 'kind']) !== undefined;
  return Object.hasOwn(clout.properties.tosca, 'composition') || hasProcess() ? require('../consolidation/catalog') : undefined;
}

/** @returns {string[]} The workflows of all sources. */
function names() {
  return prepare() ? Array.from(new Set(SOURCES.flatMap((source) => source.names()))) : [];
}

/**
 * @param {string} name
 * @param {Named<string>} args
 * @returns {Plan | undefined} The stored plan, unless `args` or an old Clout ask for another.
 */
function stored(name, args) {
  /** @type {Plan | undefined} */
  const plan = clout.vertexes[`plan:${name}`]?.properties;
  if (plan === undefined || plan.plannedWith?.length || (name === 'update' && documents.old !== undefined)) return undefined;
  const given = readOptions(args)?.given;
  return given && Object.keys(given).every((key) => plan.options?.[key] === given[key]) ? plan : undefined;
}

/** @type {Map<string, Source> | undefined} */
let sourceOf;

/**
 * @param {string} givenName
 * @param {Named<string>} args
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function get(givenName, args) {
  if (!prepare()) return undefined;
  const name = planName(givenName);
  const plan = stored(name, args);
  if (plan !== undefined) return plan;
  sourceOf ??= new Map(SOURCES.toReversed().flatMap((source) => source.names().map((own) => [own, source])));
  const source = sourceOf.get(name);
  if (source !== undefined) return source.plan(name, args);
  if (partOf(name) !== undefined) return ownPlan(name, args);
  reportUnknown(givenName, names());
  return undefined;
}

/**
 * Writes a plan's vertex, in the place of an earlier one of its name.
 * @param {Plan} plan
 */
function store(plan) {
  clout.vertexes[`plan:${plan.name}`] = { metadata: marks('Plan', 'workflows'), properties: plan, edgesOut: [] };
}

module.exports = { names, get, make, store };
