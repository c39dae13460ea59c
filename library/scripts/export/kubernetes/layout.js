// Writes the folder, and tells the command what only it can do.
'use strict';

const { clout, output, writeFile } = require('partitura');
const { ENTRYPOINT, dockerfileOf } = require('./dockerfile');
const { entrypointOf, needsEntrypoint } = require('./entrypoint');
const { readmeOf } = require('./readme');
const { deployScript, pushScript } = require('./scripts');
const { toYAML } = require('./yaml');

/** @import { Container, Options, Recipe, Resource, Topology, Workload } from './model' */

const RESOURCES = 'output/kubernetes-resources';
const EXECUTABLE = { executable: true };

/**
 * @param {Topology} topology
 * @param {Workload[]} workloads
 * @param {Resource[]} resources
 * @param {Options} options
 */
function writeAll(topology, workloads, resources, options) {
  const built = [];
  const images = [];
  const copies = [];
  for (const { containers, architecture } of workloads) {
    for (const container of containers) {
      if (container.recipe === undefined) continue;
      const stack = container.stack.top.fileName;
      const context = `output/docker/${stack}`;
      copies.push(...writeContext(context, container, container.recipe));
      built.push(container);
      images.push({ stack, name: container.image, context, platform: architecture && `linux/${architecture}` });
    }
  }
  writeFile(`${RESOURCES}/complete.yml`, toYAML(resources));
  writeFile(`${RESOURCES}/kustomization.yaml`, toYAML([{ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources: ['complete.yml'] }]));
  const pushes = options.export && built.length > 0;
  writeFile('output/scripts/deploy.sh', deployScript(options, pushes), EXECUTABLE);
  if (pushes) writeFile('output/scripts/push-images.sh', pushScript(built), EXECUTABLE);
  writeFile('readme.html', readmeOf(topology, workloads, resources, options));
  output({ images, copies });
}

/**
 * @param {string} context
 * @param {Container} container
 * @param {Recipe} recipe
 * @returns {(FileReference & {path: string})[]} The files that were too large to travel in the Clout.
 */
function writeContext(context, container, recipe) {
  writeFile(`${context}/Dockerfile`, dockerfileOf(container, recipe));
  if (needsEntrypoint(container, recipe)) writeFile(`${context}/${ENTRYPOINT}`, entrypointOf(container, recipe), EXECUTABLE);
  const copies = [];
  for (const { path, reference, url } of recipe.layers.flatMap(({ files }) => files)) {
    if (url !== undefined) continue;
    const content = clout.properties.tosca.files[reference.digest ?? ''];
    if (content === undefined) copies.push({ path: `${context}/${path}`, ...reference });
    else if (content.base64 !== undefined) writeFile(`${context}/${path}`, { base64: content.base64 }, EXECUTABLE);
    else writeFile(`${context}/${path}`, content.text ?? '', { executable: content.text?.startsWith('#!') || path.endsWith('.sh') });
  }
  return copies;
}

module.exports = { writeAll };
