// readme.html: what was made, and how to deploy it. It loads nothing, and shows no input's value.
'use strict';

const { clout } = require('partitura');
const { memoized } = require('../../base/tables');
const { counted } = require('../../base/text');

/** @import { Component, Connection, Container, Image, Input, Options, Port, Resource, Topology, Workload } from './model' */

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --tint: #8881; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin-bottom: 0; } h2 { margin-top: 2rem; } h3 { margin-bottom: 0; }
p { margin: .5rem 0; } h1, h3, p, td { overflow-wrap: break-word; }
code { font: .875em ui-monospace, monospace; } td code { overflow-wrap: anywhere; }
pre { background: var(--tint); padding: .75rem; border-radius: 6px; overflow-x: auto; }
.table { overflow-x: auto; } table { border-collapse: collapse; width: 100%; min-width: 40rem; table-layout: fixed; }
th, td { text-align: left; vertical-align: top; padding: .4rem .75rem .4rem 0; border-bottom: 1px solid var(--line); }
`;

const NAME_IT = ' That name changes with the template, so give it a <code>template_name</code> if you deploy it from more than one folder.';
const MARKUP = /[&<>"']/g;
const CONTAINER_HEADS = row(['Container and nodes', 'Image', 'Ports', 'Environment'], 'th');

/** @param {string} character */
const entity = (character) => `&#${character.charCodeAt(0)};`;
const html = memoized((/** @type {string} */ text) => String(text).replace(MARKUP, entity));

/**
 * @param {string} text
 * @returns {string}
 */
function code(text) {
  return `<code>${html(text)}</code>`;
}

/**
 * @param {string[]} cells Markup.
 * @param {string} [tag]
 * @returns {string}
 */
function row(cells, tag = 'td') {
  let text = '';
  for (let at = 0; at < cells.length; at++) text += `<${tag}>${cells[at] || '–'}</${tag}>`;
  return `<tr>${text}</tr>\n`;
}

/**
 * @param {string} heads
 * @param {string[]} rows
 * @returns {string}
 */
function table(heads, rows) {
  return `<div class="table"><table>\n${heads}${rows.join('')}</table></div>`;
}

/**
 * @param {Image[]} images
 * @param {Options} options
 * @returns {string}
 */
function instructions(images, options) {
  const deploy = `<pre>${code('output/scripts/deploy.sh')}</pre>`;
  if (images.every(({ name }) => name.includes('@'))) {
    return `<p>The images are in their registry. This applies the resources to kubectl's current context, after asking:</p>\n${deploy}`;
  }
  if (options.export) {
    return `<p>The images are archives in ${code('output/docker')}. Log in to your registry. This pushes them, pins their digests in the
resources, and applies those to kubectl's current context, after asking:</p>\n<pre>${code('output/scripts/deploy.sh REGISTRY/USER/REPOSITORY')}</pre>`;
  }
  const where = options.repository === undefined
    ? `The resources name local images, which a cluster never pulls. Run ${code('clout kubernetes')} again with ${code('--push REGISTRY/USER/REPOSITORY')},
or build them with ${code('--build')} and load them onto the cluster's nodes.`
    : `Build each image in its folder under ${code('output/docker')}, and push it under the name below.`;
  return `<p>${where} Then this applies the resources to kubectl's current context, after asking:</p>\n${deploy}`;
}

/**
 * @param {Workload} workload
 * @returns {string}
 */
function podSection({ pod, kind, name, containers, scale, mounts }) {
  const replicas = scale.automatic ? `${scale.least} to ${scale.most} replicas` : counted(scale.replicas, 'replica');
  const notes = new Set();
  for (const { volume, path } of mounts) notes.add(`${html(volume.storage.name)} (${volume.size}) is mounted at ${code(path)}.`);
  for (const { recipe } of containers) {
    if (recipe === undefined) continue;
    for (const { component, operation } of recipe.postponed) {
      notes.add(`${code(operation)} of ${html(component.name)} runs each time the container starts, and not in the build.`);
    }
    for (const { component, operation } of recipe.joins) notes.add(`${code(operation)} runs each time ${html(component.name)} has started.`);
  }
  return `<h3>${html(pod.name)}</h3>
<p>${kind} ${code(name)}, ${replicas}. ${[...notes].join(' ')}</p>
${table(CONTAINER_HEADS, containers.map(containerRow))}`;
}

