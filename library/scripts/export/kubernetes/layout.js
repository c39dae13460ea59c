// Writes the folder, and tells the command what only it can do.
'use strict';

const { clout, failed, manifest, output, writeFile } = require('partitura');
const { ENTRYPOINT } = require('./dockerfile');
const { Readme } = require('./readme');
const { deployScript } = require('./shell/deploy');
const { pushScript } = require('./shell/push');
const { undeployScript } = require('./shell/undeploy');

/** @import { Container, Image, Options, Recipe, Resource, Topology, Workload } from './model' */

const RESOURCES = 'output/kubernetes-resources';
const EXECUTABLE = { executable: true };
const PLAIN = { executable: false };

class Folder {
  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    this.readme = new Readme(options);
    /** @type {string[]} The pods' resources, as YAML. */
    this.documents = [];
    /** @type {Image[]} */
    this.images = [];
    /** @type {(FileReference & {path: string})[]} The files that were too large to travel in the Clout. */
    this.copies = [];
  }

  /**
   * @param {Workload} workload
   * @param {Resource[]} resources
   */
  addPod(workload, resources) {
    const { containers, architecture } = workload;
    for (const container of containers) {
      if (container.recipe === undefined) continue;
      const stack = container.stack.top.fileName;
      const context = `output/docker/${stack}`;
      this.writeContext(context, container, container.recipe);
      this.images.push({ stack, name: container.image, context, platform: architecture && `linux/${architecture}` });
    }
    // After an error the resources may hold anything.
    if (failed()) return;
    for (const resource of resources) this.documents.push(manifest(resource));
    this.readme.addPod(workload, resources);
  }

  /**
   * @param {string} context
   * @param {Container} container
   * @param {Recipe} recipe
   */
  writeContext(context, { dockerfile = '', entrypoint }, recipe) {
    writeFile(`${context}/Dockerfile`, dockerfile);
    if (entrypoint !== undefined) writeFile(`${context}/${ENTRYPOINT}`, entrypoint, EXECUTABLE);
    for (const { files } of recipe.layers) {
      for (const { path, reference, url } of files) {
        if (url !== undefined) continue;
        const content = clout.properties.tosca.files[reference.digest ?? ''];
        if (content === undefined) this.copies.push({ path: `${context}/${path}`, ...reference });
        else if (content.base64 !== undefined) writeFile(`${context}/${path}`, { base64: content.base64 }, EXECUTABLE);
        else writeFile(`${context}/${path}`, content.text ?? '', content.text?.startsWith('#!') || path.endsWith('.sh') ? EXECUTABLE : PLAIN);
      }
    }
  }

  /**
   * @param {Topology} topology
   * @param {Resource[]} shared The resources that come before those of the pods.
   */
  finish(topology, shared) {
    const { options, images, copies } = this;
    writeFile(`${RESOURCES}/complete.yml`, shared.map(manifest).concat(this.documents).join('---\n'));
    writeFile(`${RESOURCES}/kustomization.yaml`, manifest({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources: ['complete.yml'] }));
    const pushes = options.export && images.length > 0;
    writeFile('output/scripts/deploy.sh', deployScript(options, pushes), EXECUTABLE);
    writeFile('output/scripts/undeploy.sh', undeployScript(options), EXECUTABLE);
    if (pushes) writeFile('output/scripts/push-images.sh', pushScript(images), EXECUTABLE);
    writeFile('readme.html', this.readme.finish(topology, shared, images));
    output({ images, copies });
  }
}

module.exports = { Folder };
