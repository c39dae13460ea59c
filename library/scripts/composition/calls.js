// Keeps the calls of one part looking at that part's inputs and nodes.
'use strict';

const { clout, copy, editEach, find, report } = require('partitura');
const { entry } = require('../base/tables');
const { isA, kindOf } = require('../graph/graph');
const { FUNCTION_PREFIX, call, primitive } = require('./values');

const KEYWORDS = new Set(['SELF', 'SOURCE', 'TARGET', 'HOST']);
const GET_INPUT = `${FUNCTION_PREFIX}get_input`;
const GET_NODES_OF_TYPE = `${FUNCTION_PREFIX}get_nodes_of_type`;
const START_AT_A_NODE = new Set(
  ['get_property', 'get_attribute', 'get_operation_output', 'get_artifact', 'available_allocation'].map((name) => FUNCTION_PREFIX + name),
);
/** @type {Named<unknown>} */
const NO_SHADOWS = copy({});

/**
 * @param {unknown} view
 * @returns {(Value & { $functionCall: Call })[]} Inner calls come first, so changing one cuts off none that is still to come.
 */
function callsIn(view) {
  if (view === null || typeof view !== 'object') return [];
  return find(view, '$functionCall').filter(isCall).reverse();
}

/**
 * A user's own map may have the key too.
 * @param {any} value
 * @returns {boolean}
 */
function isCall(value) {
  return typeof value.$functionCall?.name === 'string';
}

/**
 * @param {Call} made
 * @returns {boolean} Whether its first argument may be a node's name.
 */
function startsAtANode(made) {
  return START_AT_A_NODE.has(made.name);
}

/** Puts a prefix before each name in a Clout's calls, and replaces get_nodes_of_type by today's answer. */
class Confinement {
  /**
   * @param {Clout} owner Its vertexes keep their names and types for as long as this is used.
   * @param {string} prefix May be empty.
   */
  constructor(owner, prefix) {
    this.vertexes = owner.vertexes;
    this.prefix = prefix;
    this.inputs = new Set(Object.keys(owner.properties.tosca.inputs));
    const ids = Object.keys(this.vertexes);
    this.policies = policiesByType(this.vertexes, ids.filter((id) => id.startsWith('policy:')));
    const workflowIDs = ids.filter((id) => id.startsWith('workflow:'));
    this.hasWorkflows = workflowIDs.length > 0;
    this.shadows = inputsByVertex(this.vertexes, workflowIDs);
    /** @type {Map<string, Value[]>} The answers of get_nodes_of_type. */
    this.nodeLists = new Map();
  }

  inVertexes() {
    // Only a workflow has inputs of its own, which hide the topology's.
    if (!this.hasWorkflows) this.inView(this.vertexes);
    else for (const id of Object.keys(this.vertexes)) this.inVertex(id, this.vertexes[id]);
  }

  /**
   * @param {string} id
   * @param {Vertex} vertex
   */
  inVertex(id, vertex) {
    if (!id.startsWith('workflow:')) {
      this.inView(vertex, this.shadows.get(id));
      return;
    }
    const { inputs } = vertex.properties;
    for (const [key, member] of Object.entries(vertex.properties)) this.inView(member, key === 'inputs' ? NO_SHADOWS : inputs);
  }

  /**
   * Leaves out the implementations and flavours that it carries, whose calls look at their own nodes.
   * @param {Clout} owner
   */
  inTopology({ properties: { tosca } }) {
    for (const view of [tosca.inputs, tosca.outputs, tosca.definitions, tosca.composition.choreographies]) this.inView(view);
  }

  /**
   * @param {unknown} view
   * @param {Named<unknown>} shadows A workflow's inputs, which keep their names.
   */
  inView(view, shadows = NO_SHADOWS) {
    if (view === null || typeof view !== 'object') return;
    editEach(view, '$functionCall', (value) => {
      // A user's own map may have the key too, and then has no such name.
      const made = value.$functionCall;
      const name = made?.name;
      if (name === GET_NODES_OF_TYPE) this.listNodes(value);
      else if (name === GET_INPUT || START_AT_A_NODE.has(name)) this.prefixFirst(made, shadows);
    });
  }

