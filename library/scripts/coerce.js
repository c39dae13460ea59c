// Replaces each value with plain data.
'use strict';

const { clout, coerce } = require('partitura');
const { ensure } = require('./graph/stages');

if (!clout.metadata.partitura.coerced && ensure('resolve')) {
  // A coerced Clout is never substituted or resolved again.
  const { tosca } = clout.properties;
  delete tosca.implementations;
  if (Object.hasOwn(tosca, 'composition')) {
    Object.assign(tosca.composition, { patterns: undefined, flavours: undefined, unflavoured: undefined });
    for (const part of Object.values(tosca.composition.parts)) delete part.implementations;
  }
  coerce();
}
