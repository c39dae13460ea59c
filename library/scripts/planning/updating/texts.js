// Finds the scripts behind a difference, so that it can be shown line by line.
'use strict';

/** @typedef {Planning.Side} Side */

/**
 * @param {Side} side
 * @param {string[]} path
 * @returns {Map<string, string | undefined>} The text of each file, by its name or, where there is only one, by ''.
 */
function textsAt({ entity, root }, [section, name, , operationName, key]) {
  /** @type {(file: FileReference | undefined) => string | undefined} */
  const textOf = (file) => (file?.digest === undefined ? undefined : root.properties.tosca.files?.[file.digest]?.text);
  if (section === 'artifacts') return new Map([['', textOf(entity.artifacts?.[name])]]);
  const operation = entity.interfaces[name]?.operations[operationName];
  if (operation === undefined) return new Map();
  if (key === 'implementation') return new Map([['', textOf(operation.files[operation.implementation ?? ''])]]);
  return new Map(Object.keys(operation.files).filter((file) => file !== operation.implementation).map((file) => [file, textOf(operation.files[file])]));
}

/**
 * @param {string[]} path
 * @returns {boolean} Whether the difference is in a file of an operation.
 */
function isScript(path) {
  return path[0] === 'interfaces' && path.length === 5 && ['implementation', 'dependencies', 'companions'].includes(path[4]);
}

/**
 * @param {string[]} path
 * @param {Side} before
 * @param {Side} now
 * @returns {{name: string, old: string, new: string}[]} The files that both sides have as text, and that differ.
 */
function changedTexts(path, before, now) {
  const isArtifact = path[0] === 'artifacts' && path[2] === 'file';
  if (!isArtifact && !isScript(path)) return [];
  const earlier = textsAt(before, path);
  const ownName = isArtifact ? now.entity.artifacts?.[path[1]]?.filename : now.entity.interfaces[path[1]]?.operations[path[3]]?.implementation;
  return Array.from(textsAt(now, path)).flatMap(([name, text]) => {
    const old = earlier.get(name);
    return old === undefined || text === undefined || old === text ? [] : [{ name: name || ownName, old, new: text }];
  });
}

module.exports = { isScript, changedTexts };
