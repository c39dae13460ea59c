// Run as a script of its own, whose result is thrown away: implements one node, and resolves.
'use strict';

const { args, failed, run } = require('partitura');
const { confineOwnCalls } = require('./calls');
const { readImplementations } = require('./catalogue');
const { implementNodes } = require('./substitution');

const implementation = readImplementations().all[Number(args.position)];
confineOwnCalls();
implementNodes([{ id: args.id, implementation }]);
if (!failed()) run('tosca.resolve', { select: 'false' });
