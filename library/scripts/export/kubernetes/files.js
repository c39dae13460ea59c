// A node's scripts, dependencies and artifacts: their paths in the build context and their places in the image.
'use strict';

const { clout, find } = require('partitura');
const { memoized } = require('../../base/tables');
const { derivesFrom } = require('./kinds');
const { fail, quoted, warn } = require('./problems');
const { shortHash } = require('./text');
const { lifecycleOf } = require('./topology');
const { read } = require('./values');

/** @import { Component, ImageFile } from './model' */

const ROOT = '/toscana-root';
const URL_START = /^https?:\/\//;
const CONTROL_CHARACTER = /[^ -\uffff]/;
const NOT_PLAIN = /[^\w.-]/g;
const ONLY_DOTS = /^\.*$/;

/** @param {[string, Artifact]} entry */
const isFileEntry = ([, artifact]) => !derivesFrom(artifact, 'artifacts', 'Deployment.Image');

/**
 * @param {Component} component
 * @returns {string} Where its operations run.
 */
function folderOf(component) {
  return `${ROOT}/${component.fileName}`;
}

/**
 * @param {string} path
 * @returns {string}
 */
function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}

/**
 * @param {Component} component
 * @param {string} path
 * @returns {string} The path inside the node's folder, without what would lead out of it.
 */
