// A pod's Deployment or StatefulSet, with its Secrets and its autoscaler.
'use strict';

const { waitingImage } = require('./bases');
const { isDatabase } = require('./kinds');
const { labelsOf, resource, selectorOf } = require('./metadata');
const { labels } = require('./names');
const { fail, quoted } = require('./problems');
const { requestsOf } = require('./sizing');
const { base64 } = require('./text');

/** @import { Container, Input, Options, Pod, Resource, Stack, Volume, Workload } from './model' */

const TARGET_LOAD = 80;

/**
 * @param {Workload} workload
 * @param {{pod: Pod, port: number}[]} awaited
 * @param {Options} options
 * @returns {Resource[]}
 */
function workloadResources(workload, awaited, options) {
  const { pod, kind, name, scale, mounts } = workload;
  const volumes = [...new Set(mounts.map((mount) => mount.volume))];
  const secrets = secretsOf(workload, options);
  const isStateful = kind === 'StatefulSet';
  for (const { storage } of volumes.filter(({ users }) => isStateful && users.size > 1)) {
    fail(storage, 'unsupported', `other pods share it, but each replica of ${quoted(pod.root.name)} gets a volume of its own`);
  }
  const pullSecrets = [options.pullSecret, secrets.find(({ type }) => type !== 'Opaque')?.metadata.name].filter(Boolean);
  const requests = requestsOf(pod);
  const spec = {
    // An autoscaler owns the number, and applying one would reset it.
    replicas: scale.automatic ? undefined : scale.replicas,
    serviceName: isStateful ? pod.service : undefined,
    // A second pod could not attach the volume while the first has it.
    strategy: !isStateful && volumes.length > 0 ? { type: 'Recreate' } : undefined,
    selector: { matchLabels: selectorOf(pod) },
    template: {
      metadata: {
        labels: labelsOf(pod.name, options),
        annotations: Object.fromEntries(pod.stacks.map(({ container, top }) => [`partitura/node.${container}`, top.name])),
      },
      spec: {
        // The variables that Kubernetes would add for each Service could pass for inputs.
        enableServiceLinks: false,
        nodeSelector: workload.architecture && { 'kubernetes.io/arch': workload.architecture },
        imagePullSecrets: pullSecrets.map((each) => ({ name: each })),
        initContainers: waitersOf(pod, awaited),
        containers: workload.containers.map((container, at) => containerSpec(container, workload, requests[at])),
        volumes: isStateful ? [] : volumes.map((volume) => ({ name: volume.name, persistentVolumeClaim: { claimName: claimName(volume) } })),
      },
    },
    volumeClaimTemplates: isStateful ? volumes.map((volume) => ({ metadata: { name: volume.name }, spec: claimSpec(volume, options) })) : [],
  };
  return [...secrets, resource('apps/v1', kind, name, pod, options, { spec }), ...(scale.automatic ? [autoscalerOf(workload, options)] : [])];
}

/**
 * @param {Container} container
 * @param {Workload} workload
 * @param {Named<string | undefined> | undefined} requests
 * @returns {Named<any>}
 */
function containerSpec({ stack, image, pullPolicy, variables }, { pod, mounts }, requests) {
  const check = checkOf(stack);
  const hasDatabase = stack.components.some(({ kind }) => isDatabase(kind));
  return {
    name: stack.container,
    image,
    imagePullPolicy: pullPolicy,
    ports: stack.ports.map(({ name, number, protocol }) => ({ name, containerPort: number, protocol })),
    env: variables.map((variable) => variable.secret
      ? { name: variable.name, valueFrom: { secretKeyRef: { name: `${pod.name}-secret`, key: secretKey(stack, variable) } } }
      // Kubernetes reads $(NAME) as a reference, and $$ as one $.
      : { name: variable.name, value: variable.text.replace(/\$(?=[$(])/g, '$$$$') }),
    resources: requests && { requests },
    readinessProbe: check && { ...check, periodSeconds: 5 },
    // Ten minutes, for a database that fills its folder first.
    startupProbe: check && hasDatabase ? { ...check, periodSeconds: 5, failureThreshold: 120 } : undefined,
    volumeMounts: mounts.filter(({ source }) => stack.components.includes(source)).map(({ volume, path }) => ({ name: volume.name, mountPath: path })),
  };
}

/**
 * @param {Stack} stack
 * @returns {Named<any> | undefined} What a probe does.
 */
function checkOf({ ports }) {
  // Nothing in a container serves the Compute's own endpoint, which is mostly SSH.
  const served = ports.filter(({ protocol, owner }) => protocol === 'TCP' && owner.kind !== 'compute');
  const web = served.find(({ scheme, urlPath }) => scheme !== undefined && urlPath !== undefined);
  if (web === undefined) return served.length === 0 ? undefined : { tcpSocket: { port: served[0].number } };
  return { httpGet: { path: String(web.urlPath).replace(/^\/?/, '/'), port: web.number, scheme: web.scheme?.toUpperCase() } };
}

/**
 * @param {Pod} pod
 * @param {{pod: Pod, port: number}[]} awaited
 * @returns {Named<any>[]}
 */
function waitersOf(pod, awaited) {
  if (awaited.length === 0) return [];
  const own = pod.stacks.map(({ container }) => container);
  const names = labels([...own, ...awaited.map((each) => `wait for ${each.pod.name}`)]).slice(own.length);
  return awaited.map(({ pod: { service }, port }, at) => ({
    name: names[at],
    image: waitingImage(),
    command: ['sh', '-c', `until nc -z -w 2 ${service} ${port}; do sleep 2; done`],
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
 * @returns {Resource[]}
 */
function secretsOf({ pod, containers }, options) {
  const secrets = [];
  const data = containers.flatMap(({ stack, variables }) =>
    variables.filter(({ secret }) => secret).map((variable) => [secretKey(stack, variable), base64(variable.text)]));
  if (data.length > 0) secrets.push(resource('v1', 'Secret', `${pod.name}-secret`, pod, options, { type: 'Opaque', data: Object.fromEntries(data) }));

  const logins = containers.flatMap(({ login }) => (login ? [[login.registry, { auth: base64(`${login.user}:${login.password}`) }]] : []));
  if (logins.length > 0) {
    secrets.push(resource('v1', 'Secret', `${pod.name}-registry`, pod, options, {
      type: 'kubernetes.io/dockerconfigjson',
      data: { '.dockerconfigjson': base64(JSON.stringify({ auths: Object.fromEntries(logins) })) },
    }));
  }
  return secrets;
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
 * @param {Workload[]} workloads
 * @param {Options} options
 * @returns {Resource[]} The claims of Deployments. A StatefulSet makes its own.
 */
function claimsOf(workloads, options) {
  const volumes = new Set(workloads.flatMap(({ kind, mounts }) => (kind === 'Deployment' ? mounts.map(({ volume }) => volume) : [])));
  return [...volumes].map((volume) =>
    resource('v1', 'PersistentVolumeClaim', claimName(volume), { name: volume.name, root: volume.storage }, options, { spec: claimSpec(volume, options) }));
}

module.exports = { workloadResources, claimsOf };
