// Requirements that ask something else of each of their relationships, through $relationship_index.
'use strict';

const { entry } = require('../base/tables');

/** @import { Shape } from './model' */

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
 * @param {(requirement: Partial<Requirement>) => Shape} readShape
 * @returns {((index: number) => Shape) | undefined}
 */
function indexedShapes(requirement, readShape) {
  const { targetIndex, allocation, nodeTemplatePropertyValidators, capabilityPropertyValidators } = requirement;
  const selection = { targetIndex, allocation, nodeTemplatePropertyValidators, capabilityPropertyValidators };
  if (withRelationshipIndex(selection, 0) === selection) return undefined;
  /** @type {Map<number, Shape>} */
  const shapes = new Map();
  return (index) => entry(shapes, index, () => readShape({ ...requirement, ...withRelationshipIndex(selection, index) }));
}

exports.indexedShapes = indexedShapes;
