// tosca.operate: plans, for `clout run` and its kin, from the record of a deployment in the document "record".
// The record's `command` says what it outputs: the changes, or the plan of an update, an uninstall, a call, a check or a notification.
'use strict';

const { args, documents, output } = require('partitura');
const planner = require('./planning/planner');
const plans = require('./planning/plans');
const { readRecord } = require('./planning/updating/record');

/** @type {Planning.DeploymentRecord} */
const record = JSON.parse(JSON.stringify(documents.record));
const deployed = readRecord(record);
const { command, subject } = record;

if (subject !== undefined) {
  const make = {
    call: () => require('./planning/operating/call').planCall,
    check: () => require('./planning/operating/check').planCheck,
    notify: () => require('./planning/operating/notify').planNotify,
  }[command];
  output(make?.()(args, deployed, subject));
} else if (planner.prepare(deployed)) {
  const make = { diff: planner.listChanges, update: planner.makeUpdate, uninstall: planner.makeRemoval }[command];
  output(make?.(args, deployed, plans.get));
}
