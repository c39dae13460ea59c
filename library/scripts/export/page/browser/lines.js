// Finds the lines in which two texts differ.
'use strict';

/** @typedef {{line: number, removed: string[], added: string[]}} Hunk It starts at that line of the new text, counted from 1. */

/**
 * @param {string[]} old
 * @param {string[]} now
 * @param {number} oldAt
 * @param {number} nowAt
 * @returns {[number, number]} The nearest places from those on that have the same line, or else both ends.
 */
function nextAgreement(old, now, oldAt, nowAt) {
  let [oldEnd, nowEnd] = [old.length, now.length];
  for (let at = oldAt; at < old.length && at + nowAt < oldEnd + nowEnd; at++) {
    const same = now.indexOf(old[at], nowAt);
    if (same >= 0 && at + same < oldEnd + nowEnd) [oldEnd, nowEnd] = [at, same];
  }
  return [oldEnd, nowEnd];
}

/**
 * @param {string} oldText
 * @param {string} newText
 * @returns {Hunk[]}
 */
function hunksOf(oldText, newText) {
  const [old, now] = [oldText.split('\n'), newText.split('\n')];
  const hunks = [];
  for (let oldAt = 0, nowAt = 0; oldAt < old.length || nowAt < now.length; ) {
    const [oldEnd, nowEnd] = nextAgreement(old, now, oldAt, nowAt);
    if (oldEnd > oldAt || nowEnd > nowAt) hunks.push({ line: nowAt + 1, removed: old.slice(oldAt, oldEnd), added: now.slice(nowAt, nowEnd) });
    [oldAt, nowAt] = [oldEnd + 1, nowEnd + 1];
  }
  return hunks;
}

module.exports = { nextAgreement, hunksOf };
