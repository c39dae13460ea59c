// Decides what is drawn inside what: a node in its host, and the nodes of a part in that part's frame.
'use strict';

/**
 * @typedef {object} Member A node, or a frame.
 * @property {string} key
 * @property {Page.Node} [node]
 * @property {string} [part] The part that it stands for, or that its guests need no frame for.
 * @property {number} parent The position of what it is in, which is an earlier one, or -1.
 */

/**
 * @param {string | undefined} part
 * @returns {string[]} The parts that it is in, from the outermost, and itself. The copy db[0] is in db.
 */
function partsDownTo(part) {
  return part === undefined ? [] : [...Array.from(part.matchAll(/\/|\[\d+\](?=\/|$)/g), ({ index }) => part.slice(0, index)), part];
}

/**
 * @param {Page.Node[]} nodes With the host of each.
 * @returns {Member[]}
 */
function membersOf(nodes) {
  /** @type {Member[]} */
  const members = [];
  /** @type {Map<Page.Node | undefined, number>} */
  const positions = new Map();
  /** @type {Map<string, number>} By the position of what a frame is in, and its part. */
  const frames = new Map();
  /** @type {(host: number, part: string | undefined) => number} */
  const frameIn = (host, part) => {
    const around = partsDownTo(members[host]?.part);
    let parent = host;
    for (const own of partsDownTo(part).filter((other) => !around.includes(other))) {
      const place = `${parent} ${own}`;
      parent = frames.get(place) ?? members.push({ key: `part:${own}`, part: own, parent }) - 1;
      frames.set(place, parent);
    }
    return parent;
  };
  // A substituted node is the frame of its implementation, so it goes first.
  const substituted = nodes.filter(({ kind }) => kind === 'substituted').sort((a, b) => a.name.length - b.name.length);
  for (const first of [...substituted, ...nodes]) {
    const stack = [];
    for (let node = /** @type {Page.Node | undefined} */ (first); node !== undefined && !positions.has(node); node = node.host) stack.push(node);
    for (const node of stack.reverse()) {
      const parent = frameIn(positions.get(node.host) ?? -1, node.part);
      const part = node.kind === 'substituted' ? node.name : (node.part ?? members[parent]?.part);
      positions.set(node, members.push({ key: node.key, node, part, parent }) - 1);
      if (node.kind === 'substituted') frames.set(`${parent} ${part}`, members.length - 1);
    }
  }
  return members;
}

module.exports = { partsDownTo, membersOf };
