// Puts an operation that reads another node's attribute after the step that sets it.
'use strict';

const { attributesRead, clout, evaluate, find } = require('partitura');
const { listOf, sort } = require('../base/links');
const { addTo } = require('../base/lists');
const { warnOnce } = require('../base/problems');
const { nodeID } = require('../graph/graph');
const { machineOf } = require('./topology');
const { describe } = require('./wording');

/**
 * @typedef {{at: number, step: Step, site: Site, shared: Interface, operation: Operation}} Call
 * @typedef {{reader: Call, read: AttributeRead, input: Value, isOwnInput: boolean, setters: number[], needsAll: boolean}} Need
 */

/** The orchestrator gives these to a machine when it has reached it. */
const ADDRESSES = ['private_address', 'public_address', 'ip_address'];
const ALWAYS_SET = ['state', 'tosca_id', 'tosca_name'];

/**
 * @param {AttributeRead} read
 * @returns {string}
 */
function keyOf({ vertex, index, capability, requirement, name }) {
  return [vertex, index, capability, requirement, name].join('\n');
}

/**
 * @param {Step} step An operation of a node or a relationship.
 * @param {number} at
 * @returns {Call}
 */
function callOf(step, at) {
  const vertex = nodeID(String(step.node));
  const edge = step.edge === undefined ? undefined : clout.vertexes[vertex].edgesOut[step.edge];
  const fullName = String(step.operation);
  const dot = fullName.lastIndexOf('.');
  const shared = (edge ?? clout.vertexes[vertex]).properties.interfaces[fullName.slice(0, dot)];
  return { at, step, site: { vertex, index: step.instance, edge }, shared, operation: shared.operations[fullName.slice(dot + 1)] };
}

/**
 * @param {Step | undefined} step
 * @returns {step is Step}
 */
function isCall(step) {
  return step?.operation !== undefined && step.old === undefined && step.group === undefined;
}

/** Knows which steps of a draft may set an attribute. */
class Setters {
  /**
   * @param {Planning.Draft} draft
   * @param {Planning.Topology} topology
   */
  constructor({ steps, objects }, topology) {
    this.topology = topology;
    /** @type {Map<string, number[]>} By the attribute that an output is mapped to. */
    this.mapped = new Map();
    /** @type {Map<string, {at: number, step: Step, operation?: Operation}[]>} The work on each instance. */
    this.work = new Map();
    objects.forEach((at) => {
      const step = steps[at];
      if (step?.delegate === 'install') addTo(this.work, `${nodeID(String(step.node))} ${step.instance ?? 0}`, { at, step });
      if (!isCall(step)) return;
      const call = callOf(step, at);
      addTo(this.work, `${call.site.vertex} ${step.instance ?? 0}`, call);
      for (const path of Object.values(call.operation.outputs)) {
        const value = { $functionCall: { name: 'tosca.function.get_attribute', arguments: path.map((part) => ({ $primitive: part })) } };
        const [target] = attributesRead(/** @type {Value} */ (value), call.site);
        if (target !== undefined) addTo(this.mapped, keyOf(target), at);
      }
    });
  }

  /**
   * @param {AttributeRead} read
   * @param {Call} reader
   * @returns {{setters: number[], needsAll: boolean}} With no mapping, any one of the setters may be it.
   */
  of(read, reader) {
    const mapped = this.mapped.get(keyOf(read));
    // Operations that each add to one attribute take it in turn.
    if (mapped?.includes(reader.at)) return { setters: mapped.filter((at) => at < reader.at).slice(-1), needsAll: true };
    if (mapped !== undefined) return { setters: mapped, needsAll: true };
    const node = clout.vertexes[read.vertex].properties;
    const holder = read.capability === undefined ? node : node.capabilities[read.capability];
    const unit = this.topology.nodes.get(node.name)?.units[read.index];
    if (unit === undefined || (read.requirement === undefined && read.name in holder.properties)) return { setters: [], needsAll: false };
    const owner = read.name === 'ip_address' && read.capability !== undefined ? (machineOf(unit).unit ?? unit) : unit;
    const work = (this.work.get(`${owner.node.vertexID} ${owner.instance ?? 0}`) ?? []).filter(({ step }) => step.requirement === read.requirement);
    const named = work.filter(({ step, operation }) => read.name.startsWith(`${step.operation}.`) || mentions(operation, read.name));
    const hasValue = read.requirement !== undefined || read.name in holder.attributes;
    const unnamed = work.filter(({ operation }) => !hasValue || operation?.companions !== undefined || (operation === undefined && ADDRESSES.includes(read.name)));
    return { setters: (named.length > 0 ? named : unnamed).map(({ at }) => at), needsAll: false };
  }
}

/**
 * @param {Operation | undefined} operation
 * @param {string} name
 * @returns {boolean} Whether its script has the name, as one that sets the attribute must.
 */
