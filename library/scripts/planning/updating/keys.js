// Names a unit alike in every Clout, also if its node has gained a count.
'use strict';

/**
 * @param {Subject} subject
 * @returns {string}
 */
function keyOfSubject({ node, instance, installation }) {
  return `${instance ?? 0} ${installation ?? ''} ${node}`;
}

/**
 * @param {Planning.Unit} unit
 * @returns {string}
 */
function keyOf(unit) {
  return `${unit.instance ?? 0} ${unit.installation ?? ''} ${unit.node.name}`;
}

module.exports = { keyOf, keyOfSubject };
