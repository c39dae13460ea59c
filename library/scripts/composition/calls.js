// Keeps the calls of one part looking at that part's inputs and nodes.
'use strict';

const { copy, find, report } = require('partitura');
const { isA, kindOf } = require('../graph/graph');
const { FUNCTION_PREFIX, call, primitive } = require('./values');

const KEYWORDS = new Set(['SELF', 'SOURCE', 'TARGET', 'HOST']);
const START_AT_A_NODE = new Set(['get_property', 'get_attribute', 'get_operation_output', 'get_artifact', 'available_allocation']);

/**
 * @param {unknown} view
 * @returns {(Value & { $functionCall: Call })[]} Inner calls come first, so changing one cuts off none that is still to come.
 */
function callsIn(view) {
  if (view === null || typeof view !== 'object') return [];
  return find(view, '$functionCall').filter((value) => typeof value.$functionCall?.name === 'string').reverse();
}

/**
 * @param {Call} made
 * @returns {boolean} Whether its first argument may be a node's name.
 */
function startsAtANode(made) {
  return START_AT_A_NODE.has(made.name.slice(FUNCTION_PREFIX.length));
}

/**
 * Puts the prefix before each name in a call, and replaces get_nodes_of_type by today's answer.
 * @param {Clout} clout
 * @param {string} prefix May be empty.
 */
function confineCalls(clout, prefix) {
  const inputs = new Set(Object.keys(clout.properties.tosca.inputs));
  const nodesOfType = nodeLister(clout, prefix);
  const policies = policiesByType(clout);

  /**
   * @param {unknown} view
   * @param {Named<unknown>} shadows A workflow's inputs, which keep their names.
   */
  const confine = (view, shadows) => {
    for (const value of callsIn(view)) {
      const made = value.$functionCall;
      if (made.name === `${FUNCTION_PREFIX}get_nodes_of_type`) nodesOfType(value);
      else if (made.name === `${FUNCTION_PREFIX}get_input`) prefixFirst(made, prefix, (name) => (inputs.has(name) && !(name in shadows) ? name : undefined));
      else if (startsAtANode(made)) prefixFirst(made, prefix, (name) => (KEYWORDS.has(name) ? undefined : (policies.get(name) ?? name)));
    }
  };

  const none = copy({});
  const workflowOf = workflowsByVertex(clout);
  for (const [id, vertex] of Object.entries(clout.vertexes)) {
    if (kindOf(vertex) !== 'Workflow') {
      confine(vertex, workflowOf.get(id)?.inputs ?? none);
      continue;
    }
    for (const [key, member] of Object.entries(vertex.properties)) confine(member, key === 'inputs' ? none : vertex.properties.inputs);
  }
  confine(clout.properties.tosca, none);
}

/**
 * @param {Call} made
 * @param {string} prefix
 * @param {(written: string) => string | undefined} nameOf Undefined for a word that names nothing in the part.
 */
function prefixFirst(made, prefix, nameOf) {
  const first = made.arguments?.[0];
  if (first?.$primitive !== undefined) {
    const name = nameOf(String(first.$primitive));
    if (name !== undefined && prefix + name !== first.$primitive) first.$primitive = prefix + name;
  } else if (first?.$functionCall !== undefined && prefix !== '') {
    made.arguments[0] = call('concat', [primitive(prefix), first], made);
  }
}

/**
 * A path may name a policy by its type, which other parts may have too.
 * @param {Clout} clout
 * @returns {Map<string, string>} The name of each type's policy, where nothing else has the type's name.
 */
function policiesByType({ vertexes }) {
  const policies = Object.keys(vertexes).filter((id) => id.startsWith('policy:')).map((id) => vertexes[id].properties);
  const unnamed = policies.filter(({ type }) => !['node', 'group', 'policy', 'relationship'].some((kind) => `${kind}:${type}` in vertexes));
  return new Map(unnamed.map(({ type, name }) => [type, name]));
}

/**
 * @param {Clout} clout
 * @returns {Map<string, { inputs: Named<unknown> }>} The workflow of each step and activity.
 */
function workflowsByVertex({ vertexes }) {
  const workflowOf = new Map();
  for (const workflow of Object.values(vertexes)) {
    if (kindOf(workflow) !== 'Workflow') continue;
    for (const { targetID: step } of workflow.edgesOut) {
      workflowOf.set(step, workflow.properties);
      for (const edge of vertexes[step].edgesOut) {
        if (kindOf(edge) === 'WorkflowActivity') workflowOf.set(edge.targetID, workflow.properties);
      }
    }
  }
  return workflowOf;
}

/**
 * @param {Clout} clout
 * @param {string} prefix
 * @returns {(value: Value) => void} Replaces a call of get_nodes_of_type.
 */
function nodeLister({ vertexes }, prefix) {
  /** @type {Map<string, Value[]>} */
  const lists = new Map();
  return (value) => {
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
    if (!lists.has(type)) {
      const spellings = [type, `tosca::${type.replace(/^(tosca\.nodes\.|tosca:)/, '')}`];
      const nodes = Object.values(vertexes).filter((vertex) => kindOf(vertex) === 'NodeTemplate' && spellings.some((name) => isA(vertex.properties, name)));
      lists.set(type, copy(nodes.map((node) => primitive(prefix + node.properties.name))));
    }
    delete value.$functionCall;
    value.$list = lists.get(type);
  };
}

module.exports = { callsIn, startsAtANode, confineCalls };
