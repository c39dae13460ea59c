// Finds the deployed instances that a command names.
'use strict';

const { reportOnce, suggestOrList } = require('../../base/problems');

/** @typedef {Planning.Unit} Unit */

/** @type {(unit: Unit) => string[]} */
const namesOf = ({ id, node, instance }) => [node.name, `${node.name}[${instance ?? 0}]`, id];

/**
 * @param {Unit[]} units
 * @param {string} name NODE, NODE[INDEX], or an installation as plans write it.
 * @returns {Unit[]} In the order of their indexes. None after reporting the name.
 */
function unitsNamed(units, name) {
  const found = units.filter((unit) => namesOf(unit).includes(name));
  if (found.length > 0) return found.sort((a, b) => (a.instance ?? 0) - (b.instance ?? 0));
  const inner = units.filter(({ node }) => node.name.startsWith(`${name}/`)).map(({ node }) => node.name);
  if (inner.length > 0) {
    reportOnce({ code: 'unknown-node', message: `"${name}" is deployed only as the nodes inside it`, hint: suggestOrList('', Array.from(new Set(inner)), 'nodes') });
    return found;
  }
  const instances = units.filter(({ node }) => name.startsWith(`${node.name}[`)).map(({ id }) => id);
  const nodes = Array.from(new Set(units.map(({ node }) => node.name)));
  const hint = instances.length > 0 ? suggestOrList('', instances, 'instances') : suggestOrList(name, nodes, 'nodes');
  reportOnce({ code: 'unknown-node', message: `"${name}" is not deployed`, hint });
  return found;
}

/**
 * A run that failed leaves some instances with another Clout than the deployed one.
 * @param {Step} step
 * @param {Unit} unit
 * @param {Planning.Topology} deployed
 * @returns {Step} The step, which names the Clout of its instance.
 */
function withItsClout(step, { origin, record }, deployed) {
  if (origin !== undefined && (origin.document !== deployed.document || record?.spare)) step.clout = origin.document;
  return step;
}

module.exports = { unitsNamed, withItsClout };
