// Reading the tree of an imported process.
'use strict';

/** @import { Activity } from './model' */

/**
 * @param {Activity} activity
 * @returns {Activity} The same as plain objects, which are quicker to read than a view.
 */
function plainTree(activity) {
  return { ...activity, activities: activity.activities?.map(plainTree), handlers: activity.handlers?.map(plainTree) };
}

/**
 * @param {Activity} root
 * @returns {Activity[]} It and all that lies in it.
 */
function descendants(root) {
  const found = [root];
  for (let i = 0; i < found.length; i++) {
    for (const inner of found[i].activities ?? []) found.push(inner);
    for (const handler of found[i].handlers ?? []) found.push(handler);
  }
  return found;
}

/**
 * @param {Activity} activity
 * @returns {string}
 */
function describe({ kind, name, id }) {
  return (name ?? id) === undefined ? `the ${kind}` : `${kind} "${name ?? id}"`;
}

module.exports = { plainTree, descendants, describe };
