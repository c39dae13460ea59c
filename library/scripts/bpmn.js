// tosca.bpmn: writes the plan named with -a workflow=NAME as executable BPMN 2.0, with its diagram.
'use strict';

const { output } = require('partitura');
const { definitionsOf } = require('./export/bpmn/process');
const { chosenPlan } = require('./export/chosen');
const { serialize } = require('./export/xml');

const plan = chosenPlan();
if (plan !== undefined) output(serialize(definitionsOf(plan)));
