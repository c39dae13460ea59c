// tosca.bpel: writes the plan named with -a workflow=NAME as executable WS-BPEL 2.0,
// or with -a document=wsdl the WSDL that the process imports.
'use strict';

const { args, output, report } = require('partitura');
const { Service } = require('./export/bpel/service');
const { processOf } = require('./export/bpel/process');
const { chosenPlan } = require('./export/chosen');
const { serialize } = require('./export/xml');

const wanted = args.document ?? 'process';
if (wanted === 'process' || wanted === 'wsdl') {
  const plan = chosenPlan();
  if (plan !== undefined) {
    const service = new Service(plan);
    output(serialize(wanted === 'wsdl' ? service.definitions() : processOf(plan, service)));
  }
} else {
  report({ code: 'invalid-argument', message: `argument "document" is ${JSON.stringify(wanted)}, and must be process or wsdl` });
}