function mentions(operation, name) {
  const digest = operation?.files[operation.implementation ?? '']?.digest;
  return digest !== undefined && clout.properties.tosca.files[digest]?.text?.includes(name) === true;
}

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Topology} topology
 * @returns {Need[]}
 */
function needsOf(draft, topology) {
  /** @type {Need[]} */
  const needs = [];
  /** @type {Map<Planning.Implemented[], boolean>} Nodes with equal interfaces share one list. */
  const haveCalls = new Map();
  let setters;
  for (const at of draft.objects) {
    const step = draft.steps[at];
    if (!isCall(step)) continue;
    const node = /** @type {Planning.Node} */ (topology.nodes.get(String(step.node)));
    if (!haveCalls.has(node.operations)) haveCalls.set(node.operations, find(node.properties.interfaces, '$functionCall').length > 0);
    if (step.edge === undefined && step.inputs === undefined && !haveCalls.get(node.operations)) continue;
    const reader = callOf(step, at);
    const own = { ...reader.operation.inputs, ...step.inputs };
    for (const [name, input] of Object.entries({ ...reader.shared.inputs, ...own })) {
      for (const read of attributesRead(input, reader.site)) {
        const isSelf = step.edge === undefined && read.vertex === reader.site.vertex && read.index === (step.instance ?? 0);
        if (isSelf || ALWAYS_SET.includes(read.name)) continue;
        setters ??= new Setters(draft, topology);
        const found = setters.of(read, reader);
        if (found.setters.length > 0 && (found.needsAll || !found.setters.includes(at))) needs.push({ reader, read, input, isOwnInput: name in own, ...found });
      }
    }
  }
  return needs;
}

/** @param {Need} need One that cannot be met. */
function warnOf({ reader: { step, site }, read, input, isOwnInput, needsAll }) {
  // An input of a whole interface may be meant for a later operation, and the verifier tells of a source that is read too early.
  if (!isOwnInput || (step.edge !== undefined && read.vertex === site.vertex && step.operation?.endsWith('_target'))) return;
  if (!needsAll && evaluate(input, site).unknown === undefined) return;
  warnOnce({
    code: 'early-read',
    message: `${describe(step)} reads the attribute "${read.name}" of "${clout.vertexes[read.vertex].properties.name}", and cannot wait for the step that sets it, which waits for it`,
    location: find(input, '$functionCall')[0]?.$functionCall ?? input.$functionCall,
    hint: 'read it in a later operation, such as add_target, or set it in an earlier one',
  });
}

/**
 * @param {Planning.Draft} draft
 * @returns {((earlier: number, later: number) => boolean) | undefined} Undefined if the draft has a loop already.
 */
function orderOf(draft) {
  const graph = draft.graph();
  const { order } = sort(graph);
  if (order === undefined) return undefined;
  const ranks = new Int32Array(order.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  const paths = new (require('./paths').Paths)(order.map((at) => listOf(graph[at]).map((earlier) => ranks[earlier])), () => undefined);
  return (earlier, later) => ranks[earlier] < ranks[later] && paths.connect(ranks[earlier], ranks[later]);
}

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Topology} topology
 */
function orderReads(draft, topology) {
  const needs = needsOf(draft, topology);
  const precedes = needs.length > 0 ? orderOf(draft) : undefined;
  if (precedes === undefined) return;
  /** @type {Map<string, Need>} */
  const added = new Map();
  for (const need of needs) {
    const { at } = need.reader;
    const possible = need.setters.filter((setter) => !precedes(at, setter));
    if (possible.length === 0) warnOf(need);
    for (const setter of need.needsAll ? possible : possible.slice(-1)) {
      if (precedes(setter, at) || added.has(`${setter} ${at}`)) continue;
      draft.link(setter, at);
      added.set(`${setter} ${at}`, need);
    }
  }
  // Links that are each possible may still close a loop together.
  for (let { cycle } = sort(draft.graph()); cycle !== undefined; { cycle } = sort(draft.graph())) {
    const loop = cycle;
    const links = loop.map((at, i) => [Number(loop.at(i - 1)), at]).filter(([setter, at]) => added.has(`${setter} ${at}`));
    const [setter, at] = links.find((link) => !added.get(link.join(' '))?.isOwnInput) ?? links.find((link) => !added.get(link.join(' '))?.needsAll) ?? links[0];
    const need = /** @type {Need} */ (added.get(`${setter} ${at}`));
    draft.before[at] = listOf(draft.before[at]).filter((earlier) => earlier !== setter);
    added.delete(`${setter} ${at}`);
    // An earlier operation of that node may be the one that sets it.
    const fallback = need.needsAll ? undefined : need.setters[need.setters.indexOf(setter) - 1];
    if (fallback === undefined) warnOf(need);
    else if (!precedes(fallback, at) && !added.has(`${fallback} ${at}`)) {
      draft.link(fallback, at);
      added.set(`${fallback} ${at}`, need);
    }
  }
}

module.exports = { orderReads };
