// Shows the problems that kept something off the page, each on its node.
'use strict';

const { counted } = require('../../../base/text');
const { linkTo } = require('./address');
const { html } = require('./elements');
const { listed, remark } = require('./panel');

/**
 * @param {Page.Problem} problem
 * @param {Page.Node} [node] To link to.
 * @returns {HTMLElement}
 */
function describeProblem({ code, message, place, hint, notes }, node) {
  const lines = [message, ...notes.map((note) => `Note: ${note}`), ...(hint ? [`Hint: ${hint}`] : [])].map((line) => html('p', [line]));
  const link = node && html('p', [linkTo(`Show ${node.name}`, { select: node.key })]);
  return html('div', [...lines, remark(place === undefined ? code : `${code} at ${place}`), link], { class: 'problem bad' });
}

/**
 * @param {Page.Graph} graph
 * @param {Page.Problem} problem
 * @returns {Page.Node | undefined} The first that the message names, or else the one that is written at its place.
 */
function nodeAtFault({ nodes }, { message, place }) {
  const name = /\bnode "(.+?)"/.exec(message)?.[1] ?? '';
  const named = nodes.get(`node:${name}`) ?? nodes.get(`node:${name.replace(/\[\d+\]$/, '')}`);
  if (named !== undefined || place === undefined) return named;
  return Array.from(nodes.values()).find((node) => [node, ...node.outgoing].some((entity) => entity.place === place));
}

/**
 * @param {Page.Graph} graph
 * @param {Page.Omission[]} omissions
 */
function markProblems(graph, omissions) {
  /** @type {Map<Page.Node, Set<string>>} Two plans often fail for one cause. */
  const messagesOf = new Map();
  for (const { what, problems } of omissions) {
    const nodes = problems.map((problem) => nodeAtFault(graph, problem));
    graph.reports.push(() => listed(`The page lacks ${what}`, Array.from(problems.keys()), (at) => [describeProblem(problems[at], nodes[at])]));
    problems.forEach((problem, at) => {
      const node = nodes[at];
      if (node === undefined || messagesOf.get(node)?.has(problem.message)) return;
      const messages = (messagesOf.get(node) ?? new Set()).add(problem.message);
      messagesOf.set(node, messages);
      node.mark = { tone: 'bad', label: `! ${counted(messages.size, 'problem')}` };
      node.reports.push(() => [describeProblem(problem)]);
      node.reported.push([problem.code, problem.message]);
    });
  }
  graph.legend.push(['marked bad', 'has a problem']);
  graph.summary = `The page lacks ${omissions.map(({ what }) => what).join(', and ')}.`;
}

module.exports = { describeProblem, nodeAtFault, markProblems };