  /**
   * @param {Call} made Its first argument names an input or a node.
   * @param {Named<unknown>} shadows
   */
  prefixFirst(made, shadows) {
    const { prefix } = this;
    const first = made.arguments?.[0];
    const written = first?.$primitive;
    if (written !== undefined) {
      const name = made.name === GET_INPUT ? this.inputMeant(String(written), shadows) : this.entityMeant(String(written));
      if (name !== undefined && prefix + name !== written) first.$primitive = prefix + name;
    } else if (first?.$functionCall !== undefined && prefix !== '') {
      made.arguments[0] = call('concat', [primitive(prefix), first], made);
    }
  }

  /**
   * @param {string} word
   * @param {Named<unknown>} shadows
   * @returns {string | undefined} Undefined if it is no input of the topology.
   */
  inputMeant(word, shadows) {
    return this.inputs.has(word) && !(word in shadows) ? word : undefined;
  }

  /**
   * @param {string} word The start of a path.
   * @returns {string | undefined} Undefined for a keyword.
   */
  entityMeant(word) {
    return KEYWORDS.has(word) ? undefined : (this.policies.get(word) ?? word);
  }

  /** @param {Value} value A call of get_nodes_of_type. */
  listNodes(value) {
    const { arguments: [first] = [], url, row = 0, column = 0 } = /** @type {Call} */ (value.$functionCall);
    const type = first?.$primitive;
    if (typeof type !== 'string') {
      report({
        code: 'unsupported',
        message: 'get_nodes_of_type with a computed type cannot be kept inside its part',
        location: url === undefined ? undefined : { url, row, column },
        hint: 'write out the name of the type',
      });
      return;
    }
    delete value.$functionCall;
    value.$list = entry(this.nodeLists, type, () => {
      const spellings = [type, `tosca::${type.replace(/^(tosca\.nodes\.|tosca:)/, '')}`];
      const nodes = Object.values(this.vertexes).filter((vertex) => kindOf(vertex) === 'NodeTemplate' && spellings.some((name) => isA(vertex.properties, name)));
      return copy(nodes.map((node) => primitive(this.prefix + node.properties.name)));
    });
  }
}

/**
 * A path may name a policy by its type, which other parts may have too.
 * @param {Named<Vertex>} vertexes
 * @param {string[]} policyIDs
 * @returns {Map<string, string>} The name of each type's policy, where nothing else has the type's name.
 */
function policiesByType(vertexes, policyIDs) {
  const policies = policyIDs.map((id) => vertexes[id].properties);
  const unnamed = policies.filter(({ type }) => !['node', 'group', 'policy', 'relationship'].some((kind) => `${kind}:${type}` in vertexes));
  return new Map(unnamed.map(({ type, name }) => [type, name]));
}

/**
 * @param {Named<Vertex>} vertexes
 * @param {string[]} workflowIDs
 * @returns {Map<string, Named<unknown>>} The inputs of the workflow of each step and activity.
 */
function inputsByVertex(vertexes, workflowIDs) {
  const inputsOf = new Map();
  for (const { properties, edgesOut } of workflowIDs.map((id) => vertexes[id])) {
    for (const { targetID: step } of edgesOut) {
      inputsOf.set(step, properties.inputs);
      for (const edge of vertexes[step].edgesOut) {
        if (kindOf(edge) === 'WorkflowActivity') inputsOf.set(edge.targetID, properties.inputs);
      }
    }
  }
  return inputsOf;
}

/** Keeps the calls of the Clout itself from seeing the parts that are about to join it. */
function confineOwnCalls() {
  const confinement = new Confinement(clout, '');
  confinement.inVertexes();
  confinement.inTopology(clout);
}

exports.GET_INPUT = GET_INPUT;
exports.Confinement = Confinement;
exports.callsIn = callsIn;
exports.confineOwnCalls = confineOwnCalls;
exports.startsAtANode = startsAtANode;
