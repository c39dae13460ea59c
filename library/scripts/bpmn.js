// tosca.bpmn: writes the plan named with -a workflow=NAME as executable BPMN 2.0, with its diagram.
'use strict';

const { warnOfMisspelt } = require('./export/arguments');
const { writeDefinitions } = require('./export/bpmn/process');
const { chosenProcess } = require('./export/chosen');

warnOfMisspelt(['workflow', 'states']);
const plan = chosenProcess();
if (plan !== undefined) writeDefinitions(plan);
