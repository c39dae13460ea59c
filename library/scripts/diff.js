// tosca.diff: outputs what differs from the Clout given as --with old=FILE, with secrets masked.
'use strict';

const { args, output } = require('partitura');
const planner = require('./planning/planner');
const { readOld } = require('./planning/updating/old');

const old = planner.prepare() ? readOld() : undefined;
if (old !== undefined) output(planner.listChanges(args, old));
