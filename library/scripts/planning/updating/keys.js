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

/**
 * @param {Planning.Unit | undefined} a
 * @param {Planning.Unit | undefined} b
 * @returns {boolean} Whether they have one key, or both are absent. It makes no text.
 */
function haveOneKey(a, b) {
  if (a === undefined || b === undefined) return a === b;
  return a.node.name === b.node.name && (a.instance ?? 0) === (b.instance ?? 0) && a.installation === b.installation;
}

module.exports = { haveOneKey, keyOf, keyOfSubject };