function inFolder(component, path) {
  const parts = isURL(path) ? [baseName(path.replace(/[?#].*/, '')) || 'index'] : path.split('/');
  return [folderOf(component), ...parts.filter((part) => part !== '' && part !== '.' && part !== '..')].join('/');
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function isURL(path) {
  return URL_START.test(path);
}

/**
 * @param {Component} component
 * @returns {[string, Artifact][]} Those that are files for the image.
 */
function fileArtifacts({ node }) {
  return 'artifacts' in node ? Object.entries(node.artifacts).filter(isFileEntry) : [];
}

/**
 * Sets each artifact's place in the Clout, where get_artifact will read it.
 * @param {Component} component
 */
function assignArtifactPlaces(component) {
  for (const [, artifact] of fileArtifacts(component)) {
    const source = artifact.sourcePath ?? artifact.filename ?? '';
    const { targetPath = source.startsWith('/') ? source : inFolder(component, source) } = artifact;
    const place = targetPath.endsWith('/') ? targetPath + baseName(source) : targetPath;
    artifact.targetPath = place.startsWith('/') ? place : inFolder(component, place);
  }
}

/** What the text of the file with a digest tells. There is none if it is binary or did not travel in the Clout. */
const traitsOf = memoized((/** @type {string} */ digest) => {
  const text = clout.properties.tosca.files[digest]?.text ?? '';
  return { interpreter: /^#![ \t]*(\S[^\r\n]*)/.exec(text)?.[1].trim().split(/\s+/), usesSudo: /\bsudo\s/i.test(text) };
});

/** Gathers the files of one node. */
class FileSet {
  /** @param {Component} component */
  constructor(component) {
    this.component = component;
    /** @type {Map<string, ImageFile>} By path in lower case, as some file systems compare them. */
    this.byPath = new Map();
    /** @type {Map<string, string | undefined>} The source of what lies at each place. */
    this.taken = new Map();
    /** @type {[string, FileReference, SourceLocation | undefined][]} */
    this.dependencies = [];
  }

  /**
   * @param {string} written The file's name in the template.
   * @param {FileReference | undefined} reference
   * @param {string} name Its name in the build context, if that is free and plain.
   * @param {string} place
   * @param {SourceLocation} [location]
   */
  add(written, reference, name, place, location) {
    const source = reference?.sourcePath ?? written;
    if (reference?.folder && reference.digest !== undefined) {
      const members = Object.entries(JSON.parse(clout.properties.tosca.files[reference.digest]?.text ?? '{}'));
      for (const [path, digest] of members.filter(([member]) => !member.endsWith('/') && !member.split('/').includes('..'))) {
        this.add(`${written}/${path}`, { digest, sourcePath: `${source}/${path}` }, baseName(path), `${place}/${path}`, location);
      }
      return;
    }
    const url = isURL(source) && reference?.digest === undefined ? source : undefined;
    if (url !== undefined && (reference?.credential !== undefined || /^[^/]*\/\/[^/]*@/.test(url))) {
      fail(this.component, 'unsupported', `the file ${quoted(baseName(written))} needs a credential to be fetched, and no secret reaches a build`, { location });
      return;
    }
    if (url === undefined && reference?.digest === undefined) {
      fail(this.component, 'unreadable', `the file ${quoted(written)} was not found when the template was compiled`, { location });
      return;
    }
    if (CONTROL_CHARACTER.test(place)) {
      fail(this.component, 'invalid-name', `the path ${quoted(place)} has a control character`, { location });
    }
    if (this.taken.has(place)) {
      if (this.taken.get(place) !== source) fail(this.component, 'duplicate-name', `two of its files would be at ${quoted(place)}`, { location });
      return;
    }
    this.taken.set(place, source);
    // COPY reads a source as a pattern, so only plain names will do.
    let plain = name.replace(NOT_PLAIN, '_').slice(-100);
    const holder = this.byPath.get(plain.toLowerCase());
    if (plain !== name || ONLY_DOTS.test(plain) || (holder !== undefined && holder.reference.sourcePath !== source)) plain = `${shortHash(source)}-${plain}`;
    const path = `${this.component.fileName}/${plain}`;
    const file = this.byPath.get(plain.toLowerCase()) ?? { path, reference: { digest: reference?.digest, sourcePath: source }, url, places: [] };
    this.byPath.set(plain.toLowerCase(), file);
    file.places.push(place);
  }

  /** @param {Operation} operation */
  addDependencies({ dependencies, files, location }) {
    for (const name of dependencies) {
      const source = files[name]?.sourcePath ?? name;
      if (source.startsWith('/')) continue;
      const place = inFolder(this.component, source);
      this.add(name, files[name], baseName(place), place, location);
      this.dependencies.push([place, files[name], location]);
    }
  }

  addArtifacts() {
    const { component } = this;
    const asked = placesAskedFor(component);
    const entries = fileArtifacts(component);
    if (entries.length === 0) return;
    const artifacts = new Map(entries);
    const usual = entries.map(([name, { targetPath }]) => [name, targetPath]);
    for (const [name, place] of [...usual, ...asked]) {
      const artifact = artifacts.get(name ?? '');
      const source = artifact?.sourcePath ?? artifact?.filename ?? '/';
      if (place === undefined || source.startsWith('/')) continue;
      this.add(source, artifact, baseName(inFolder(component, source)), place, artifact?.location);
    }
  }

  /** @returns {ImageFile[]} A dependency also lies beside the scripts, unless another has the same name. */
  finish() {
    for (const [place, reference, location] of this.dependencies) {
      const name = baseName(place);
      const beside = inFolder(this.component, name);
      const isAmbiguous = this.dependencies.some(([other]) => other !== place && baseName(other) === name);
      const isFolder = [...this.taken.keys()].some((other) => other.startsWith(`${beside}/`));
      if (isAmbiguous || isFolder || this.taken.has(beside) || !this.taken.has(place)) continue;
      this.add(name, reference, name, beside, location);
    }
    return [...this.byPath.values()];
  }
}

/**
 * @param {Component} component
 * @returns {string[][]} Each artifact and location that get_artifact names in its inputs.
 */
function placesAskedFor(component) {
  const lifecycle = lifecycleOf(component.node);
  if (lifecycle === undefined) return [];
  const places = [];
  for (const { $functionCall: call } of find(lifecycle, '$functionCall')) {
    if (call.name !== 'tosca.function.get_artifact') continue;
    const [owner, name, place] = call.arguments.map((/** @type {Value} */ each) => read(component, each, 'get_artifact'));
    const isMoved = typeof place === 'string' && place !== 'LOCAL_FILE';
    if (owner === 'SELF' || owner === component.name) {
      if (isMoved) places.push([name, place.startsWith('/') ? place : inFolder(component, place)]);
    } else if (isMoved || !isHostOf(component, owner)) {
      warn(component, 'ignored', `the artifact ${quoted(name)} of ${quoted(owner)} will not be where get_artifact says`, {
        hint: 'a node can ask for its own artifacts, and for those of its hosts if it gives no location',
      });
    }
  }
  return places;
}

/**
 * @param {Component} component
 * @param {string} name
 * @returns {boolean}
 */
function isHostOf(component, name) {
  for (let host = component.host; host !== undefined; host = host.host) if (name === 'HOST' || name === host.name) return true;
  return false;
}

module.exports = { ROOT, FileSet, folderOf, assignArtifactPlaces, fileArtifacts, traitsOf };
