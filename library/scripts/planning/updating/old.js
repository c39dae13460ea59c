// Reads the Clout that an update starts from.
'use strict';

const { documents, report } = require('partitura');
const { readTopology } = require('../topology');

/** @returns {Planning.Topology | undefined} Undefined after reporting why the document "old" cannot serve. */
function readOld() {
  /** @type {Clout | undefined} */
  const root = documents.old;
  if (root?.metadata?.partitura?.format === undefined || root.vertexes === undefined) {
    report({
      code: 'unusable-old',
      message: 'the document "old" must be the Clout that is deployed',
      hint: 'give it as --with old=FILE',
    });
    return undefined;
  }
  const stages = root.metadata.partitura.stages ?? [];
  const needed = Object.hasOwn(root.properties.tosca, 'allocation') ? 'allocate' : 'resolve';
  if (!stages.includes(needed)) {
    report({
      code: 'unusable-old',
      message: `the old Clout lacks the stage "${needed}"`,
      hint: `run tosca.${needed} on it first`,
    });
    return undefined;
  }
  return readTopology(root, 'old');
}

module.exports = { readOld };
