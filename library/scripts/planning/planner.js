// Makes and verifies the plans of generated and written workflows, and of updates.
'use strict';

const { clout, documents, report } = require('partitura');
const { reportOnce, suggestOrList, warnOnce, watchErrors } = require('../base/problems');
const { vertexesOfKind } = require('../graph/graph');
const stages = require('../graph/stages');
const { STATES, planName } = require('./normative');
const { readOptions, withOptions } = require('./options');
const { locationOfLink, partsOf, readTopology } = require('./topology');

/** @type {{topology: Planning.Topology, written: Map<string, Vertex>} | undefined} */
let known;

/**
 * @param {Planning.Topology} [deployed] What keeps its targets and hosts, where it can.
 * @returns {boolean} Whether the Clout is resolved, and allocated if it has been before or an inventory is given.
 */
function prepare(deployed) {
  if (known !== undefined) return true;
  if (!stages.ensure('resolve')) return false;
  if (deployed !== undefined && !clout.metadata.partitura.coerced) require('./updating/placement').keepTargets(deployed, readTopology(clout));
  const wasAllocated = [clout, deployed?.root].some((root) => root !== undefined && Object.hasOwn(root.properties.tosca, 'allocation'));
  return stages.ensure(wasAllocated || documents.inventory?.providers !== undefined ? 'allocate' : 'resolve');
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
function addNames(entity, names) {
  if (!entity.hasWorkflows) return;
  for (const name of [...entity.traits.workflows.keys(), ...Object.keys(entity.workflows ?? {})]) names.add(name);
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
  const hint = name === 'update' ? 'an update needs the Clout that is deployed: --from OLD, or for a script --with old=OLD' : suggestOrList(name, candidates, 'workflows');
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
 * @param {Planning.Request} request
 * @returns {import('./written/workflow').Finder} Finds what its workflow can inline.
 */
function finderFor({ options, part }) {
  const { written } = read();
  return (inlined) => {
    const inner = planName(inlined);
    const other = requestFor(inner, options, partOf(inner) ?? part);
    const vertex = written.get(inner) ?? written.get(`${part}/${inner}`);
    return vertex !== undefined || isGenerated(other) ? { request: other, vertex } : undefined;
  };
}

/**
 * @param {string} name Of the plan.
 * @returns {InstanceType<typeof import('./written/expand').Expansion> | undefined} An empty plan that activities can be added to.
 */
function newExpansion(name) {
  const options = readOptions({});
  const request = options !== undefined && prepare() ? requestFor(name, options) : undefined;
  return request && require('./written/workflow').bareExpansion(request, finderFor(request));
}

/**
 * Makes and verifies the plan of a generated or a written workflow.
 * @param {string} givenName
 * @param {Named<string>} args
 * @param {string} [part] The part of a merged Clout that it covers.
 * @param {(unit: Planning.Unit) => boolean} [covers] Narrows a generated workflow further.
 * @param {Planning.Lister} [list] Lists the steps of a generated workflow, by default as objects.
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function make(givenName, args, part, covers, list) {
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
    plan = require('./written/workflow').planWritten(request, /** @type {Vertex} */ (written.get(name)), finderFor(request));
  } else if (isGenerated(request)) {
    const steps = require('./generate').generate(request, list);
    plan = steps && { name, ...(request.kind === 'uninstall' && { carryOn: true }), steps };
  } else {
    reportUnknown(givenName, ownNames());
  }
  if (plan === undefined || failed()) return undefined;
  if (written.has(name)) require('./model').nameFeatures(plan);
  require('./verification/verify').verify(plan, request, written.has(name));
  return failed() ? undefined : withOptions(plan, options);
}

/** @typedef {(name: string, args: Named<string>) => Plan | undefined} Source Gives any workflow's plan, also a consolidated one. */

/**
 * @param {'install' | 'uninstall'} kind
 * @param {Named<string>} args
 * @param {Source} source
 * @returns {Plan | undefined} Its plan, if that has written steps.
 */
function writtenPlan(kind, args, source) {
  const mayBeWritten = read().written.has(kind) || Object.hasOwn(clout.properties.tosca, 'composition');
  const plan = mayBeWritten ? source(kind, args) : undefined;
  return plan?.steps.some((step) => (step.origin ?? step.task) !== undefined) ? plan : undefined;
}

/**
 * @param {Named<string>} args
 * @param {Planning.Topology | undefined} old
 * @param {Source} source
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function makeUpdate(args, old, source) {
  const failed = watchErrors();
  const options = readOptions(args);
  if (options === undefined || old === undefined) return undefined;
  const request = requestFor('update', options);
  const plan = require('./updating/plan').planUpdate(request, old, () => writtenPlan('install', args, source));
  if (plan === undefined || failed()) return undefined;
  if (plan.spares !== undefined) plan.features = ['spares'];
  require('./verification/verify').verify(plan, request, false, old);
  return failed() ? undefined : withOptions(plan, options);
}

/**
 * @param {Named<string>} args
 * @param {Planning.Topology} deployed
 * @param {Source} source
 * @returns {Plan | undefined} The uninstall of a record. Undefined after reporting why.
 */
function makeRemoval(args, deployed, source) {
  const failed = watchErrors();
  const options = readOptions(args);
  if (options === undefined) return undefined;
  const written = writtenPlan('uninstall', args, source);
  const plan = require('./updating/removal').planRemoval(requestFor('uninstall', options), deployed, written);
  // A written one has been verified by now. Any other is an update to nothing, as it leaves out what is down already.
  if (plan !== undefined && written === undefined && !failed()) require('./verification/verify').verify(plan, requestFor('update', options), false, deployed);
  return failed() ? undefined : plan;
}

/**
 * @param {Named<string>} args
 * @param {Planning.Topology} old
 * @returns {object} What differs, as docs/updates.md describes it.
 */
function listChanges(args, old) {
  return require('./updating/changes').listChanges(old, read().topology, readOptions(args)?.batch !== undefined);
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

module.exports = { prepare, partOf, ownNames, writtenNames, reportUnknown, make, makeUpdate, makeRemoval, newExpansion, listChanges, verify, topology: () => read().topology };
