// What Puccini lets a script do, and we do not.
'use strict';

/**
 * @param {string} owner The global that has these functions.
 * @param {string[]} names
 * @param {string} reason
 * @returns {Named<() => never>} Functions that throw, each naming itself.
 */
function refused(owner, names, reason) {
  return Object.fromEntries(names.map((name) => [name, () => {
    throw new Error(`${owner}.${name} is refused: ${reason}`);
  }]));
}

module.exports = { refused };
