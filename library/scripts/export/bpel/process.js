// Turns a plan into a BPEL process: a flow of linked activities, with a scope for each of the plan's.
'use strict';

const { reportDifferences } = require('../inexact');
const { joinsEarly } = require('../steps');
const { documentation, element } = require('../xml');
const { assign, catching, choice, invoke, linked, noteFault, sequence } = require('./activities');
const { Regions } = require('./regions');
const { PRECONDITIONS, SCHEMA, WSDL } = require('./service');
const { activityOf } = require('./step');
const { Variables } = require('./variables');
const { placeOf, wire, wireScopes } = require('./wiring');

/**
 * @typedef {import('../xml').Element} Element
 * @typedef {import('./regions').Region} Region
 * @typedef {import('./wiring').Context} Context
 */

const BPEL = 'http://docs.oasis-open.org/wsbpel/2.0/process/executable';

/**
 * @param {Region} region
 * @returns {Element}
 */
function flowOf({ links, activities }) {
  if (activities.length === 0) return element('empty');
  const declared = links.length === 0 ? undefined : element('links', {}, links.map((name) => element('link', { name })));
  return element('flow', {}, [declared, ...activities]);
}

/**
 * Builds the scopes, from the inside out.
 * @param {import('./wiring').ScopeLinks[]} links
 * @param {Context} context
 */
function addScopes(links, { regions, service }) {
  /** @type {Map<Region, Element>} */
  const handlerBodies = new Map();
  for (let at = regions.all.length - 1; at >= 0; at--) {
    const region = regions.all[at];
    const { handles, participant } = region.scope ?? {};
    const catches = region.handlers.map((handler) => {
      const fault = handler.scope?.fault;
      const body = sequence([participant === undefined ? undefined : noteFault(), handlerBodies.get(handler)]);
      return fault === undefined ? element('catchAll', {}, [body]) : element('catch', { faultName: service.faultOf(fault) }, [body]);
    });
    const ordered = ['catch', 'catchAll'].flatMap((name) => catches.filter((one) => one.name === name));
    const name = `${service.scopeNames[at]}-scope`;
    const scope = element('scope', { name }, [ordered.length === 0 ? undefined : element('faultHandlers', {}, ordered), flowOf(region)]);
    if (handles !== undefined && !region.isEntered) {
      if (region.activities.length > 0) handlerBodies.set(region, scope);
      continue;
    }
    if (handles !== undefined) {
      const link = regions.link(placeOf(regions.of(handles)), placeOf(region));
      handlerBodies.set(region, linked(element('empty'), { sources: [{ name: link }] }));
      links[at].targets.push(link);
    }
    region.around?.activities.push(linked(scope, links[at]));
  }
}

/**
 * @param {Plan} plan
 * @param {Context} context
 * @returns {import('../inexact').Difference[]}
 */
function differencesOf({ steps }, { regions }) {
  /** @param {Step} step */
  const losesFault = (step) => {
    const handler = regions.of(step.scope).handler;
    return step.raise === '*' && handler?.isEntered && handler.scope?.fault === undefined;
  };
  const followed = regions.all.filter(({ scope, handlers }) => handlers.some((handler) => scope?.end !== undefined || handler.activities.length > 0));
  return [
    { kind: 'step', where: steps.filter(joinsEarly), how: 'a join that needs only some of its links waits until all are decided' },
    { kind: 'step', where: steps.filter((step) => step.race !== undefined), how: 'the loser of a race is skipped only once its links are decided' },
    {
      kind: 'step',
      where: steps.filter((step) => step.wait?.length),
      how: 'if a sender fails or is skipped, the process waits for ever where the plan would end as blocked',
    },
    { kind: 'step', where: steps.filter(losesFault), how: 'a handler that a link enters passes any fault on as "failure"' },
    { kind: 'scope', where: followed.flatMap(({ scope }) => scope ?? []), how: 'after a fault, a scope goes on without waiting for its running steps' },
    { kind: 'scope', where: regions.entangled(), how: 'scopes have links to each other, which an engine that enforces rule SA00082 refuses' },
  ];
}

/**
 * @param {Plan} plan
 * @param {Context['service']} service
 * @returns {Element}
 */
function processOf(plan, service) {
  const regions = new Regions(plan);
  const variables = new Variables();
  const context = { service, regions, variables };
  const steps = wire(plan, context);
  const scopeLinks = wireScopes(steps, context);
  for (const wired of steps.values()) wired.place.region.activities.push(activityOf(wired, context));
  addScopes(scopeLinks, context);

  let body = flowOf(regions.root);
  if (plan.preconditions?.length) {
    const refusal = element('throw', { faultName: service.faultOf('failure') });
    body = sequence([invoke(PRECONDITIONS, variables.verdict(PRECONDITIONS)), choice(`$${PRECONDITIONS}.holds`, body, refusal)]);
  }
  const remarks = [...(plan.description === undefined ? [] : [String(plan.description)]), ...reportDifferences('BPEL', plan, differencesOf(plan, context))];
  const attributes = {
    xmlns: BPEL, 'xmlns:bpel': BPEL, 'xmlns:xsd': SCHEMA, 'xmlns:tns': service.namespace,
    name: service.name, targetNamespace: service.namespace, suppressJoinFailure: 'yes',
  };
  return element('process', attributes, [
    documentation(remarks),
    element('import', { namespace: service.namespace, location: `${service.name}.wsdl`, importType: WSDL }),
    element('partnerLinks', {}, [
      element('partnerLink', { name: 'client', partnerLinkType: 'tns:plan', myRole: 'plan' }),
      element('partnerLink', { name: 'orchestrator', partnerLinkType: 'tns:orchestrator', partnerRole: 'orchestrator', initializePartnerRole: 'yes' }),
    ]),
    element('variables', {}, Array.from(variables.declared.values())),
    sequence([
      element('receive', { partnerLink: 'client', operation: 'run', variable: 'request', createInstance: 'yes' }),
      assign('outcome', 'false()', 'faulted'),
      catching(body, noteFault()),
      element('reply', { partnerLink: 'client', operation: 'run', variable: 'outcome' }),
    ]),
  ]);
}

module.exports = { processOf };
