// Keeps an ordinary copy and its view in step.
'use strict';

const { deepCopy, deepEqual, isCollection, put } = require('./plain');

/**
 * @param {unknown} a
 * @param {unknown} b
 * @returns {boolean} Whether one can become the other key by key.
 */
function isAlike(a, b) {
  if (!isCollection(a) || !isCollection(b)) return false;
  return Array.isArray(a) ? Array.isArray(b) && a.length === b.length : !Array.isArray(b);
}

/**
 * Makes in `target` the changes that led from `before` to `after`, and touches nothing else.
 * @param {Named<any>} target
 * @param {Named<any>} before
 * @param {Named<any>} after
 * @param {(data: unknown) => unknown} copyOf
 */
function patch(target, before, after, copyOf) {
  for (const key of Object.keys(before)) {
    if (!Object.hasOwn(after, key)) delete target[key];
  }
  for (const key of Object.keys(after)) {
    const old = Object.hasOwn(before, key) ? before[key] : undefined;
    if (deepEqual(old, after[key])) continue;
    if (isAlike(old, after[key]) && Object.hasOwn(target, key) && isAlike(old, target[key])) patch(target[key], old, after[key], copyOf);
    else put(target, key, copyOf(after[key]));
  }
}

// These are most of a node once its defaults are filled in, and few scripts read all of them.
const LARGE_SECTIONS = ['types', 'attributes', 'capabilities', 'requirements', 'interfaces', 'artifacts'];

/** The key under which a copy with deferred sections has its Mirror. */
const MIRROR = Symbol('mirror');

/** All copies share these, since a function costs as much memory as several maps. */
const ACCESSORS = new Map(LARGE_SECTIONS.map((key) => [key, {
  enumerable: true,
  configurable: true,
  /** @this {any} */
  get() { return this[MIRROR].load(key); },
  /**
   * @this {any}
   * @param {unknown} value
   */
  set(value) {
    this[MIRROR].load(key);
    this[key] = value;
  },
}]));

/** An ordinary copy of a view, which can be brought up to date in either direction. */
class Mirror {
  /**
   * @param {() => any} locate Returns the view.
   * @param {(data: any) => void} complete Adds what Puccini would have written.
   * @param {(data: unknown) => unknown} copyOf Makes each part that enters the copy.
   */
  constructor(locate, complete, copyOf) {
    this.locate = locate;
    this.complete = complete;
    this.copyOf = copyOf;
    /** What the copy was when the two last agreed. It has stand-ins for the deferred sections. */
    this.base = this.read((key) => !LARGE_SECTIONS.includes(key));
    /** The sections that are copied when a script first touches them. */
    this.deferred = LARGE_SECTIONS.filter((key) => Object.hasOwn(this.base, key));
    /** @type {any} */
    this.copy = {};
    if (this.deferred.length > 0) Object.defineProperty(this.copy, MIRROR, { value: this });
    for (const key of Object.keys(this.base)) {
      const accessor = ACCESSORS.get(key);
      if (accessor !== undefined) Object.defineProperty(this.copy, key, accessor);
      else put(this.copy, key, copyOf(this.base[key]));
    }
  }

  /**
   * @param {(key: string) => boolean} isWanted The other collections are read as empty.
   * @returns {Named<any>}
   */
  read(isWanted) {
    const view = this.locate();
    const data = {};
    for (const key of Object.keys(view)) {
      const part = view[key];
      put(data, key, !isCollection(part) || isWanted(key) ? deepCopy(part) : Array.isArray(part) ? [] : {});
    }
    this.complete(data);
    return data;
  }

  /**
   * @param {string} key That of a deferred section.
   * @returns {unknown}
   */
  load(key) {
    this.readSection(key);
    const value = this.copyOf(this.base[key]);
    // This fails on a copy that a script has frozen, which then gives the section anew each time.
    Reflect.defineProperty(this.copy, key, { value, writable: true });
    return value;
  }

  /** @param {string} key */
  readSection(key) {
    this.base[key] = this.read((other) => other === key)[key];
    this.deferred = this.deferred.filter((other) => other !== key);
  }

  /** Stops deferring the sections that a script has deleted unread, and perhaps put back as its own. */
  noteDeleted() {
    for (const key of this.deferred) {
      if (Object.getOwnPropertyDescriptor(this.copy, key)?.get === undefined) this.readSection(key);
    }
  }

  /** @returns {any} The copy, with the stand-ins of `base` for what is still deferred. */
  loaded() {
    if (this.deferred.length === 0) return this.copy;
    const data = {};
    for (const key of Object.keys(this.copy)) put(data, key, (this.deferred.includes(key) ? this.base : this.copy)[key]);
    return data;
  }

  /** @param {unknown} data What a script has assigned in the place of the copy. */
  replace(data) {
    this.noteDeleted();
    for (const key of this.deferred) this.load(key);
    this.copy = data;
  }

  /** Takes over the view's changes. */
  refresh() {
    this.noteDeleted();
    const now = this.read((key) => !this.deferred.includes(key));
    for (const key of this.deferred) now[key] = this.base[key];
    patch(this.copy, this.base, now, this.copyOf);
    this.base = now;
  }

  /** Writes the copy's changes to the view. */
  store() {
    this.noteDeleted();
    const now = this.loaded();
    if (deepEqual(this.base, now)) return;
    patch(this.locate(), this.base, now, deepCopy);
    this.base = deepCopy(now);
  }
}

module.exports = { Mirror };
