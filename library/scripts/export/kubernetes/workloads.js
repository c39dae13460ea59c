// A pod's Deployment or StatefulSet, with its Secrets and its autoscaler.
'use strict';

const { keyedDigest } = require('partitura');
const { groupBy } = require('../../base/lists');
const { waitingImage } = require('./bases');
const { labelsOf, resource, selectorOf } = require('./metadata');
const { labels } = require('./names');
const { fail, quoted } = require('./problems');
const { resourcesOf } = require('./sizing');
const { base64 } = require('./text');

/** @import { Component, Container, Input, Mount, NamedPort, Options, Pod, Resource, Stack, Volume, Workload } from './model' */

const TARGET_LOAD = 80;
const NO_ESCALATION = { allowPrivilegeEscalation: false };
const DEFAULT_SECCOMP = { seccompProfile: { type: 'RuntimeDefault' } };
// A second pod could not attach a volume while the first has it.
const RECREATE = { type: 'Recreate' };
// These are the defaults. Unless they are applied, the server keeps them, and then refuses a change to Recreate.
const ROLL = { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } };
// Kubernetes reads $(NAME) as a reference, and $$ as one $.
const EXPANDED = /\$(?=[$(])/g;

/** @type {Map<string, Volume>} By what the names of a StatefulSet's claims begin with. */
const claimStems = new Map();

/**
 * @param {Workload} workload
 * @param {{pod: Pod, port: number}[]} awaited
 * @param {Options} options
 * @returns {Resource[]}
 */
function workloadResources(workload, awaited, options) {
  const { pod, kind, name, scale, mounts } = workload;
  const isStateful = kind === 'StatefulSet';
  const volumes = mounts.length === 0 ? undefined : [...new Set(mounts.map((mount) => mount.volume))];
  const secret = secretOf(workload, options);
  const login = loginSecretOf(workload, options);
  /** @type {Named<string>} */
  const annotations = {};
  // A change to these restarts the pods.
  for (const { stack, revision } of workload.containers) {
    annotations[`partitura/node.${stack.container}`] = stack.top.name;
    if (revision !== undefined) annotations[`partitura/image.${stack.container}`] = revision;
  }
  // The names keep equal secrets of other pods from showing.
  if (secret !== undefined) annotations['partitura/secrets'] = keyedDigest(JSON.stringify([options.name, options.namespace, secret.data]));
  const pullSecrets = [];
  if (options.pullSecret) pullSecrets.push({ name: options.pullSecret });
  if (login !== undefined) pullSecrets.push({ name: login.metadata.name });
  const spec = {
    // An autoscaler owns the number, and applying one would reset it.
    replicas: scale.automatic ? undefined : scale.replicas,
    serviceName: isStateful ? pod.service : undefined,
    strategy: isStateful ? undefined : volumes === undefined ? ROLL : RECREATE,
    selector: { matchLabels: selectorOf(pod) },
    template: {
      metadata: { labels: labelsOf(pod.name, options), annotations },
      spec: {
        // The variables that Kubernetes would add for each Service could pass for inputs.
        enableServiceLinks: false,
        automountServiceAccountToken: false,
        securityContext: DEFAULT_SECCOMP,
        nodeSelector: workload.architecture && { 'kubernetes.io/arch': workload.architecture },
        imagePullSecrets: pullSecrets,
        initContainers: waitersOf(pod, awaited),
        containers: containerSpecs(workload),
        volumes: isStateful ? undefined : volumes?.map((volume) => ({ name: volume.name, persistentVolumeClaim: { claimName: claimName(volume) } })),
      },
    },
    volumeClaimTemplates: isStateful ? volumes?.map((volume) => claimTemplate(volume, pod, options)) : undefined,
  };
  const resources = [secret, login, resource('apps/v1', kind, name, pod, options, { spec }), scale.automatic ? autoscalerOf(workload, options) : undefined];
  return resources.filter(isPresent);
}

/**
 * @param {Resource | undefined} candidate
 * @returns {candidate is Resource}
 */
function isPresent(candidate) {
  return candidate !== undefined;
}

/**
 * @param {Workload} workload
 * @returns {Named<any>[]}
 */
function containerSpecs({ pod, containers, mounts }) {
  const sizes = resourcesOf(pod);
  const mountsBySource = mounts.length === 0 ? undefined : groupBy(mounts, (mount) => mount.source);
  return containers.map((container, at) => containerSpec(container, sizes?.[at], mountsBySource));
}

/**
 * @param {Container} container
 * @param {Named<any> | undefined} resources
 * @param {Map<Component, Mount[]> | undefined} mounts
 * @returns {Named<any>}
 */
function containerSpec({ stack, image, pullPolicy, variables }, resources, mounts) {
  const env = [];
  for (const variable of variables) env.push(variableSpec(stack, variable));
  return {
    name: stack.container,
    image,
    imagePullPolicy: pullPolicy,
    ports: stack.ports.map(portSpec),
    env,
    resources,
    securityContext: NO_ESCALATION,
    ...probesOf(stack),
    volumeMounts: mounts && stack.components.flatMap((source) => mounts.get(source) ?? []).map(({ volume, path }) => ({ name: volume.name, mountPath: path })),
  };
}

/**
 * @param {NamedPort} port
 * @returns {Named<any>}
 */
function portSpec({ name, number, protocol }) {
  return { name, containerPort: number, protocol };
}

/**
 * @param {Stack} stack
 * @param {Input} variable
 * @returns {Named<any>}
 */
function variableSpec(stack, variable) {
  const { name, text, secret } = variable;
  if (secret) return { name, valueFrom: { secretKeyRef: { name: `${stack.pod.name}-secret`, key: secretKey(stack, variable) } } };
  return { name, value: text.replace(EXPANDED, '$$$$') };
}

/**
 * @param {Stack} stack
 * @returns {Named<any> | undefined}
 */
function probesOf(stack) {
  const check = checkOf(stack);
  if (check === undefined) return undefined;
  // A page also fails when its database does, which no restart would fix.
  const tcpSocket = { port: (check.httpGet ?? check.tcpSocket).port };
  return {
    readinessProbe: { ...check, periodSeconds: 5 },
    livenessProbe: { tcpSocket, periodSeconds: 10, failureThreshold: 6 },
    // Ten minutes, for a database that fills its folder, or scripts that run first.
    startupProbe: { tcpSocket, periodSeconds: 5, failureThreshold: 120 },
  };
}

/**
 * @param {Stack} stack
 * @returns {Named<any> | undefined} What the readiness probe does.
 */
function checkOf({ ports }) {
  let first;
  for (const { protocol, owner, number, scheme, urlPath, isAssumed } of ports) {
    // Nothing in a container serves the Compute's own endpoint, which is mostly SSH.
    if (protocol !== 'TCP' || owner.kind === 'compute' || isAssumed) continue;
    if (scheme !== undefined && urlPath !== undefined) {
      return { httpGet: { path: String(urlPath).replace(/^\/?/, '/'), port: number, scheme: scheme.toUpperCase() } };
    }
    first ??= number;
  }
  return first === undefined ? undefined : { tcpSocket: { port: first } };
}

/**
 * @param {Pod} pod
 * @param {{pod: Pod, port: number}[]} awaited
 * @returns {Named<any>[] | undefined}
 */
function waitersOf(pod, awaited) {
  if (awaited.length === 0) return undefined;
  const own = pod.stacks.map(({ container }) => container);
  const names = labels([...own, ...awaited.map((each) => `wait for ${each.pod.name}`)]).slice(own.length);
  return awaited.map(({ pod: { service }, port }, at) => ({
    name: names[at],
    image: waitingImage(),
    command: ['sh', '-c', `until nc -z -w 2 ${service} ${port}; do sleep 2; done`],
    resources: { requests: { cpu: '10m', memory: '32Mi' }, limits: { memory: '32Mi' } },
    securityContext: NO_ESCALATION,
  }));
}

/**
 * @param {Stack} stack
 * @param {Input} variable
 * @returns {string}
 */
function secretKey(stack, variable) {
  return `${stack.container}.${variable.name}`;
}

/**
 * @param {Workload} workload
 * @param {Options} options
 * @returns {Resource | undefined}
 */
function secretOf({ pod, containers }, options) {
  /** @type {Named<string> | undefined} */
  let data;
  for (const { stack, variables } of containers) {
    for (const variable of variables) {
      if (!variable.secret) continue;
      data ??= {};
      data[secretKey(stack, variable)] = base64(variable.text);
    }
  }
  return data && resource('v1', 'Secret', `${pod.name}-secret`, pod, options, { type: 'Opaque', data });
}

/**
 * @param {Workload} workload
 * @param {Options} options
 * @returns {Resource | undefined}
 */
function loginSecretOf({ pod, containers }, options) {
  const logins = [];
  for (const { login } of containers) if (login) logins.push([login.registry, { auth: base64(`${login.user}:${login.password}`) }]);
  if (logins.length === 0) return undefined;
  return resource('v1', 'Secret', `${pod.name}-registry`, pod, options, {
    type: 'kubernetes.io/dockerconfigjson',
    data: { '.dockerconfigjson': base64(JSON.stringify({ auths: Object.fromEntries(logins) })) },
  });
}

/**
 * @param {Workload} workload
 * @param {Options} options
 * @returns {Resource}
 */
function autoscalerOf({ pod, kind, name, scale }, options) {
  return resource('autoscaling/v2', 'HorizontalPodAutoscaler', `${pod.name}-autoscaler`, pod, options, {
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind, name },
      minReplicas: scale.least,
      maxReplicas: scale.most,
      metrics: [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: TARGET_LOAD } } }],
    },
  });
}

