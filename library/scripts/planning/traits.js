// What the planner needs to know of a node's or a relationship's type.
'use strict';

const { ancestry } = require('../graph/types');
const { bareName } = require('./operations');

/** The orchestrator supplies these, unless the node implements its own lifecycle. */
const SUPPLIED_TYPES = [
  'Compute',
  'Abstract.Compute',
  'Abstract.Storage',
  'BlockStorage',
  'Storage.BlockStorage',
  'ObjectStorage',
  'Storage.ObjectStorage',
  'Network',
  'Port',
  'LoadBalancer',
].map((name) => `tosca::${name}`);

/**
 * @template T
 * @param {Clout} root
 * @param {string} family
 * @param {string | undefined} typeName
 * @returns {Map<string, T>} The nearest definition of each workflow.
 */
function inheritedWorkflows(root, family, typeName) {
  const workflows = new Map();
  for (const [, { workflows: own }] of ancestry(family, typeName, root).reverse()) {
    for (const key of Object.keys(own)) {
      const workflow = own[key];
      const inherited = workflows.get(key);
      // A workflow that only adds barriers keeps the steps that it inherits.
      const addsBarriers = inherited?.steps !== undefined && workflow.steps === undefined;
      workflows.set(
        key,
        addsBarriers ? { steps: inherited.steps, barriers: workflow.barriers, location: workflow.location } : workflow,
      );
    }
  }
  return workflows;
}

/**
 * @param {Clout} root
 * @param {NodeTemplate} node
 * @returns {Planning.Traits}
 */
function nodeTraits(root, node) {
  const names = Object.keys(node.types);
  return {
    isCompute: names.includes('tosca::Compute'),
    isSupplied: names.some((name) => SUPPLIED_TYPES.includes(name)),
    isNormative: names.includes('tosca::Root'),
    workflows: inheritedWorkflows(root, 'nodes', node.type),
  };
}

/**
 * @param {Clout} root
 * @param {RelationshipEdge} relationship
 * @returns {Planning.RelationTraits}
 */
function relationTraits(root, relationship) {
  const names = Object.keys(relationship.types);
  const bare = names.map((name) => bareName(name).replaceAll('_', ''));
  return {
    isHosting: bare.includes('hostedon'),
    isPlain: !names.some((name) => name.startsWith('tosca::') && name !== 'tosca::Root') && !bare.includes('connectsto'),
    connects: bare.includes('connectsto'),
    attaches: bare.includes('attachesto'),
    workflows: inheritedWorkflows(root, 'relationships', relationship.type),
  };
}

module.exports = { nodeTraits, relationTraits };
