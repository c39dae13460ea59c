// Substitutes each VNF by the deployment flavour that its flavour_id selects. Resolution starts
// with this, and takes it back like all that it derives, so the choice binds late.
'use strict';

const { clout, copy, failed, report } = require('partitura');
const { known } = require('../base/known');
const { kindOf, nodeID, vertexesOfKind } = require('../graph/graph');
const { compositionOf } = require('./record');
const { implementNodes } = require('./substitution');
const { call, primitive } = require('./values');

/** @import { Flavour } from './model' */

function applyFlavours() {
  const choices = Object.entries(compositionOf().flavours).flatMap(([name, flavours]) => {
    const id = nodeID(name);
    const flavour = kindOf(clout.vertexes[id]) === 'NodeTemplate' ? choose(id, flavours) : undefined;
    return flavour?.clout === undefined ? [] : [{ id, implementation: { name: flavour.id ?? 'flavour', clout: flavour.clout } }];
  });
  if (failed() || choices.length === 0) return;

  // A written step on a VNF is turned to its flavour.
  const steps = [...vertexesOfKind('WorkflowStep'), ...vertexesOfKind('WorkflowActivity')].map(([id]) => id);
  const unflavoured = Object.fromEntries([...choices.map(({ id }) => id), ...steps].map((id) => [id, copy(clout.vertexes[id])]));
  const own = new Set(Object.keys(clout.vertexes));
  for (const { id } of choices) clout.vertexes[id].properties.directives = ['substitute'];
  for (const { name } of implementNodes(choices)) fixInputs(name);
  for (const id of Object.keys(clout.vertexes)) {
    if (!own.has(id)) clout.vertexes[id].metadata.partitura = { derived: 'resolve' };
  }
  compositionOf().unflavoured = unflavoured;
}

/**
 * @param {string} vertex
 * @param {Flavour[]} flavours
 * @returns {Flavour | undefined} Undefined after a report.
 */
function choose(vertex, flavours) {
  const { name, properties, location } = clout.vertexes[vertex].properties;
  const wanted = properties.flavour_id === undefined ? null : known(properties.flavour_id, { vertex }, () => [`the flavour of node "${name}"`, location]);
  if (wanted === undefined) return undefined;
  const isSole = flavours.length === 1 && (wanted === null || flavours[0].id === undefined);
  const flavour = isSole ? flavours[0] : flavours.find(({ id }) => id === wanted);
  if (flavour === undefined) {
    const message = wanted === null ? `node "${name}" needs a "flavour_id"` : `node "${name}" has no deployment flavour "${wanted}"`;
    report({ code: 'no-implementation', message, location, hint: `its flavours are: ${flavours.flatMap(({ id }) => id ?? []).join(', ')}` });
  } else if (flavour.fault !== undefined) {
    report({ ...flavour.fault, notes: [{ message: `the flavour of node "${name}" depends on this`, location }] });
  }
  return flavour;
}

/**
 * A flavour's inputs come and go with it, so each reads the top file's input of its name, unless only its own has a value.
 * @param {string} name Of the VNF.
 */
function fixInputs(name) {
  const { inputs, definitions } = clout.properties.tosca;
  const { part, location } = clout.vertexes[nodeID(name)].properties;
  for (const input of compositionOf().parts[name].inputs) {
    const definition = definitions.inputs[input];
    const outer = `${part === undefined ? '' : `${part}/`}${input.slice(name.length + 1)}`;
    if (!definition.fixed && outer in inputs && (inputs[outer].$primitive !== null || inputs[input].$primitive === null && definition.required)) {
      inputs[input] = call('get_input', [primitive(outer)], location);
    }
    definition.fixed = true;
  }
}

module.exports = { applyFlavours };
