// tosca.bpmn: writes the plan named with -a workflow=NAME as executable BPMN 2.0, with its diagram.
'use strict';

const { warnOfMisspelt } = require('./graph/arguments');
const { OPTION_NAMES } = require('./planning/options');
const { writeDefinitions } = require('./export/bpmn/process');
const { chosenProcess } = require('./export/chosen');

warnOfMisspelt(['workflow', 'states', ...OPTION_NAMES]);
const plan = chosenProcess();
if (plan !== undefined) writeDefinitions(plan);
