// Carries out interface mappings: a written step that calls on an abstract node does what the mapping says.
'use strict';

const { clout, report } = require('partitura');
const { kindOf, marks, nodeID, vertexesOfKind } = require('../graph/graph');
const { LIFECYCLES } = require('./lifecycles');
const { pointersOf } = require('./stitching');

/** @import { Part } from './model' */

/** @param {Part[]} parts Each is named after the node that it implements. */
function redirectSteps(parts) {
  const implemented = new Set(parts.map((part) => nodeID(part.name)));
  for (const [, step] of vertexesOfKind('WorkflowStep')) {
    const aim = step.edgesOut.find((edge) => kindOf(edge) === 'NodeTemplateTarget' && implemented.has(edge.targetID));
    if (aim === undefined) continue;
    const abstract = clout.vertexes[aim.targetID];
    if (step.properties.relationship !== undefined) {
      followRequirement(step, abstract);
      continue;
    }
    const activities = pointersOf(step, 'WorkflowActivity').map((edge) => clout.vertexes[edge.targetID]);
    for (const activity of activities) inlineMapped(activity, abstract);
    followInterface(step, aim, activities, abstract);
  }
}

/**
 * @param {string} one
 * @param {string} other
 * @returns {boolean} Whether they are one interface, which may be written by its type's name.
 */
function isSameInterface(one, other) {
  return one === other || one.endsWith(`.${other}`) || other.endsWith(`.${one}`);
}

/**
 * @param {Vertex} activity
 * @param {Vertex<NodeTemplate>} abstract
 */
function inlineMapped(activity, abstract) {
  const { callOperation, delegate } = activity.properties;
  const pointer = callOperation && pointersOf(abstract, 'InterfaceWorkflowPointer').find(({ properties: { name, operation } }) =>
    operation === callOperation.operation && isSameInterface(name, callOperation.interface));
  const lifecycle = LIFECYCLES.find(({ name, alias }) => delegate?.workflow === name || delegate?.workflow === alias)?.name;
  if (pointer === undefined && lifecycle === undefined) return;

  const workflow = pointer === undefined ? `${abstract.properties.name}/${lifecycle}` : clout.vertexes[pointer.targetID].properties.name;
  activity.properties = { inline: { workflow, inputs: (callOperation ?? delegate).inputs }, location: activity.properties.location, part: activity.properties.part };
  const targetID = `workflow:${workflow}`;
  activity.edgesOut = targetID in clout.vertexes ? [{ metadata: marks('InlineWorkflow'), properties: {}, targetID }] : [];
}

/**
 * Aims a step at the inner node whose interface it calls.
 * @param {Vertex} step
 * @param {Edge} aim
 * @param {Vertex[]} activities
 * @param {Vertex<NodeTemplate>} abstract
 */
function followInterface(step, aim, activities, abstract) {
  const calls = activities.map(({ properties }) => properties.callOperation).filter((made) => made !== undefined);
  const pointers = calls.map((made) => pointersOf(abstract, 'InterfacePointer').find(({ properties }) => isSameInterface(properties.name, made.interface)));
  const [first] = pointers.filter((pointer) => pointer !== undefined);
  if (first === undefined) return;
  if (pointers.some((pointer) => pointer?.targetID !== first.targetID)) {
    report({
      code: 'unsupported',
      message: `step "${step.properties.name}" calls interfaces of node "${abstract.properties.name}" that are mapped to different nodes`,
      location: step.properties.location,
      hint: 'write one step for each interface',
    });
    return;
  }
  for (const [at, made] of calls.entries()) made.interface = pointers[at]?.properties.target;
  aim.targetID = first.targetID;
}

/**
 * A step on a requirement of the abstract node is one on the requirements that it is mapped to.
 * @param {Vertex} step
 * @param {Vertex<NodeTemplate>} abstract
 */
function followRequirement({ properties: step }, abstract) {
  const pointers = pointersOf(abstract, 'RequirementPointer').filter(({ properties }) => properties.name === step.relationship);
  const [name, ...others] = new Set(pointers.map(({ properties }) => properties.target));
  if (name !== undefined && others.length === 0) {
    step.relationship = name;
    return;
  }
  const message = `step "${step.name}" is on requirement "${step.relationship}" of node "${abstract.properties.name}", which is not mapped to requirements of one name`;
  report({ code: 'unsupported', message, location: step.location });
}

module.exports = { redirectSteps };