/** @param {Component} component */
const nodeText = ({ name }) => html(name);
/** @param {Port} port */
const portText = ({ number, protocol, isPublic }) => `${number}/${protocol}${isPublic ? ', public' : ''}`;
/** @param {Input} variable */
const variableText = ({ name, secret }) => code(name) + (secret ? ' (secret)' : '');

/**
 * @param {Container} container
 * @returns {string}
 */
function containerRow({ stack, image, recipe, variables }) {
  return row([
    `${code(stack.container)}<br>${stack.components.map(nodeText).reverse().join(' on ')}`,
    recipe === undefined
      ? `${code(image)}<br>prebuilt`
      : `${code(image)}<br><a href="output/docker/${stack.top.fileName}/Dockerfile">built</a> on ${code(recipe.base.image)}`,
    stack.ports.map(portText).join('<br>'),
    variables.map(variableText).join('<br>'),
  ]);
}

/**
 * @param {Connection} connection
 * @returns {string}
 */
function connectionRow({ source, name, target }) {
  return row([html(source.name), html(name), html(target.name), code(source.pod === target.pod ? '127.0.0.1' : target.pod?.service ?? '')]);
}

/**
 * @param {Resource} resource
 * @returns {string}
 */
function resourceRow({ kind, metadata, spec }) {
  return row([kind, code(metadata.name), kind === 'Service' ? spec.type : '']);
}

class Readme {
  /** @param {Options} options */
  constructor(options) {
    this.options = options;
    /** @type {string[]} */
    this.sections = [];
    /** @type {string[]} */
    this.resourceRows = [];
    this.hasSecrets = false;
  }

  /**
   * @param {Workload} workload
   * @param {Resource[]} resources
   */
  addPod(workload, resources) {
    this.sections.push(podSection(workload));
    for (const resource of resources) {
      this.resourceRows.push(resourceRow(resource));
      this.hasSecrets ||= resource.kind === 'Secret';
    }
  }

  /**
   * @param {Topology} topology
   * @param {Resource[]} shared The resources that come before those of the pods.
   * @param {Image[]} images
   * @returns {string}
   */
  finish({ connections }, shared, images) {
    const { options } = this;
    const file = 'output/kubernetes-resources/complete.yml';
    return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${html(options.name)} on Kubernetes</title>
<style>${STYLE}</style>
<h1>${html(options.name)} on Kubernetes</h1>
<p>${html(clout.properties.tosca.description ?? '')}</p>
<h2>Deploying</h2>
${instructions(images, options)}
<p>It leaves other applications' resources alone, refuses a change that would leave data behind, removes what is no longer
listed below, and waits for the pods to start. ${code('output/scripts/undeploy.sh')} removes the application, but keeps its claims
unless you add ${code('--delete-claims')}.</p>
<p>The resources belong to the application ${code(options.owner)}.${options.isUnnamed ? NAME_IT : ''}</p>
<h2>Pods</h2>
${this.sections.join('\n')}
${connections.length === 0 ? '' : `<h2>Connections</h2>\n${table(row(['From', 'Requirement', 'To', 'Address'], 'th'), connections.map(connectionRow))}`}
<h2>Resources</h2>
<p>All are in <a href="${file}">complete.yml</a>.${this.hasSecrets ? ' <strong>It holds Secrets, so keep it out of version control.</strong>' : ''}</p>
${table(row(['Kind', 'Name', 'Type'], 'th'), shared.map(resourceRow).concat(this.resourceRows))}
</html>
`;
  }
}

module.exports = { Readme };
