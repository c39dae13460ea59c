// Reads requirements out of the Clout, once for all that are equal.
'use strict';

const { clout, pluck } = require('partitura');
const { entry } = require('../base/tables');
const { column } = require('./topology');

/** @import { Shape, Topology } from './model' */

/**
 * @param {Partial<Requirement>} requirement A plain copy, in which what is not set is undefined.
 * @returns {Shape}
 */
function readShape(requirement) {
  const { nodeTypeName, capabilityName, capabilityTypeName, relationship, allocation } = requirement;
  const filtered = requirement.nodeTemplatePropertyValidators ?? requirement.capabilityPropertyValidators;
  const clauses = filtered && require('./filters').readClauses(requirement);
  const allocates = allocation !== undefined && Object.keys(allocation).length > 0;
  const selects = allocates || (requirement.targetIndex ?? clauses) !== undefined;
  const personal = clauses?.some((clause) => clause.personal || clause.reads.length > 0) ?? false;
  const computes = allocates || requirement.targetIndex !== undefined || personal;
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
    clauses,
    personal,
    allocation: allocates ? allocation : undefined,
    plain: !selects && !requirement.optional && requirement.count === undefined,
    indexed: computes ? indexedShapes(requirement) : undefined,
    edges: new Map(),
  };
}

/** The requirements of all nodes, by their order. */
class Shapes {
  /** @param {Topology} topology */
  constructor(topology) {
    /** @type {((string | undefined)[] | undefined)[]} */
    this.targetNames = column('properties', 'requirements', '*', 'nodeTemplateName');
    /** @type {(Shape[] | undefined)[]} Without the names of their targets. */
    this.untargeted = readShapes(topology);
  }

  /**
   * @param {number} order Of a node that has requirements.
   * @returns {Shape[]}
   */
  withTargets(order) {
    const shapes = /** @type {Shape[]} */ (this.untargeted[order]);
    const names = this.targetNames[order];
    if (names === undefined) return shapes;
    const aimed = [];
    for (let position = 0; position < shapes.length; position++) aimed.push(aimedAt(shapes[position], names[position]));
    return aimed;
  }
}

/**
 * @param {Topology} topology
 * @returns {(Shape[] | undefined)[]}
 */
function readShapes({ ids, orders }) {
  /** @type {Map<string, Shape>} */
  const known = new Map();
  // Each fingerprint gives way to its shape, which saves a second list for every node.
  const lists = pluck(clout.vertexes, ['*', 'properties', 'requirements', '*'], 'nodeTemplateName') ?? [];
  for (let order = 0; order < lists.length; order++) {
    if (lists[order] !== undefined && !orders.has(ids[order])) lists[order] = undefined;
    const list = lists[order];
    for (let position = 0; position < list?.length; position++) {
      let shape = known.get(list[position]);
      if (shape === undefined) {
        shape = readShape({ ...clout.vertexes[ids[order]].properties.requirements[position], nodeTemplateName: undefined });
        known.set(list[position], shape);
      }
      list[position] = shape;
    }
  }
  return lists;
}

/**
 * @param {Shape} shape
 * @param {string | undefined} targetName
 * @returns {Shape}
 */
function aimedAt(shape, targetName) {
  return targetName ? /** @type {any} */ ({ __proto__: shape, targetName }) : shape;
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
 * @param {Partial<Requirement>} requirement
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

exports.Shapes = Shapes;
exports.aimedAt = aimedAt;
exports.readShape = readShape;
