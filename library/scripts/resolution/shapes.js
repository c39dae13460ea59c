// Reads requirements out of the Clout, once for all that are equal.
'use strict';

const { fingerprint } = require('partitura');
const { entry } = require('./tables');

/** @import { Shape } from './model' */

/**
 * @param {Partial<Requirement>} requirement A plain copy, in which what is not set is undefined.
 * @returns {Shape}
 */
function readShape(requirement) {
  const { nodeTypeName, capabilityName, capabilityTypeName, relationship, allocation } = requirement;
  const filtered = requirement.nodeTemplatePropertyValidators ?? requirement.capabilityPropertyValidators;
  return {
    name: requirement.name ?? '',
    targetName: requirement.nodeTemplateName || undefined,
    targetIndex: requirement.targetIndex,
    nodeType: nodeTypeName || undefined,
    capabilityName: capabilityName || undefined,
    capabilityType: capabilityTypeName || undefined,
    relationship,
    typeKey: [nodeTypeName, capabilityName, capabilityTypeName, relationship?.type].join('\n'),
    count: requirement.count,
    optional: requirement.optional === true,
    implicit: requirement.implicit === true,
    exposed: requirement.exposed === true,
    directives: requirement.directives,
    part: requirement.part,
    clauses: filtered && require('./filters').readClauses(requirement),
    allocation: allocation && Object.keys(allocation).length > 0 ? allocation : undefined,
  };
}

/** @returns {(requirement: Requirement) => Shape} */
function shapeReader() {
  /** @type {Map<string, Shape>} */
  const shapes = new Map();
  return (requirement) => {
    // One that names its target seldom has an equal.
    if (requirement.nodeTemplateName) return readShape({ ...requirement });
    return entry(shapes, fingerprint(requirement), () => readShape({ ...requirement }));
  };
}

/**
 * Returns `data` itself if it has no $relationship_index.
 * @param {any} data
 * @param {number} index
 * @returns {any}
 */
function withRelationshipIndex(data, index) {
  if (data === null || typeof data !== 'object' || data.$primitive !== undefined) return data;
  if (data.$functionCall?.name === 'tosca.function.relationship_index') {
    return data.$key === undefined ? { $primitive: index } : { $key: data.$key, $primitive: index };
  }
  let copy;
  for (const key of Object.keys(data)) {
    const before = data[key];
    const after = withRelationshipIndex(before, index);
    if (after === before) continue;
    copy ??= Array.isArray(data) ? Array.from(data) : { ...data };
    copy[key] = after;
  }
  return copy ?? data;
}

/**
 * Returns the requirement's shape for each of its relationships, if that depends on their index.
 * @param {Requirement} requirement
 * @returns {((index: number) => Shape) | undefined}
 */
function indexedShapes(requirement) {
  const { targetIndex, allocation, nodeTemplatePropertyValidators, capabilityPropertyValidators } = requirement;
  const selection = { targetIndex, allocation, nodeTemplatePropertyValidators, capabilityPropertyValidators };
  if (withRelationshipIndex(selection, 0) === selection) return undefined;
  /** @type {Map<number, Shape>} */
  const shapes = new Map();
  return (index) => entry(shapes, index, () => readShape({ ...requirement, ...withRelationshipIndex(selection, index) }));
}

module.exports = { readShape, shapeReader, indexedShapes };