/**
 * @param {Volume} volume
 * @returns {string}
 */
function claimName(volume) {
  return `${volume.name}-claim`;
}

/**
 * @param {Volume} volume
 * @param {Options} options
 * @returns {Named<any>}
 */
function claimSpec({ size, users }, options) {
  return { accessModes: [users.size > 1 ? 'ReadWriteMany' : 'ReadWriteOnce'], storageClassName: options.storageClass, resources: { requests: { storage: size } } };
}

/**
 * @param {Volume} volume
 * @param {Pod} pod One that a StatefulSet runs.
 * @param {Options} options
 * @returns {Named<any>}
 */
function claimTemplate(volume, pod, options) {
  if (volume.users.size > 1) {
    fail(volume.storage, 'unsupported', `other pods share it, but each replica of ${quoted(pod.root.name)} gets a volume of its own`);
  }
  const stem = `${volume.name}-${pod.name}`;
  const other = claimStems.get(stem);
  if (other !== undefined) fail(volume.storage, 'duplicate-name', `it and ${quoted(other.storage.name)} would both use the claim ${stem}-0`, { hint: 'rename one of them' });
  claimStems.set(stem, volume);
  return { metadata: { name: volume.name }, spec: claimSpec(volume, options) };
}

/**
 * @param {Volume} volume
 * @param {Options} options
 * @returns {Resource}
 */
function claimOf(volume, options) {
  return resource('v1', 'PersistentVolumeClaim', claimName(volume), { name: volume.name, root: volume.storage }, options, { spec: claimSpec(volume, options) });
}

module.exports = { workloadResources, claimOf };
