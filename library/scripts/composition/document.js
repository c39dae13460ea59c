// Reads the document `composition`, and reports each fault of shape at its line.
'use strict';

const { copy, documents, locate, report } = require('partitura');
const { suggestion } = require('../base/problems');
const { showPath } = require('../base/text');

/** @import { Choreography, Message } from './model' */

/** @typedef {(string | number)[]} Path */
/** @typedef {{ source: string, requirement: string, target: string, path: Path }} WrittenConnection */

const DOCUMENT = 'composition';

/**
 * @param {Path} path
 * @returns {SourceLocation | undefined}
 */
function placeOf(path) {
  return locate(DOCUMENT, path);
}

/**
 * @param {Path} path
 * @returns {SourceLocation | undefined} With no folder, so that the Clout is the same wherever it is made.
 */
function storedPlaceOf(path) {
  const place = placeOf(path);
  return place && { ...place, url: place.url.replace(/^.*[/\\]/, '') };
}

/**
 * @param {Path} path
 * @param {string} code
 * @param {string} complaint
 * @param {string} [hint]
 */
function complain(path, code, complaint, hint) {
  const where = showPath(path);
  report({ code, message: `${where === '' ? 'the composition' : `${where} of the composition`} ${complaint}`, location: placeOf(path), hint });
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @returns {Named<any> | undefined} Null counts as empty. Undefined after a report.
 */
function readMap(value, path) {
  if (value === undefined || value === null) return copy({});
  if (typeof value === 'object' && !Array.isArray(value)) return value;
  complain(path, 'wrong-type', 'must be a map');
  return undefined;
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @param {string[]} keys
 * @returns {Named<any> | undefined}
 */
function readRecord(value, path, keys) {
  const record = readMap(value, path);
  for (const key of Object.keys(record ?? {}).filter((given) => !keys.includes(given))) {
    complain([...path, key], 'unknown-key', 'is not a known key', suggestion(key, keys) ?? `the keys are ${keys.join(', ')}`);
  }
  return record;
}

/**
 * @template T
 * @param {unknown} value
 * @param {Path} path
 * @param {(item: unknown, path: Path) => T | undefined} readItem
 * @returns {T[]}
 */
function readList(value, path, readItem) {
  if (Array.isArray(value)) return value.map((item, at) => readItem(item, [...path, at])).filter((item) => item !== undefined);
  if (value !== undefined && value !== null) complain(path, 'wrong-type', 'must be a list');
  return [];
}

/**
 * @param {Named<any>} record
 * @param {Path} path
 * @param {string} key
 * @returns {string | undefined} Undefined after a report.
 */
function readName(record, path, key) {
  if (typeof record[key] === 'string') return record[key];
  if (key in record) complain([...path, key], 'wrong-type', 'must be a name');
  else complain(path, 'missing-key', `needs the key "${key}"`);
  return undefined;
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @returns {Named<string>}
 */
function readNames(value, path) {
  const names = readMap(value, path) ?? copy({});
  for (const key of Object.keys(names)) readName(names, path, key);
  return names;
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @returns {WrittenConnection | undefined}
 */
function readConnection(value, path) {
  // --suggest lists `alternatives` for the reader alone.
  const record = readRecord(value, path, ['source', 'requirement', 'target', 'alternatives']);
  if (record === undefined) return undefined;
  const [source, requirement, target] = ['source', 'requirement', 'target'].map((key) => readName(record, path, key));
  return source === undefined || requirement === undefined || target === undefined ? undefined : { source, requirement, target, path };
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @param {Named<string>} participants
 * @returns {string | undefined}
 */
function readParticipant(value, path, participants) {
  if (typeof value !== 'string') complain(path, 'wrong-type', 'must be a name');
  else if (value in participants) return value;
  else complain(path, 'unknown-participant', `names "${value}", which is not a participant`, suggestion(value, Object.keys(participants)));
  return undefined;
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @returns {Message['reply']}
 */
function readReply(value, path) {
  if (value === undefined || value === false) return undefined;
  const record = value === true ? {} : (readRecord(value, path, ['after', 'data']) ?? {});
  const data = 'data' in record ? readNames(record.data, [...path, 'data']) : undefined;
  return { after: 'after' in record ? readName(record, path, 'after') : undefined, data };
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @param {Named<string>} participants
 * @returns {Message[] | undefined} One for each receiver.
 */
function readMessage(value, path, participants) {
  const record = readRecord(value, path, ['name', 'from', 'to', 'after', 'before', 'data', 'race', 'reply']);
  if (record === undefined) return undefined;
  /** @type {(item: unknown, at: Path) => string | undefined} */
  const participant = (item, at) => readParticipant(item, at, participants);
  const one = (/** @type {string} */ key) => (readName(record, path, key) === undefined ? undefined : participant(record[key], [...path, key]));
  const from = one('from');
  const receivers = Array.isArray(record.to) ? readList(record.to, [...path, 'to'], participant) : [one('to')];
  if (record.to?.length === 0 && Array.isArray(record.to)) complain([...path, 'to'], 'invalid-value', 'names no participant');
  const [name, after, before, race] = ['name', 'after', 'before', 'race'].map((key) => (key in record ? readName(record, path, key) : undefined));
  const data = readNames(record.data, [...path, 'data']);
  const reply = readReply(record.reply, [...path, 'reply']);
  return receivers.flatMap((to) => (from === undefined || to === undefined ? [] : { name, from, to, after, before, data, race, reply, location: storedPlaceOf(path) }));
}

/**
 * @param {unknown} value
 * @param {Path} path
 * @param {Set<string>} parts
 * @returns {Choreography | undefined}
 */
function readChoreography(value, path, parts) {
  const record = readRecord(value, path, ['participants', 'messages', 'inputs']);
  if (record === undefined) return undefined;
  const participants = readNames(record.participants, [...path, 'participants']);
  if (Object.keys(participants).length === 0) complain(path, 'missing-key', 'needs participants');
  for (const [name, workflow] of Object.entries(participants)) {
    if (typeof workflow !== 'string') continue;
    const [part, rest] = workflow.split('/');
    if (rest !== undefined && parts.has(part)) continue;
    const hint = suggestion(part, parts) ?? 'write PART/WORKFLOW';
    complain([...path, 'participants', name], 'unknown-workflow', `names "${workflow}", which is not a workflow of a part`, hint);
  }
  const messages = readList(record.messages, [...path, 'messages'], (item, at) => readMessage(item, at, participants)).flat();
  const inputs = readList(record.inputs, [...path, 'inputs'], (item, at) => {
    if (typeof item !== 'string') complain(at, 'wrong-type', 'must be a name');
    return String(item);
  });
  return { participants, messages, inputs: inputs.length > 0 ? inputs : undefined, location: storedPlaceOf(path) };
}

/**
 * @param {Set<string>} parts The names of the parts being merged.
 * @returns {{ connections: WrittenConnection[], choreographies: Map<string, Choreography> }} Empty if there is no document.
 */
function readComposition(parts) {
  const record = readRecord(documents[DOCUMENT], [], ['connections', 'choreographies']);
  /** @type {Map<string, Choreography>} */
  const choreographies = new Map();
  for (const [name, value] of Object.entries(readMap(record?.choreographies, ['choreographies']) ?? {})) {
    const choreography = readChoreography(value, ['choreographies', name], parts);
    if (choreography !== undefined) choreographies.set(name, choreography);
  }
  return { connections: readList(record?.connections, ['connections'], readConnection), choreographies };
}

module.exports = { DOCUMENT, placeOf, storedPlaceOf, readComposition };
