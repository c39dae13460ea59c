// Nodes that name a container image, which passes through.
'use strict';

const { memoized } = require('../../base/tables');
const { derivesFrom } = require('./kinds');
const { fail, quoted } = require('./problems');
const { read, readAny } = require('./values');

/** @import { Component, Login } from './model' */

const REFERENCE = /^(([A-Za-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?\/)?[a-z0-9][a-z0-9._/-]*(:\w[\w.-]{0,127})?(@sha256:[0-9a-f]{64})?$/;
const DOCKER_HUB = /^(registry\.hub|hub|index|registry-1)\.docker\.(com|io)(\/(v1|v2|r|_))?\//;

const isImageReference = memoized((/** @type {string} */ text) => REFERENCE.test(text));

/**
 * @param {Artifact} artifact
 * @param {boolean} isContainer Whether its node is one.
 * @returns {boolean}
 */
function isImage(artifact, isContainer) {
  return derivesFrom(artifact, 'artifacts', 'Docker') || (isContainer && derivesFrom(artifact, 'artifacts', 'Deployment.Image'));
}

/**
 * @param {Component} component
 * @returns {(FileReference & Partial<Artifact>) | undefined} What create names, or a container's only image.
 */
function imageArtifact(component) {
  const { node, kind, operations } = component;
  const create = operations.get('create');
  const isContainer = kind === 'docker' || kind === 'container';
  if (create?.implementation === undefined) {
    if (!isContainer) return undefined;
    const images = Object.values(node.artifacts).filter((artifact) => isImage(artifact, isContainer));
    if (images.length > 1) fail(component, 'unknown-artifact', `it has ${images.length} container images`, { hint: 'make one the implementation of create' });
    return images[0];
  }
  const file = create.files[create.implementation];
  if (file?.artifact === undefined) return file?.type?.endsWith('Docker') ? { ...file, filename: create.implementation } : undefined;
  const artifact = node.artifacts[file.artifact];
  return artifact !== undefined && isImage(artifact, isContainer) ? artifact : undefined;
}

/**
 * @param {Component} component
 * @returns {boolean}
 */
function isPrebuilt(component) {
  return component.kind === 'docker' || imageArtifact(component) !== undefined;
}

/**
 * @param {Component} component
 * @returns {{image: string, login?: Login}}
 */
function prebuiltImage(component) {
  const artifact = imageArtifact(component);
  if (artifact === undefined) {
    fail(component, 'unknown-artifact', 'it names no container image', {
      hint: 'give it an artifact of type tosca.artifacts.Deployment.Image.Container.Docker, and make that the implementation of create',
    });
    return { image: '' };
  }
  const computed = read(component, artifact.file, 'the name of its image');
  if (artifact.file !== undefined && computed === undefined) return { image: '' };
  const written = `${(artifact.repository === undefined ? artifact.filename : artifact.sourcePath) ?? ''}${computed ?? ''}`;
  let image = written.replace(/^(https?|docker|oci):\/\//, '').replace(DOCKER_HUB, 'docker.io/');
  if (artifact.version !== undefined && !/[:@][^/]*$/.test(image)) image += `:${artifact.version}`;
  if (!isImageReference(image)) {
    fail(component, 'invalid-value', `${quoted(computed ?? artifact.filename)} does not name a container image`, { location: artifact.location });
  }
  const credential = readAny(component, artifact.credential, 'the credential of its image\'s repository');
  if (credential === undefined) return { image };
  return { image, login: { registry: image.split('/')[0], user: credential.user ?? '', password: credential.token ?? '' } };
}

module.exports = { isImageReference, isPrebuilt, prebuiltImage };
