// Shows a deployment: the states of its instances, and how the steps of its run went.
'use strict';

const { linkTo } = require('./address');
const { html } = require('./elements');
const { nodeNamed, tally } = require('./graph');
const { badge, describeSections, listed, remark, tabled } = require('./panel');

/** @type {Record<string, string>} Any other state is one on the way. */
const TONES = {
  error: 'bad', failed: 'bad', interrupted: 'bad',
  started: 'good', succeeded: 'good',
  initial: 'idle', deleted: 'idle', pending: 'idle', skipped: 'idle', filtered: 'idle',
};
const GRAVEST_TONES = ['bad', 'busy', 'idle', 'good'];

/**
 * @param {string} state That of an instance, a step or a run.
 * @returns {Page.Mark}
 */
function markOfState(state) {
  return { tone: Object.hasOwn(TONES, state) ? TONES[state] : 'busy', label: state };
}

/**
 * @param {Page.Mark[]} marks
 * @returns {Page.Mark | undefined}
 */
function gravestOf(marks) {
  return GRAVEST_TONES.map((tone) => marks.find((mark) => mark.tone === tone)).find(Boolean);
}

/**
 * @param {number} seconds
 * @returns {string}
 */
function durationOf(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 60 ? `${seconds.toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/**
 * @param {Page.Graph} graph
 * @param {Page.Status} status
 */
function markInstances(graph, { workflow, title, status, sections, instances, isPast, hosts }) {
  // An instance that is allocated has its state in its installations.
  const installed = new Set(instances.flatMap(({ node, instance, installation }) => (installation === undefined ? [] : [`${instance} ${node}`])));
  const present = instances.filter(({ node, instance, installation }) => installation !== undefined || !installed.has(`${instance} ${node}`));
  const instancesOf = Map.groupBy(present, ({ node }) => nodeNamed(graph, node));
  instancesOf.forEach((own, node) => {
    const states = own.map(({ state }) => state);
    node.mark = { tone: gravestOf(states.map(markOfState))?.tone ?? 'idle', label: own.length === 1 ? states[0] : tally(states) };
    node.reported = own.flatMap(({ state, rows }) => [['state', state], ...rows]);
    // What a run has set takes the place of what the template says.
    const known = new Set(node.reported.map(([name]) => name));
    node.sections = node.sections.map(([title, rows]) => [title, title === 'Attributes' ? rows.filter(([name]) => !known.has(name)) : rows]);
    node.reports.push(() => listed('What is there now', own, ({ name, state, rows }) => [html('p', [badge(markOfState(state)), name]), ...describeSections([['', rows]])]));
  });
  for (const entity of [...graph.nodes.values(), ...graph.links.values()]) {
    entity.sections = entity.sections.map(([title, rows]) => [title === 'Attributes' ? 'Attributes before any run' : title, rows]);
  }
  const troubled = Array.from(instancesOf.keys()).filter(({ mark }) => mark?.tone === 'bad' || mark?.tone === 'busy');
  graph.summary = `${title}: ${status}. ${isPast ? 'Later runs have followed, so the states are not shown.' : `Instances: ${tally(present.map(({ state }) => state)) || 'none'}.`}`;
  graph.reports.push(() => [
    ...describeSections(sections),
    html('p', [linkTo('Show its steps and logs', { view: workflow })]),
    ...listed('Failed or unfinished', troubled, (node) => [badge(node.mark), linkTo(node.name, { select: node.key })]),
    ...describeSections([['Hosts', hosts]]),
  ]);
  graph.legend.push(['marked good', 'started'], ['marked busy', 'on the way'], ['marked bad', 'failed'], ['marked idle', 'not there']);
}

/**
 * @param {Page.PlanRow} row
 * @returns {Page.Mark | undefined} How it went, if its plan has run.
 */
function markOfRun({ steps, work }) {
  const marks = steps.flatMap(({ run }) => (run === undefined ? [] : [markOfState(run.status)]));
  const gravest = gravestOf(marks);
  // The states after an operation wait for it, and say nothing of their own.
  const mark = gravest?.tone === 'idle' && work?.run !== undefined ? markOfState(work.run.status) : gravest;
  return mark && work?.run?.seconds !== undefined ? { ...mark, label: `${mark.label}, ${durationOf(work.run.seconds)}` } : mark;
}

/**
 * @param {Page.StepRun} run
 * @returns {Page.Child[]}
 */
function describeRun({ cause, started, seconds, attempts, log }) {
  const facts = [['started', started], ['took', seconds === undefined ? undefined : durationOf(seconds)], ['attempts', attempts?.toString()]];
  return [
    cause && html('div', [html('p', [cause])], { class: 'problem bad' }),
    ...tabled('Run', facts.filter(([, value]) => value !== undefined), ([name = '', value]) => [name, value]),
    ...(log ? [html('h3', ['Log']), html('pre', [log.replaceAll('\r\n', '\n')])] : []),
  ];
}

/**
 * @param {Page.Task[]} tasks
 * @param {(task: Page.Task) => HTMLElement} linkOf
 * @returns {Page.Child[]} Those that failed, and those that were executed, with a bar for the time that each took.
 */
function describeTimes(tasks, linkOf) {
  /** @type {(task: Page.Task) => number} */
  const secondsOf = ({ row }) => row.work?.run?.seconds ?? 0;
  /** @type {(task: Page.Task) => number} */
  const startOf = ({ row }) => Date.parse(row.work?.run?.started ?? '');
  const executed = tasks.filter((task) => !Number.isNaN(startOf(task))).sort((a, b) => startOf(a) - startOf(b));
  const longest = executed.reduce((most, task) => Math.max(most, secondsOf(task)), 0.001);
  const failed = tasks.filter(({ mark }) => mark?.tone === 'bad');
  return [
    ...listed('Failed', failed, (task) => [linkOf(task), remark(task.row.steps.find(({ run }) => run?.cause)?.run?.cause)]),
    ...listed('Times', executed, (task) => {
      const bar = html('span', [], { class: `bar ${task.mark?.tone}`, style: `width: ${(100 * secondsOf(task)) / longest}%` });
      return [linkOf(task), remark(`${task.row.work?.run?.started}: ${task.mark?.label}`), bar];
    }),
  ];
}

module.exports = { TONES, GRAVEST_TONES, markOfState, gravestOf, durationOf, markInstances, markOfRun, describeRun, describeTimes };
