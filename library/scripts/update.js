// tosca.update: as tosca.workflows, with an `update` plan from the Clout given as --with old=FILE.
'use strict';

const { args, documents, report, run } = require('partitura');

if (documents.old === undefined) {
  report({ code: 'invalid-argument', message: 'an update needs the Clout that is deployed', hint: 'give it as --with old=FILE' });
} else {
  run('tosca.workflows', args);
}
