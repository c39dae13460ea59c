// How scripts get plans, and keep them in the Clout.
'use strict';

const { clout, documents, report } = require('partitura');
const { marks, nearest, vertexesOfKind } = require('../graph/graph');
const stages = require('../graph/stages');
const { STATES, planName } = require('./normative');
const { readOptions, withOptions } = require('./options');
const { reportOnce, warnOnce, watchErrors } = require('./problems');
const { locationOfLink, partsOf, readTopology } = require('./topology');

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
  { names: () => (documents.old === undefined ? [] : ['update']), plan: (_, args) => makeUpdate(args) },
  { names: () => choreographies()?.names() ?? [], plan: (name, args) => choreographies()?.plan(name, args) },
  { names: ownNames, plan: (name, args) => make(name, args, partOf(name)) },
];

/** @type {{topology: Planning.Topology, written: Map<string, Vertex>} | undefined} */
let known;

/** @returns {Source | undefined} Loaded only for a Clout that was merged, substituted or imported. */
function choreographies() {
  return Object.hasOwn(clout.properties.tosca, 'composition') ? require('../consolidation/catalog') : undefined;
}

/** @returns {boolean} Whether the Clout is resolved, and allocated if it has been before or an inventory is given. */
function prepare() {
  if (known !== undefined) return true;
  if (!stages.ensure('resolve')) return false;
  const needsHosts = Object.hasOwn(clout.properties.tosca, 'allocation') || documents.inventory?.providers !== undefined;
  return !needsHosts || stages.ensure('allocate');
}

/** @param {Planning.Topology} topology */
function warnOfUnallocated({ units }) {
  const types = clout.properties.tosca.definitions.relationships;
  if (stages.has('allocate') || !Object.values(types).some((type) => 'host_count' in type.properties)) return;
  for (const link of units.flatMap((unit) => unit.outgoing)) {
    if (!('host_count' in link.relation.properties.properties)) continue;
    warnOnce({
      code: 'unallocated',
      message: `node "${link.source.node.name}" has no hosts from "${link.target.node.name}" yet, and is planned as one installation on that node`,
      location: locationOfLink(link),
      hint: 'give an inventory: --with inventory=FILE',
    });
  }
}

function read() {
  if (known !== undefined) return known;
  const topology = readTopology(clout);
  /** @type {Map<string, Vertex>} */
  const written = new Map();
  for (const [, vertex] of vertexesOfKind('Workflow')) {
    const { name, location } = vertex.properties;
    const other = written.get(planName(name))?.properties;
    if (other !== undefined) {
      const message = `workflows "${other.name}" and "${name}" are two names for the same workflow`;
      reportOnce({
        code: 'duplicate-name',
        message,
        location,
        notes: [{ message: 'the other is here', location: other.location }],
      });
    }
    written.set(planName(name), vertex);
  }
  warnOfUnallocated(topology);
  known = { topology, written };
  return known;
}

/**
 * @param {string} name
 * @returns {string | undefined} The part that a workflow belongs to.
 */
function partOf(name) {
  const part = name.slice(0, Math.max(0, name.lastIndexOf('/')));
  return part !== '' && partsOf(read().topology).has(part) ? part : undefined;
}

/** @returns {string[]} The generated and the written workflows. */
function ownNames() {
  const { topology, written } = read();
  const names = new Set(STATES.keys());
  topology.nodes.forEach((node) => addNames(node, names));
  return Array.from(new Set([...names, ...written.keys()]));
}

/**
 * @param {Planning.Node | Planning.Relation} entity
 * @param {Set<string>} names Gets the workflows that it, or its type, writes a part of.
 */
function addNames({ traits, workflows }, names) {
  if (traits.workflows.size > 0) for (const name of traits.workflows.keys()) names.add(name);
  if (workflows !== undefined) for (const name of Object.keys(workflows)) names.add(name);
}

/**
 * @param {string} name
 * @param {Planning.Options} options
 * @param {string} [part]
 * @returns {Planning.Request}
 */
function requestFor(name, options, part) {
  const { topology } = read();
  const kind = part !== undefined && name.startsWith(`${part}/`) ? name.slice(part.length + 1) : name;
  return { name, kind, part, topology, units: part === undefined ? topology.units : (partsOf(topology).get(part) ?? []), options };
}

