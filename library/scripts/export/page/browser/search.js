// Finds the items that a query means.
'use strict';

/** @typedef {{item: Page.Item, row?: Page.Row}} Match With the row that was found, if it was not the name. */

/**
 * @param {string} text
 * @param {string} wanted
 * @returns {boolean} Whether the text has it, and no number in it is cut: 4 is not in 40, 14 or 4.5.
 */
function hasWhole(text, wanted) {
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    const cutsStart = /^\d/.test(wanted) && /\d\.?$/.test(text.slice(Math.max(0, at - 2), at));
    const cutsEnd = /\d$/.test(wanted) && /^\.?\d/.test(text.slice(at + wanted.length, at + wanted.length + 2));
    if (!cutsStart && !cutsEnd) return true;
  }
  return false;
}

/**
 * @param {string} query In lower case.
 * @returns {(item: Page.Item) => Match | undefined}
 */
function matcherOf(query) {
  const [, key, value] = /^([^:]+?)\s*:\s+(.+)$/.exec(query) ?? /^([^:\s]+):([^:/].*)$/.exec(query) ?? [];
  const words = query.split(/\s+/);
  /** @type {(text: string, word: string) => boolean} */
  const hasWord = (text, word) => (words.length > 1 && /^\d+$/.test(word) ? hasWhole(text, word) : text.includes(word));
  return (item) => {
    const head = `${item.title} ${item.subtitle}`.toLowerCase();
    // The name may supply some of the words, and one row must have all the others.
    const missing = key === undefined ? words.filter((word) => /^\d+$/.test(word) && words.length > 1 || !head.includes(word)) : [];
    if (key === undefined ? missing.length === 0 : hasWhole(head, query)) return { item };
    const row = item.rows().find(([name, text]) => {
      const line = `${name}: ${text}`.toLowerCase();
      if (key === undefined) return missing.every((word) => hasWord(line, word));
      return (name.toLowerCase().includes(key) && hasWhole(text.toLowerCase(), value)) || hasWhole(line, query);
    });
    return row && { item, row };
  };
}

/**
 * @param {Iterable<Page.Item>} items
 * @param {string} given
 * @returns {Match[]} An exact name comes first, and a match in a value last.
 */
function matchesOf(items, given) {
  const query = given.trim().toLowerCase();
  if (query === '') return [];
  const match = matcherOf(query);
  /** @type {(found: Match) => number} */
  const rank = ({ item, row }) => (item.title.toLowerCase() === query ? 0 : item.isLink ? 3 : row === undefined ? 1 : 2);
  return Array.from(items).flatMap((item) => match(item) ?? []).sort((a, b) => rank(a) - rank(b));
}

module.exports = { hasWhole, matcherOf, matchesOf };
