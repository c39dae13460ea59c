// tosca.bpmn: writes the plan named with -a workflow=NAME as executable BPMN 2.0, with its diagram.
'use strict';

const { writeDefinitions } = require('./export/bpmn/process');
const { chosenProcess } = require('./export/chosen');

const plan = chosenProcess();
if (plan !== undefined) writeDefinitions(plan);
