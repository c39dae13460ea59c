// Writes the WSDL of an exported process: how it is started, and the partner that does its work and tests.
'use strict';

const { rows, write } = require('partitura');
const { NAMESPACE, bindingsOf, detailsOf, isWork, referencesOf } = require('../steps');
const { labelOf, showTest } = require('../wording');
const { DECLARATION, documentation, escapeAttribute } = require('../xml');
const { Names, PRECONDITIONS, SCHEMA, WSDL } = require('./names');

/** @typedef {import('../indexed').IndexedPlan} IndexedPlan */

const LINK_TYPES = 'http://docs.oasis-open.org/wsbpel/2.0/plnktype';

/** @type {(name: string, answer: string, remarks: string[], binding?: string) => void} */
function writeOperation(name, answer, remarks, binding) {
  const work = binding === undefined ? '' : `      <partitura:work${binding}/>\n`;
  write(`    <operation name="${name}">
${documentation('      ', remarks)}${work}      <input message="tns:request"/>
      <output message="${answer}"/>
      <fault name="failure" message="tns:nothing"/>
    </operation>\n`);
}

/** @type {(name: string, tests: Test[], binding?: string) => void} */
function writeTest(name, tests, binding) {
  writeOperation(name, 'tns:verdict', tests.map((test) => showTest(test)), binding);
}

/**
 * @param {IndexedPlan} plan
 * @param {InstanceType<typeof Names>} names
 */
function writeOperations(plan, names) {
  const { preconditions, steps } = plan;
  const [references, bindings] = [referencesOf(plan), bindingsOf(plan)].map((pattern) => rows(pattern, steps.length));
  if (preconditions?.length) writeTest(PRECONDITIONS, preconditions);
  steps.forEach((step, position) => {
    for (const link in step.when) {
      writeTest(names.testOf(position, link), step.when[link], `${references[position]} partitura:link="${escapeAttribute(link)}"`);
    }
    if (step.filter?.length) writeTest(names.testOf(position), step.filter, references[position]);
    if (isWork(step)) writeOperation(names.steps[position], 'tns:nothing', [labelOf(step)].concat(detailsOf(step)), bindings[position]);
  });
}

/** @param {IndexedPlan} plan */
function writeService(plan) {
  const names = new Names(plan);
  const namespaces = `xmlns="${WSDL}" xmlns:plnk="${LINK_TYPES}" xmlns:xsd="${SCHEMA}" xmlns:partitura="${NAMESPACE}" xmlns:tns="${names.namespace}"`;
  write(`${DECLARATION}
<definitions ${namespaces} name="${names.process}" targetNamespace="${names.namespace}">
  <plnk:partnerLinkType name="plan">
    <plnk:role name="plan" portType="tns:plan"/>
  </plnk:partnerLinkType>
  <plnk:partnerLinkType name="orchestrator">
    <plnk:role name="orchestrator" portType="tns:orchestrator"/>
  </plnk:partnerLinkType>
  <message name="nothing"/>
  <message name="request">
    <part name="deployment" type="xsd:string"/>
  </message>
  <message name="outcome">
    <part name="faulted" type="xsd:boolean"/>
  </message>
  <message name="verdict">
    <part name="holds" type="xsd:boolean"/>
  </message>
  <portType name="plan">
    <operation name="run">
      <input message="tns:request"/>
      <output message="tns:outcome"/>
    </operation>
  </portType>
  <portType name="orchestrator"`);
  /** @param {Step} step */
  const callsPartner = (step) => isWork(step) || step.filter?.length || Object.keys(step.when ?? {}).length;
  if (plan.preconditions?.length || plan.steps.some(callsPartner)) {
    write('>\n');
    writeOperations(plan, names);
    write('  </portType>\n');
  } else {
    write('/>\n');
  }
  write('</definitions>\n');
}

module.exports = { writeService };
