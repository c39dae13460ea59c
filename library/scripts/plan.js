// tosca.plan: gives the Clout the Plan vertex of the workflow named with -a workflow=NAME.
'use strict';

const { args } = require('partitura');
const plans = require('./planning/plans');

const plan = plans.get(args.workflow ?? 'install', args);
if (plan !== undefined) plans.store(plan);
