// Decides which types, functions and scripts of several Clouts are the same. Two of one name are,
// if their definitions are equal and all that those refer to is the same too.
'use strict';

const { clout, fingerprint } = require('partitura');
const { TYPE_FAMILIES, inDefinition, inValues } = require('./references');
const { renameRequires, symbolOf, usersScripts } = require('./scripts');

/** @import { Part, Rename } from './model' */

/** @typedef {Pick<Part, 'name' | 'clout'>} Owner */
/** @typedef {{ definition?: any, scripts: [string, string][] }} Content */

/**
 * @typedef {object} Variant One meaning of a name.
 * @property {Content} content
 * @property {Owner[]} owners
 * @property {Set<string>} references The keys of the symbols that it names.
 */

/** @typedef {{ key: string, family: string, name: string, variants: Variant[] }} Symbol */

/** @type {(family: string, name: string) => string} */
const keyOf = (family, name) => `${family} ${name}`;

/**
 * Normative types are one whatever their version of TOSCA, since scripts and other parts know them by name.
 * @param {string} typeName
 * @returns {boolean}
 */
function isNormative(typeName) {
  return typeName.startsWith('tosca::');
}

/**
 * @param {Part[]} parts
 * @returns {Map<Owner, Rename>} For each part in which a name has to change.
 */
function unify(parts) {
  /** @type {Owner} */
  const base = { name: '', clout };
  const symbols = readSymbols([base, ...parts]);
  splitReferrers(symbols);

  /** @type {Map<Owner, Map<string, string>>} */
  const newNames = new Map();
  for (const { key, family, name, variants } of symbols) {
    if (variants.length === 1) continue;
    const keeper = variants.find(({ owners }) => owners[0] === base) ?? variants.find(({ owners }) => owners.length > 1);
    for (const { owners } of variants.filter((variant) => variant !== keeper)) {
      const renamed = qualified(owners[0].name, family, name);
      for (const owner of owners) newNames.set(owner, (newNames.get(owner) ?? new Map()).set(key, renamed));
    }
  }
  /** @type {(names: Map<string, string>) => Rename} */
  const renamer = (names) => (family, name) => names.get(keyOf(family, name)) ?? name;
  return new Map(Array.from(newNames, ([owner, names]) => [owner, renamer(names)]));
}

/**
 * @param {string} part
 * @param {string} family
 * @param {string} name
 * @returns {string}
 */
function qualified(part, family, name) {
  // In a script's name a dot parts folders, and a slash would make it a file's.
  if (family === 'scripts') return `${part.replaceAll('.', '_').replaceAll('/', '.')}.${name}`;
  return `${family === 'functions' ? part.replaceAll('.', '_') : part}/${name}`;
}

/**
 * @param {Owner[]} owners
 * @returns {Symbol[]} With one variant for each distinct content.
 */
function readSymbols(owners) {
  /** @type {Map<string, Symbol>} */
  const symbols = new Map();
  /** @type {Map<string, Variant>} */
  const variants = new Map();
  for (const owner of owners) {
    for (const [key, content] of contentsOf(owner.clout)) {
      const print = `${fingerprint(content)} ${key}`;
      let variant = variants.get(print);
      if (variant === undefined) {
        variant = { content, owners: [], references: new Set() };
        variants.set(print, variant);
        const space = key.indexOf(' ');
        const symbol = symbols.get(key) ?? { key, family: key.slice(0, space), name: key.slice(space + 1), variants: [] };
        symbols.set(key, symbol);
        symbol.variants.push(variant);
      }
      variant.owners.push(owner);
    }
  }
  return Array.from(symbols.values());
}

/**
 * @param {Clout} owner
 * @returns {Map<string, Content>} By key.
 */
function contentsOf(owner) {
  /** @type {Map<string, Content>} */
  const contents = new Map();
  for (const family of [...TYPE_FAMILIES, 'functions']) {
    const definitions = owner.properties.tosca.definitions[family];
    for (const name of Object.keys(definitions)) {
      if (!isNormative(name)) contents.set(keyOf(family, name), { definition: definitions[name], scripts: [] });
    }
  }
  for (const entry of usersScripts(owner)) {
    const key = keyOf(...symbolOf(entry[0]));
    const content = contents.get(key) ?? { scripts: [] };
    contents.set(key, content);
    content.scripts.push(entry);
  }
  return contents;
}

/**
 * Splits each variant whose owners mean different things by a name in it, until none is left.
 * @param {Symbol[]} symbols
 */
function splitReferrers(symbols) {
  const pending = symbols.filter(({ variants }) => variants.length > 1);
  if (pending.length === 0) return;
  const referrers = readReferences(symbols);
  for (let split = pending.pop(); split !== undefined; split = pending.pop()) {
    const { key } = split;
    const meaning = new Map(split.variants.flatMap((variant) => variant.owners.map((owner) => [owner, variant])));
    for (const symbol of referrers.get(key) ?? []) {
      const before = symbol.variants.length;
      symbol.variants = symbol.variants.flatMap((variant) => (variant.references.has(key) ? divide(variant, meaning) : [variant]));
      if (symbol.variants.length > before) pending.push(symbol);
    }
  }
}

/**
 * @param {Variant} variant
 * @param {Map<Owner, Variant>} meaning
 * @returns {Variant[]}
 */
function divide(variant, meaning) {
  /** @type {Map<Variant | undefined, Variant>} */
  const pieces = new Map();
  for (const owner of variant.owners) {
    const piece = pieces.get(meaning.get(owner)) ?? { ...variant, owners: [] };
    pieces.set(meaning.get(owner), piece);
    piece.owners.push(owner);
  }
  return Array.from(pieces.values());
}

/**
 * Fills in each variant's references.
 * @param {Symbol[]} symbols
 * @returns {Map<string, Set<Symbol>>} By key, the symbols that name it.
 */
function readReferences(symbols) {
  /** @type {Map<string, Set<Symbol>>} */
  const referrers = new Map();
  for (const symbol of symbols) {
    for (const { content, references } of symbol.variants) {
      /** @type {Rename} */
      const note = (family, name) => {
        const key = keyOf(family, name);
        references.add(key);
        referrers.set(key, (referrers.get(key) ?? new Set()).add(symbol));
        return name;
      };
      for (const [script, source] of content.scripts) renameRequires(script, source, note);
      if (content.definition === undefined) continue;
      inDefinition(symbol.family, content.definition, note);
      inValues(content.definition, note);
    }
  }
  return referrers;
}

module.exports = { unify, isNormative };
