// The normative lifecycle and weaving, in the form in which types write their own.
'use strict';

const { CONFIGURE, STANDARD } = require('./operations');

/**
 * The states of each lifecycle, in order.
 * @type {Map<string, string[]>}
 */
const STATES = new Map([
  ['install', ['creating', 'created', 'configuring', 'configured', 'starting', 'started']],
  ['uninstall', ['stopping', 'stopped', 'deleting', 'deleted']],
]);

/**
 * @param {string[]} names States, and operations with `()`.
 * @returns {Planning.NodeWorkflow}
 */
function sequence(...names) {
  const activities = names.map((name) =>
    name.endsWith('()') ? { callOperation: { interface: STANDARD, operation: name.slice(0, -2) } } : { setNodeState: name },
  );
  return { steps: [{ name: 'sequence', activities }] };
}

/** @type {Map<string, Planning.NodeWorkflow>} */
const LIFECYCLES = new Map([
  [
    'install',
    sequence('creating', 'create()', 'created', 'configuring', 'configure()', 'configured', 'starting', 'start()', 'started'),
  ],
  ['uninstall', sequence('stopping', 'stop()', 'stopped', 'deleting', 'delete()', 'deleted')],
]);

/** @param {string} operation */
const call = (operation) => ({ interface: CONFIGURE, operation });

/** @type {Planning.Weaving} */
const STRICT = {
  sourceWeaving: [
    { before: 'creating', wait: 'started' },
    { after: 'configuring', callOperation: call('pre_configure_source') },
    { before: 'configured', callOperation: call('post_configure_source') },
    { after: 'started', wait: 'started', callOperation: call('add_target') },
  ],
  targetWeaving: [
    { after: 'configuring', callOperation: call('pre_configure_target') },
    { before: 'configured', callOperation: call('post_configure_target') },
    { after: 'started', wait: 'started', callOperation: call('add_source') },
  ],
};

/**
 * Both ends are created and configured side by side.
 * @type {Planning.Weaving}
 */
const WOVEN = {
  sourceWeaving: [
    { after: 'configuring', wait: 'created', callOperation: call('pre_configure_source') },
    { before: 'configured', callOperation: call('post_configure_source') },
    { before: 'starting', wait: 'started' },
    { after: 'started', wait: 'started', callOperation: call('add_target') },
  ],
  targetWeaving: [
    { after: 'configuring', wait: 'created', callOperation: call('pre_configure_target') },
    { before: 'configured', callOperation: call('post_configure_target') },
    { after: 'started', wait: 'started', callOperation: call('add_source') },
  ],
};

/** @type {Planning.Weaving} */
const TEARDOWN = {
  sourceWeaving: [
    { before: 'stopping', callOperation: call('remove_target') },
    { before: 'stopping', callOperation: call('remove_source') },
  ],
  targetWeaving: [{ before: 'stopping', wait: 'deleted' }],
};

/** The Configure operations that run on the target's host. */
const RUN_ON_TARGET = ['pre_configure_target', 'post_configure_target', 'add_source', 'remove_source'];

/**
 * @param {string} name
 * @returns {string} `install` and `uninstall` for their other names, and any other name as it is.
 */
function canonical(name) {
  if (name === 'deploy') return 'install';
  return name === 'undeploy' ? 'uninstall' : name;
}

/**
 * @param {string} name A workflow's, which may begin with that of a part.
 * @returns {string} The name of its plan, in which the last part is canonical.
 */
function planName(name) {
  const start = name.lastIndexOf('/') + 1;
  return name.slice(0, start) + canonical(name.slice(start));
}

module.exports = { STATES, LIFECYCLES, STRICT, WOVEN, TEARDOWN, RUN_ON_TARGET, canonical, planName };
