// Reads requirements out of the Clout, once for all that are equal.
'use strict';

const { clout, columns, pluck } = require('partitura');

/** @import { Shape, Topology } from './model' */

const TARGET_NAME = 'nodeTemplateName';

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
    indexed: computes ? require('./indexed').indexedShapes(requirement, readShape) : undefined,
    edges: new Map(),
  };
}

/** The requirements of all nodes, by their order. */
class Shapes {
  /** @param {Topology} topology */
  constructor({ ids, isNode }) {
    const { vertexes } = clout;
    const [lengths] = columns(vertexes, ['*'], [['properties', 'requirements', '#']]);
    const prints = pluck(vertexes, ['*', 'properties', 'requirements'], TARGET_NAME) ?? [];
    /** @type {(string | undefined)[]} Of all requirements in a row. */
    this.targetNames = columns(vertexes, ['*', 'properties', 'requirements', '*'], [[TARGET_NAME]])[0];
    /** @type {number[]} Where each node's start in that row. */
    this.starts = [];
    /** @type {(Shape[] | undefined)[]} Without the names of their targets. Equal lists are one. */
    this.untargeted = new Array(ids.length).fill(undefined);
    /** @type {Map<string, Shape[]>} */
    const lists = new Map();
    /** @type {Map<string, Shape>} */
    const known = new Map();
    for (let order = 0, start = 0; order < ids.length; start += lengths[order++]) {
      this.starts[order] = start;
      if (lengths[order] === 0 || !isNode[order]) continue;
      let list = lists.get(prints[order]);
      if (list === undefined) {
        list = readList(vertexes[ids[order]].properties.requirements, known);
        lists.set(prints[order], list);
      }
      this.untargeted[order] = list;
    }
  }

  /**
   * @param {number} order Of a node that has requirements.
   * @returns {boolean}
   */
  namesATarget(order) {
    const { length } = /** @type {Shape[]} */ (this.untargeted[order]);
    for (let position = 0; position < length; position++) if (this.targetNames[this.starts[order] + position] !== undefined) return true;
    return false;
  }

  /**
   * @param {number} order Of a node that has requirements.
   * @returns {Shape[]}
   */
  withTargets(order) {
    const shapes = /** @type {Shape[]} */ (this.untargeted[order]);
    return this.namesATarget(order) ? shapes.map((shape, position) => aimedAt(shape, this.targetNames[this.starts[order] + position])) : shapes;
  }
}

/**
 * @param {Requirement[]} requirements
 * @param {Map<string, Shape>} known By their fingerprints.
 * @returns {Shape[]}
 */
function readList(requirements, known) {
  // Each fingerprint gives way to its shape, which saves a second list.
  const list = pluck(requirements, ['*'], TARGET_NAME);
  for (let position = 0; position < list.length; position++) {
    const shape = known.get(list[position]) ?? readShape({ ...requirements[position], nodeTemplateName: undefined });
    known.set(list[position], shape);
    list[position] = shape;
  }
  return list;
}

/**
 * @param {Shape} shape
 * @param {string | undefined} targetName
 * @returns {Shape}
 */
function aimedAt(shape, targetName) {
  return targetName ? /** @type {any} */ ({ __proto__: shape, targetName }) : shape;
}

exports.Shapes = Shapes;
exports.aimedAt = aimedAt;
exports.readShape = readShape;
