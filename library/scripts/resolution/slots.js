// A slot is one capability of one instance, with the number of relationships that it needs and takes.
'use strict';

const { isStandIn } = require('../graph/directives');

/** @import { Node, Slot } from './model' */

/**
 * @param {Node} node
 * @param {Slot[]} wanting
 */
function findWanting(node, wanting) {
  const capabilities = node.template.capabilities;
  for (const name of Object.keys(capabilities)) {
    if (!capabilities[name].minRelationshipCount) continue;
    for (const slot of slotsOf(node, name)) {
      if (slot.sought > 0) wanting.push(slot);
    }
  }
}

/**
 * @param {Node} node
 * @param {string} name A capability's, or empty for the node as such.
 * @returns {Slot[]} One for each instance.
 */
function slotsOf(node, name) {
  let slots = node.slots?.get(name);
  if (slots === undefined) {
    slots = newSlots(node, name);
    node.slots = (node.slots ?? new Map()).set(name, slots);
  }
  return slots;
}

/**
 * @param {Node} node
 * @param {string} name
 * @returns {Slot[]}
 */
function newSlots(node, name) {
  /** @type {Capability | undefined} */
  const capability = node.template.capabilities[name];
  let sought = capability?.minRelationshipCount ?? 0;
  // What the outside world can reach may get its relationships from there.
  if (sought > 0 && (capability?.exposed || node.exposed?.capabilities.has(name) || isStandIn(node.template))) sought = 0;
  const least = sought > 0 && capability?.softMinimum ? 0 : sought;
  const most = Number(capability?.maxRelationshipCount ?? Infinity);
  const slots = [];
  for (let index = 0; index < node.instances.length; index++) slots.push({ target: node.instances[index], name, least, sought, most, taken: 0 });
  return slots;
}

module.exports = { findWanting, slotsOf };
