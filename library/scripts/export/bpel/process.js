// Writes a plan as a BPEL process: a flow of linked activities, with a scope for each of the plan's.
'use strict';

const { write } = require('partitura');
const { earlyJoins, reportDifferences } = require('../inexact');
const { DECLARATION, documentation } = require('../xml');
const { assign, catching, choice, invoke, noteFault, sequence, withSources, withTargets } = require('./activities');
const { canSkipBlocked } = require('./blocking');
const { element, finished, writeParts } = require('./elements');
const { Names, PRECONDITIONS, SCHEMA, WSDL } = require('./names');
const { Regions } = require('./regions');
const { activityOf } = require('./step');
const { Variables } = require('./variables');
const { Wiring } = require('./wiring');

/**
 * @typedef {import('./elements').Element} Element
 * @typedef {import('./regions').Region} Region
 * @typedef {import('./wiring').Context} Context
 */

const BPEL = 'http://docs.oasis-open.org/wsbpel/2.0/process/executable';

/**
 * @param {Region} region
 * @returns {Element} Its content stays a list, so that it is not copied into each scope around it.
 */
function flowOf({ links, activities }) {
  if (activities.length === 0) return element('empty');
  /** @type {import('./elements').Part[]} */
  const declared = links.length === 0 ? [] : [{ ...element('links'), content: links.map((link) => `\n<link name="link${link}"/>`) }];
  return { ...element('flow'), content: declared.concat(activities) };
}

/**
 * Builds the scopes, from the inside out.
 * @param {InstanceType<typeof Wiring>} wiring
 */
function addScopes({ scopeLinks, context: { regions, names } }) {
  /** @type {Map<Region, Element>} */
  const handlerBodies = new Map();
  for (let at = regions.all.length - 1; at >= 0; at--) {
    const region = regions.all[at];
    const { handles, participant } = region.scope ?? {};
    const catches = region.handlers.map((handler) => {
      const fault = handler.scope?.fault;
      const body = sequence([participant === undefined ? undefined : noteFault(), handlerBodies.get(handler)]);
      return fault === undefined ? element('catchAll', '', [body]) : element('catch', names.faultOf(fault), [body]);
    });
    const ordered = ['catch', 'catchAll'].flatMap((name) => catches.filter((one) => one.name === name));
    const handlers = ordered.length === 0 ? undefined : element('faultHandlers', '', ordered);
    const scope = element('scope', ` name="${names.scopes[at]}-scope"`, [handlers, flowOf(region)]);
    if (handles !== undefined && !region.isEntered) {
      if (region.activities.length > 0) handlerBodies.set(region, scope);
      continue;
    }
    const { targets = [], sources = [] } = scopeLinks.get(region) ?? {};
    if (handles !== undefined) {
      const link = regions.link(regions.of(handles).place, region.place);
      handlerBodies.set(region, withSources(element('empty'), [link]));
      targets.push(link);
    }
    region.around?.activities.push(finished(withSources(withTargets(scope, targets), sources)));
  }
}

/**
 * @param {Context} context
 * @returns {Element} All that the process does between its start and its reply.
 */
function bodyOf(context) {
  const { plan, names, regions, variables } = context;
  const wiring = new Wiring(context);
  regions.around.slice(0, plan.ids.length).forEach((region, position) => region.activities.push(finished(activityOf(position, wiring))));
  addScopes(wiring);
  const flow = flowOf(regions.root);
  if (!plan.preconditions?.length) return flow;
  const refusal = element('throw', names.faultOf('failure'));
  return sequence([invoke(PRECONDITIONS, variables.verdict(PRECONDITIONS)), choice(`$${PRECONDITIONS}.holds`, flow, refusal)]);
}

/**
 * @param {Context} context
 * @returns {import('../inexact').Difference[]}
 */
function differencesOf({ plan, regions, skipsBlocked, early }) {
  const steps = plan.controlled;
  /** @param {Step} step */
  const losesFault = (step) => {
    const handler = regions.of(step.scope).handler;
    return step.raise === '*' && handler?.isEntered && handler.scope?.fault === undefined;
  };
  /** @param {Step} step */
  const delaysItsScope = ({ scope, after, afterFailure = [] }) => {
    let region = regions.of(scope);
    while (region.around !== undefined && region.scope?.end === undefined) region = region.around;
    return region.around !== undefined && [...after, ...afterFailure].some((id) => plan.steps[plan.positionOf(id)].scope !== scope);
  };
  const followed = regions.all.filter(({ scope, handlers }) => handlers.some((handler) => scope?.end !== undefined || handler.activities.length > 0));
  return [
    { kind: 'step', where: Array.from(early).filter(delaysItsScope), how: 'a scope ends only once all links into it are decided, though its join needs only some' },
    { kind: 'step', where: steps.filter((step) => step.race !== undefined), how: 'the loser of a race is skipped only once its links are decided' },
    {
      kind: 'step',
      where: skipsBlocked ? [] : steps.filter((step) => step.wait?.length),
      how: 'if a sender fails or is skipped, the process waits forever where the plan would end as blocked',
    },
    { kind: 'step', where: steps.filter(losesFault), how: 'a handler that a link enters passes any fault on as "failure"' },
    { kind: 'scope', where: followed.flatMap(({ scope }) => scope ?? []), how: 'after a fault, a scope goes on without waiting for its running steps' },
    { kind: 'scope', where: regions.entangled(), how: 'scopes have links to each other, which an engine that enforces rule SA00082 refuses' },
  ];
}

/** @param {Context['plan']} plan */
function writeProcess(plan) {
  const names = new Names(plan);
  const context = { plan, names, regions: new Regions(plan), variables: new Variables(), skipsBlocked: canSkipBlocked(plan), early: new Set(earlyJoins(plan)) };
  const main = sequence([
    element('receive', ' partnerLink="client" operation="run" variable="request" createInstance="yes"'),
    assign('outcome', 'false()', 'faulted'),
    catching(bodyOf(context), noteFault()),
    element('reply', ' partnerLink="client" operation="run" variable="outcome"'),
  ]);
  const remarks = [...(plan.description === undefined ? [] : [String(plan.description)]), ...reportDifferences('BPEL', plan, differencesOf(context))];
  const namespaces = `xmlns="${BPEL}" xmlns:bpel="${BPEL}" xmlns:xsd="${SCHEMA}" xmlns:tns="${names.namespace}"`;
  write(`${DECLARATION}
<process ${namespaces} name="${names.process}" targetNamespace="${names.namespace}" suppressJoinFailure="yes">
${documentation('  ', remarks)}  <import namespace="${names.namespace}" location="${names.process}.wsdl" importType="${WSDL}"/>
  <partnerLinks>
    <partnerLink name="client" partnerLinkType="tns:plan" myRole="plan"/>
    <partnerLink name="orchestrator" partnerLinkType="tns:orchestrator" partnerRole="orchestrator" initializePartnerRole="yes"/>
  </partnerLinks>`);
  writeParts([element('variables', '', Array.from(context.variables.declared.values())), main].map(finished), '\n  ');
  write('\n</process>\n');
}

module.exports = { writeProcess };
