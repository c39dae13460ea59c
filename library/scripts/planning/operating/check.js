// Plans `clout check`: each instance's check, a visit to each of their hosts, and a look for drift in what OpenTofu has made.
'use strict';

const { watchErrors } = require('../../base/problems');
const { Draft } = require('../draft');
const { findCheck } = require('../operations');
const { delegateStep, hostOf, operationStep, providerStep, stepOn } = require('../steps');
const { machineOf } = require('../topology');
const { loneHostStep } = require('../updating/modules');
const { unitsNamed, withItsClout } = require('./instances');

/**
 * @param {Planning.Unit} unit
 * @returns {Planning.Host | undefined} Its host, unless no run has had to reach that.
 */
function hostInUse(unit) {
  const { node, record } = unit;
  const isReached = record?.host !== undefined || node.operations.some(({ host }) => host !== 'ORCHESTRATOR');
  return isReached ? machineOf(unit) : undefined;
}

/**
 * Checks only look, so they do not take turns on a host.
 * @param {Named<string>} _args
 * @param {Planning.Topology} deployed
 * @param {Planning.CommandSubject} subject
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function planCheck(_args, deployed, { names }) {
  const failed = watchErrors();
  const units = names.length === 0 ? deployed.units : new Set(names.flatMap((name) => unitsNamed(deployed.units, name)));
  const draft = new Draft();
  /** @type {Map<string, number>} */
  const visits = new Map();
  /** @param {Planning.Host} host */
  const visit = (host) => {
    const owner = /** @type {Planning.Unit} */ (host.provider ?? host.unit);
    const step = host.provider === undefined ? { ...delegateStep('check', owner), id: `${host.id}.answers` } : providerStep('check', host);
    if (!visits.has(host.id)) visits.set(host.id, draft.add(withItsClout(step, owner, deployed), []));
    return [Number(visits.get(host.id))];
  };
  for (const unit of units) {
    const [check, host] = [findCheck(unit.node), hostInUse(unit)];
    const step = check === undefined ? stepOn('unchecked', unit) : operationStep(check, undefined, hostOf(check, unit), unit);
    draft.add(withItsClout(step, unit, deployed), host === undefined ? [] : visit(host));
    if (unit.record?.module !== undefined) draft.add(withItsClout(delegateStep('drift', unit), unit, deployed), []);
  }
  const used = new Set(Array.from(units, ({ machine }) => machine?.id));
  for (const host of deployed.madeHosts ?? []) if (names.length === 0 || used.has(host.id)) draft.add(loneHostStep('drift', host), []);
  const { steps } = draft.finish();
  return failed() || steps === undefined ? undefined : { name: 'check', carryOn: true, steps };
}

module.exports = { planCheck };
