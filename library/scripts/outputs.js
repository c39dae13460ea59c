// Prints the topology's outputs. Only what they need is evaluated, so other inputs may stay unbound.
'use strict';

const { clout, evaluate, output, outputs } = require('partitura');
const { canSelect } = require('./graph/directives');
const { ensure, has } = require('./graph/stages');

/** @returns {boolean} */
function needsResolution() {
  if (clout.metadata.partitura.coerced) return false;
  if (has('resolve')) return canSelect();
  return Object.values(clout.properties.tosca.outputs).some((value) => !('value' in evaluate(value)));
}

if (!needsResolution() || ensure('resolve')) output(outputs());
