// Chooses base images, from a table and never from the network. --with images=FILE overrides the table.
'use strict';

const { documents, locate, report } = require('partitura');
const { suggestion } = require('../../base/problems');
const { isImageReference } = require('./prebuilt');
const { fail, quoted } = require('./problems');
const { capabilityProperty, property } = require('./values');

/** @import { Base, Component, Stack } from './model' */

/** @type {Map<string, {name: string, tag: string, command?: string[]}>} By the kind of node that the image stands for. */
const STOCK = new Map([
  ['apache', { name: 'library/php', tag: '8-apache', command: ['docker-php-entrypoint', 'apache2-foreground'] }],
  ['mysql', { name: 'library/mysql', tag: '8.4', command: ['docker-entrypoint.sh', 'mysqld'] }],
  ['nodejs', { name: 'library/node', tag: '24' }],
  ['java', { name: 'library/eclipse-temurin', tag: '8' }],
]);

/** @type {Map<string, {name: string, tags: string, usual?: string}>} The tags are in rising order. `usual` is for a Compute with no version. */
const DISTRIBUTIONS = new Map([
  ['ubuntu', { name: 'library/ubuntu', tags: '14.04 16.04 18.04 20.04 22.04 24.04', usual: '24.04' }],
  ['debian', { name: 'library/debian', tags: '8 9 10 11 12 13', usual: '13' }],
  ['centos', { name: 'library/centos', tags: '6 7 8' }],
  ['fedora', { name: 'library/fedora', tags: '39 40 41 42', usual: '42' }],
  ['alpine', { name: 'library/alpine', tags: '', usual: '3' }],
  ['busybox', { name: 'library/busybox', tags: '', usual: '1' }],
  ['opensuse', { name: 'opensuse/leap', tags: '', usual: '15' }],
]);

const ARCHITECTURES = new Map([
  ['x86_64', 'amd64'], ['amd64', 'amd64'], ['x86_32', '386'], ['i386', '386'], ['arm64', 'arm64'], ['aarch64', 'arm64'],
]);

// Stands in after an error.
const NONE = { image: '' };

/** @type {Map<string, Base>} */
const overrides = new Map();

function readOverrides() {
  const table = documents.images;
  if (table === undefined || table === null) return;
  /** @type {(path: string[], message: string, more?: Partial<Problem>) => void} */
  const complain = (path, message, more) => report({ code: 'invalid-value', message, location: locate('images', path), ...more });
  if (typeof table !== 'object' || Array.isArray(table)) {
    complain([], 'the table of images must be a map, such as {ubuntu: registry.example/ubuntu:24.04}');
    return;
  }
  const known = [...STOCK.keys(), ...DISTRIBUTIONS.keys()];
  for (const key of Object.keys(table)) {
    const { image, command, ...rest } = typeof table[key] === 'object' ? (table[key] ?? {}) : { image: table[key] };
    const hint = known.includes(key) || key.includes(':') ? undefined : suggestion(key, known);
    if (hint !== undefined) complain([key], `${quoted(key)} is read as a distribution`, { severity: 'warning', hint });
    if (typeof image !== 'string' || !isImageReference(image) || Object.keys(rest).length > 0) {
      complain([key], `the entry ${quoted(key)} must be an image's name, or a map of "image" and "command"`);
    } else if (command !== undefined && !(Array.isArray(command) && command.length > 0 && command.every((word) => typeof word === 'string'))) {
      complain([key, 'command'], `the command of ${quoted(key)} must be a list of strings`);
    } else {
      overrides.set(key.toLowerCase(), { image, command: command && [...command], isUsers: true });
    }
  }
}

/**
 * @param {string} key
 * @param {any} version
 * @returns {Base | undefined}
 */
function override(key, version) {
  return overrides.get(`${key}:${spelling(version)}`) ?? overrides.get(key);
}

/**
 * @param {any} version
 * @returns {string} As written, since 22.04 is not 22.4.
 */
function spelling(version) {
  return String(version?.$originalString ?? version ?? '');
}

/**
 * Checks a Compute's operating system.
 * @param {Component} compute
 * @returns {string | undefined} The architecture that it asks for, as Kubernetes names it.
 */
