// The names that an exported process and its WSDL share.
'use strict';

const { NAMESPACE } = require('../steps');
const { namer } = require('../xml');

const SCHEMA = 'http://www.w3.org/2001/XMLSchema';
const WSDL = 'http://schemas.xmlsoap.org/wsdl/';
/** The operation that answers a plan's preconditions. */
const PRECONDITIONS = 'plan-preconditions';

class Names {
  /** @param {import('../indexed').IndexedPlan} plan */
  constructor({ name, ids, positionOf, controlled, scopes = [] }) {
    this.process = namer()(name);
    this.namespace = `${NAMESPACE}:${this.process}`;
    this.positionOf = positionOf;
    const nameOf = namer();
    /** Those of the steps' activities and operations. */
    this.steps = ids.map(nameOf);
    this.scopes = scopes.map(({ id }) => nameOf(id));
    const faults = [...controlled.map((step) => step.raise), ...scopes.map((scope) => scope.fault)];
    const own = new Set(['failure', ...faults.flatMap((fault) => (fault === undefined || fault === '*' || fault === 'joinFailure' ? [] : fault))]);
    const faultNameOf = namer();
    this.faults = new Map(Array.from(own, (fault) => [fault, faultNameOf(fault)]));
  }

  /** @param {string} id */
  stepOf(id) {
    return this.steps[this.positionOf(id)];
  }

  /**
   * @param {string} fault
   * @returns {string} The attribute with its qualified name.
   */
  faultOf(fault) {
    return ` faultName="${fault === 'joinFailure' ? 'bpel:joinFailure' : `tns:${this.faults.get(fault)}`}"`;
  }

  /**
   * @param {number} position
   * @param {string} [link]
   * @returns {string} The operation that answers the tests of one of a step's links, or else of its filter.
   */
  testOf(position, link) {
    return `${this.steps[position]}-${link === undefined ? 'filter' : `after-${this.stepOf(link)}`}`;
  }
}

module.exports = { Names, PRECONDITIONS, SCHEMA, WSDL };
