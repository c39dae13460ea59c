// The WSDL of an exported process: how it is started, and the partner that does its work and tests.
'use strict';

const { NAMESPACE, bindingOf, detailsOf, isWork } = require('../steps');
const { labelOf, showTest } = require('../wording');
const { documentation, element, namer } = require('../xml');

/** @typedef {import('../xml').Element} Element */

const SCHEMA = 'http://www.w3.org/2001/XMLSchema';
const WSDL = 'http://schemas.xmlsoap.org/wsdl/';
const PRECONDITIONS = 'plan-preconditions';

class Service {
  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.name = namer()(plan.name);
    this.namespace = `${NAMESPACE}:${this.name}`;
    const nameOf = namer();
    this.stepNames = new Map(plan.steps.map(({ id }) => [id, nameOf(id)]));
    this.scopeNames = (plan.scopes ?? []).map(({ id }) => nameOf(id));
    const faults = [...plan.steps.map((step) => step.raise), ...(plan.scopes ?? []).map((scope) => scope.fault)];
    const own = new Set(['failure', ...faults.flatMap((fault) => (fault === undefined || fault === '*' || fault === 'joinFailure' ? [] : fault))]);
    const faultNameOf = namer();
    this.faultNames = new Map(Array.from(own, (fault) => [fault, faultNameOf(fault)]));
  }

  /**
   * @param {string} id
   * @returns {string} The name of a step's activity and of its operation.
   */
  nameOf(id) {
    return this.stepNames.get(id) ?? '';
  }

  /**
   * @param {string} fault
   * @returns {string} Its qualified name.
   */
  faultOf(fault) {
    return fault === 'joinFailure' ? 'bpel:joinFailure' : `tns:${this.faultNames.get(fault)}`;
  }

  /**
   * @param {Step} step
   * @param {string} [link]
   * @returns {string} The operation that answers the tests of one of its links, or else of its filter.
   */
  testOf(step, link) {
    return `${this.nameOf(step.id)}-${link === undefined ? 'filter' : `after-${this.nameOf(link)}`}`;
  }

  /** @returns {Element[]} */
  operations() {
    /** @type {(name: string, answer: string, remarks: string[], binding?: import('../xml').Attributes) => Element} */
    const operation = (name, answer, remarks, binding) => element('operation', { name }, [
      documentation(remarks),
      binding && element('partitura:work', binding),
      element('input', { message: 'tns:request' }),
      element('output', { message: answer }),
      element('fault', { name: 'failure', message: 'tns:nothing' }),
    ]);
    /** @type {(name: string, tests: Test[], binding?: import('../xml').Attributes) => Element} */
    const test = (name, tests, binding) => operation(name, 'tns:verdict', tests.map((one) => showTest(one)), binding);
    const { preconditions = [], steps } = this.plan;
    const operations = preconditions.length > 0 ? [test(PRECONDITIONS, preconditions)] : [];
    steps.forEach((step, position) => {
      const own = { 'partitura:step': step.id, 'partitura:position': position };
      for (const [link, tests] of Object.entries(step.when ?? {})) operations.push(test(this.testOf(step, link), tests, { ...own, 'partitura:link': link }));
      if (step.filter?.length) operations.push(test(this.testOf(step), step.filter, own));
      if (isWork(step)) operations.push(operation(this.nameOf(step.id), 'tns:nothing', [labelOf(step), ...detailsOf(step)], bindingOf(step, position)));
    });
    return operations;
  }

  /** @returns {Element} */
  definitions() {
    /** @type {(name: string, part: string, type: string) => Element} */
    const message = (name, part, type) => element('message', { name }, [element('part', { name: part, type })]);
    /** @param {string} name */
    const linkType = (name) => element('plnk:partnerLinkType', { name }, [element('plnk:role', { name, portType: `tns:${name}` })]);
    const run = element('operation', { name: 'run' }, [element('input', { message: 'tns:request' }), element('output', { message: 'tns:outcome' })]);
    const attributes = {
      xmlns: WSDL,
      'xmlns:plnk': 'http://docs.oasis-open.org/wsbpel/2.0/plnktype',
      'xmlns:xsd': SCHEMA,
      'xmlns:partitura': NAMESPACE,
      'xmlns:tns': this.namespace,
      name: this.name,
      targetNamespace: this.namespace,
    };
    return element('definitions', attributes, [
      linkType('plan'),
      linkType('orchestrator'),
      element('message', { name: 'nothing' }),
      message('request', 'deployment', 'xsd:string'),
      message('outcome', 'faulted', 'xsd:boolean'),
      message('verdict', 'holds', 'xsd:boolean'),
      element('portType', { name: 'plan' }, [run]),
      element('portType', { name: 'orchestrator' }, this.operations()),
    ]);
  }
}

module.exports = { Service, PRECONDITIONS, SCHEMA, WSDL };