function readArchitecture(compute) {
  const type = capabilityProperty(compute, 'os', 'type');
  const architecture = capabilityProperty(compute, 'os', 'architecture');
  if (!isLinux(compute)) fail(compute, 'unsupported', `its operating system is ${quoted(type)}, and containers are made for Linux only`);
  const known = ARCHITECTURES.get(String(architecture).toLowerCase());
  if (architecture !== undefined && known === undefined) {
    fail(compute, 'unsupported', `its architecture ${quoted(architecture)} is none of ${[...ARCHITECTURES.keys()].join(', ')}`);
  }
  return known;
}

/**
 * @param {Component} compute
 * @returns {boolean}
 */
function isLinux(compute) {
  return String(capabilityProperty(compute, 'os', 'type') ?? 'linux').toLowerCase() === 'linux';
}

/** @type {(component: Component, operation: string) => boolean} */
const implementsOperation = (component, operation) => component.operations.get(operation)?.implementation !== undefined;
/** @param {Component} component */
const isStock = (component) => STOCK.has(component.kind ?? '') && !implementsOperation(component, 'create');

/**
 * @param {Stack} stack
 * @returns {{base: Base, stock?: Component}} `stock` is the node that the image installs, if there is one.
 */
function chooseBase({ components }) {
  const compute = components[0];
  const isCustom = implementsOperation(compute, 'create') || implementsOperation(compute, 'configure');
  const stock = isCustom ? undefined : components.findLast(isStock);
  const entry = STOCK.get(stock?.kind ?? '');
  if (stock?.kind === undefined || entry === undefined) return { base: systemBase(compute) };

  const version = property(stock, 'component_version');
  const chosen = override(stock.kind, version) ?? overrides.get('*');
  if (chosen !== undefined) return { base: { ...chosen, command: chosen.command ?? entry.command }, stock };
  let tag = version === undefined || stock.kind === 'apache' ? entry.tag : spelling(version);
  // Java 1.8 is 8, and its images are tagged by that number alone.
  if (stock.kind === 'java') tag = tag.replace(/^1\./, '').split('.')[0];
  return { base: { image: hubImage(stock, entry.name, tag), command: entry.command }, stock };
}

/**
 * @param {Component} compute
 * @returns {Base}
 */
function systemBase(compute) {
  if (!isLinux(compute)) return NONE;
  const written = capabilityProperty(compute, 'os', 'distribution');
  const distribution = String(written ?? 'ubuntu').toLowerCase();
  const version = written === undefined ? undefined : capabilityProperty(compute, 'os', 'version');
  const chosen = override(distribution, version) ?? overrides.get('*');
  if (chosen !== undefined) return chosen;
  const entry = DISTRIBUTIONS.get(distribution);
  if (entry !== undefined) {
    const tag = version === undefined ? entry.usual : nearestTag(spelling(version), entry.tags.split(' '));
    if (tag !== undefined) return { image: hubImage(compute, entry.name, tag), lacksInstaller: distribution === 'busybox' };
    fail(compute, 'unsupported', `its distribution ${quoted(written)} has no current image`, {
      hint: `give its "os" a version (${entry.tags.replaceAll(' ', ', ')}), or name an image for it with --with images=FILE`,
    });
    return NONE;
  }
  fail(compute, 'unsupported', `no base image is known for its distribution ${quoted(written)}`, {
    hint: `use one of ${[...DISTRIBUTIONS.keys()].join(', ')}, or name an image for it with --with images=FILE`,
  });
  return NONE;
}

/**
 * @param {string} version
 * @param {string[]} tags
 * @returns {string} The first tag of that major version that is not older, and failing that the version itself.
 */
function nearestTag(version, tags) {
  const [major, minor = 0] = version.split('.').map((part) => Number.parseInt(part, 10));
  return tags.find((tag) => {
    // A tag with no minor version follows the newest.
    const [tagMajor, tagMinor = Infinity] = tag.split('.').map((part) => Number.parseInt(part, 10));
    return tagMajor === major && tagMinor >= minor;
  }) ?? version;
}

/**
 * @param {Component} component
 * @param {string} name
 * @param {string} tag
 * @returns {string} In full, as podman and buildah assume no registry.
 */
function hubImage(component, name, tag) {
  const image = `docker.io/${name}:${tag}`;
  if (!isImageReference(image)) fail(component, 'invalid-value', `its version ${quoted(tag)} cannot be an image's tag`);
  return image;
}

/** @returns {string} An image that has sh and nc. */
function waitingImage() {
  return (overrides.get('busybox') ?? overrides.get('*'))?.image ?? 'docker.io/library/busybox:1.37';
}

module.exports = { readOverrides, readArchitecture, chooseBase, waitingImage };