/**
 * @param {string} name
 * @param {string[]} candidates
 */
function reportUnknown(name, candidates) {
  const meant = nearest(name, candidates);
  let hint = meant === undefined ? `the workflows are: ${candidates.slice(0, 20).join(', ')}` : `did you mean "${meant}"?`;
  if (name === 'update') hint = 'an update needs the Clout that is deployed: --from OLD, or for a script --with old=OLD';
  report({ code: 'unknown-workflow', message: `there is no workflow "${name}"`, hint });
}

/**
 * @param {Planning.Request} request
 * @returns {boolean} Whether the nodes' own workflows add up to one of that name.
 */
function isGenerated({ kind, units }) {
  return STATES.has(kind) || units.some(({ node }) => node.traits.workflows.has(kind) || node.workflows?.[kind] !== undefined);
}

/**
 * Makes and verifies the plan of a generated or a written workflow.
 * @param {string} givenName
 * @param {Named<string>} args
 * @param {string} [part] The part of a merged Clout that it covers.
 * @param {(unit: Planning.Unit) => boolean} [covers] Narrows a generated workflow further.
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function make(givenName, args, part, covers) {
  const failed = watchErrors();
  const options = readOptions(args);
  if (options === undefined || !prepare()) return undefined;
  const name = planName(givenName);
  const request = requestFor(name, options, part);
  if (covers !== undefined) request.units = request.units.filter(covers);
  const { written } = read();
  /** @type {Plan | undefined} */
  let plan;
  if (written.has(name)) {
    /** @param {string} inlined */
    const find = (inlined) => {
      const inner = planName(inlined);
      const other = requestFor(inner, options, partOf(inner) ?? part);
      const vertex = written.get(inner) ?? written.get(`${part}/${inner}`);
      return vertex !== undefined || isGenerated(other) ? { request: other, vertex } : undefined;
    };
    plan = require('./written/workflow').planWritten(request, /** @type {Vertex} */ (written.get(name)), find);
  } else if (isGenerated(request)) {
    const steps = require('./generate').generate(request);
    plan = steps && { name, ...(request.kind === 'uninstall' && { carryOn: true }), steps };
  } else {
    reportUnknown(givenName, ownNames());
  }
  if (plan === undefined || failed()) return undefined;
  if (written.has(name)) require('./model').nameFeatures(plan);
  require('./verification/verify').verify(plan, request, written.has(name));
  return failed() ? undefined : withOptions(plan, options);
}

/**
 * @param {Named<string>} args
 * @returns {Plan | undefined}
 */
function makeUpdate(args) {
  const failed = watchErrors();
  const options = readOptions(args);
  const old = options && require('./updating/old').readOld();
  if (options === undefined || old === undefined) return undefined;
  const request = requestFor('update', options);
  const plan = require('./updating/plan').planUpdate(request, old);
  if (plan === undefined || failed()) return undefined;
  if (plan.spares !== undefined) plan.features = ['spares'];
  require('./verification/verify').verify(plan, request, false, old);
  return failed() ? undefined : withOptions(plan, options);
}

/**
 * Verifies a plan that was stored or changed.
 * @param {Plan} plan
 */
function verify(plan) {
  const options = readOptions(plan.options ?? {});
  if (options === undefined || !prepare()) return;
  const old = plan.previous && readTopology(plan.previous);
  require('./verification/verify').verify(
    plan,
    requestFor(plan.name, options, partOf(plan.name)),
    read().written.has(plan.name),
    old,
  );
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
  if (plan === undefined || (name === 'update' && documents.old !== undefined)) return undefined;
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
  if (partOf(name) !== undefined) return make(name, args, partOf(name));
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

/** @returns {string[]} The workflows that the topology, a node or a relationship writes a part of. */
function writtenNames() {
  if (!prepare()) return [];
  const { topology, written } = read();
  const names = new Set(written.keys());
  topology.nodes.forEach((node) => addNames(node, names));
  /** @type {Set<string>} */
  const woven = new Set();
  for (const { outgoing } of topology.units) for (let i = 0; i < outgoing.length; i++) addNames(outgoing[i].relation, woven);
  // A weaving alone makes no workflow.
  for (const name of woven) if (STATES.has(name)) names.add(name);
  return Array.from(names);
}

module.exports = { prepare, names, writtenNames, get, make, verify, store, topology: () => read().topology };
