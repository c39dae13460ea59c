// What it takes for a changed value to take effect on a node, and what a restart may change.
'use strict';

const { dutiesOf, recipeOf } = require('../recipes');

/** @typedef {Planning.Fate['action']} Action */

/** Attributes that come from the orchestrator, and not from operations. */
const ADDRESSES = ['private_address', 'public_address', 'ip_address'];
const GIVEN_ATTRIBUTES = ['tosca_id', 'tosca_name', 'state', ...ADDRESSES];

/** @type {(attribute: string) => boolean} */
const isAddress = (attribute) => ADDRESSES.includes(attribute);

/** @type {(node: Planning.Node) => boolean} */
const hasModule = ({ operations }) => operations.length > 0 && operations.some(({ isModule, name }) => isModule && name === 'create');

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @returns {{all: Planning.Implemented[], again: Planning.Implemented[]}} What its install calls, and what a restart calls again.
 */
function installCalls(topology, node) {
  const recipe = /** @type {Planning.Recipe} */ (recipeOf(topology, node, 'install'));
  const created = recipe.events.findIndex((event) => event.state === 'created');
  const { calls } = dutiesOf(node, recipe);
  const all = calls.filter((call) => call !== undefined);
  // A module is applied again, and OpenTofu judges what that takes.
  return { all, again: all.filter((call) => call.isModule || calls.includes(call, created + 1)) };
}

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @returns {boolean} Whether installing it runs anything.
 */
function hasInstallWork(topology, node) {
  return installCalls(topology, node).all.length > 0;
}

/**
 * @param {Planning.Node} node
 * @param {string[]} path A difference's, within `interfaces`.
 * @returns {(call: Planning.Implemented) => boolean} Tells whether it reaches an operation.
 */
function reachOf(node, [, interfaceName, section, name, key]) {
  return (call) => {
    if (call.interfaceName !== interfaceName) return false;
    if (section !== 'inputs') return call.name === name && key !== 'timeout';
    return !Object.hasOwn(node.properties.interfaces[interfaceName].operations[call.name].inputs, name);
  };
}

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @param {string[]} path
 * @returns {boolean} Whether a restart runs something that may use the value.
 */
function reachesRestart(topology, node, path) {
  return path[0] !== 'interfaces' || installCalls(topology, node).again.some(reachOf(node, path));
}

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @param {string[]} path
 * @returns {Action} What it takes to make a changed value take effect.
 */
function actionOn(topology, node, path) {
  if (path[0] === 'artifacts' && hasModule(node)) return 'reconfigure';
  // What runs nothing, such as a host that is only named, is no different for being made anew.
  if (path[0] === 'type' || path[0] === 'artifacts') return node.operations.length > 0 ? 'replace' : 'keep';
  if (path[0] === 'interfaces') {
    const { all, again } = installCalls(topology, node);
    const reaches = reachOf(node, path);
    // An operation that has been taken away has nothing left to run.
    if (all.filter(reaches).length > again.filter(reaches).length) return 'replace';
    return again.some(reaches) ? 'reconfigure' : 'keep';
  }
  // These say how many instances there may be, and nothing about any one of them.
  if (path[0] === 'capabilities' && path[1] === 'scalable') return 'keep';
  return 'reconfigure';
}

/**
 * @param {Planning.Topology} topology
 * @param {Planning.Node} node
 * @param {string} name An attribute's, or INTERFACE.OPERATION.OUTPUT.
 * @param {boolean} isModuleKnown OpenTofu has said what its module changes.
 * @returns {boolean} Whether an operation that runs again may give it a new value.
 */
function restartMaySet(topology, node, name, isModuleKnown) {
  if (GIVEN_ATTRIBUTES.includes(name)) return false;
  /** @param {Planning.Implemented} call */
  const maps = (call) => {
    const { outputs } = node.properties.interfaces[call.interfaceName].operations[call.name];
    return name.startsWith(`${call.fullName}.`) || Object.values(outputs).some((path) => path.includes(name, 1));
  };
  const { all, again: repeated } = installCalls(topology, node);
  const again = repeated.filter(({ isModule }) => !(isModule && isModuleKnown));
  // With no mapping, any operation can set it through an output of the same name.
  return again.some(maps) || (again.length > 0 && !all.some(maps));
}

module.exports = { actionOn, hasInstallWork, hasModule, isAddress, reachesRestart, restartMaySet };
