// Names instances, hosts and steps as the commands do. A page has too many steps to be given their names.
'use strict';

/**
 * @param {string | undefined} name
 * @param {number | undefined} instance
 * @param {string} [installation]
 * @returns {string}
 */
function instanceName(name, instance, installation) {
  return `${name ?? ''}${instance === undefined ? '' : `[${instance}]`}${installation === undefined ? '' : `@${installation}`}`;
}

/**
 * @param {Subject} subject
 * @returns {string} Empty if there is no node.
 */
function subjectName({ node, instance, installation }) {
  return instanceName(node, instance, installation);
}

/**
 * @param {Subject} subject A relationship.
 * @returns {string}
 */
function linkName({ requirement, target, targetInstance, targetInstallation }) {
  return `${requirement} → ${instanceName(target, targetInstance, targetInstallation)}`;
}

/**
 * @param {Page.PlanStep} step
 * @returns {string}
 */
function hostName({ host, hostInstance, provider }) {
  return provider === undefined ? instanceName(host, hostInstance) : `${provider}/${host}`;
}

/**
 * @param {Page.PlanStep} step
 * @returns {string} What it does; empty if it only synchronizes.
 */
function wordsOf(step) {
  let words = step.extras?.action ?? step.state ?? '';
  if (step.operation !== undefined) words = `${step.operation}()`;
  else if (step.delegate !== undefined) words = `delegate ${step.delegate}${step.provider === undefined ? '' : ` ${step.host}`}`;
  else if (step.raise !== undefined) words = `raise ${step.raise}`;
  return step.requirement === undefined || words === '' ? words : `${words} of ${linkName(step)}`;
}

module.exports = { instanceName, subjectName, linkName, hostName, wordsOf };
