// tosca.select: binds the nodes with the directive `select` to nodes of the Clouts given with --with.
'use strict';

const { failed } = require('partitura');
const { resolveIfPossible } = require('./composition/parts');
const { selectFromServices } = require('./composition/selection');

if (selectFromServices() && !failed()) resolveIfPossible();
