// Replaces each value with plain data.
'use strict';

const { clout, coerce } = require('partitura');
const { ensure } = require('./graph/stages');

if (!clout.metadata.partitura.coerced && ensure('resolve')) coerce();
