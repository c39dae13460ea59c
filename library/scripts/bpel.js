// tosca.bpel: writes the plan named with -a workflow=NAME as executable WS-BPEL 2.0,
// or with -a document=wsdl the WSDL that the process imports.
'use strict';

const { args, report } = require('partitura');
const { warnOfMisspelt } = require('./graph/arguments');
const { OPTION_NAMES } = require('./planning/options');
const { chosenProcess } = require('./export/chosen');

warnOfMisspelt(['workflow', 'states', 'document', ...OPTION_NAMES]);
const wanted = args.document ?? 'process';
if (wanted === 'process' || wanted === 'wsdl') {
  const plan = chosenProcess();
  if (plan !== undefined && wanted === 'wsdl') require('./export/bpel/service').writeService(plan);
  if (plan !== undefined && wanted === 'process') require('./export/bpel/process').writeProcess(plan);
} else {
  report({ code: 'invalid-argument', message: `argument "document" is ${JSON.stringify(wanted)}, and must be process or wsdl` });
}
