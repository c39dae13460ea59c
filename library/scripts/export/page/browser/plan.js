// The view of a plan: what can be selected in it, and what the panel says of each. Nothing is worked out before it is asked for.
'use strict';

const { counted } = require('../../../base/text');
const { placeOf } = require('../../wording');
const { linkTo } = require('./address');
const { Chains } = require('./chains');
const { html } = require('./elements');
const { recordsOf } = require('./graph');
const { hostName, wordsOf } = require('./names');
const { describeSections, heading, listed, remark } = require('./panel');
const { drawPlan } = require('./plan-drawing');
const { Rows } = require('./rows');
const { describeRun, describeTimes, markOfRun, markOfState } = require('./status');

const NO_HOST = '(no host)';

/**
 * @param {Page.PlanRow} row
 * @param {Page.Graph} graph
 * @returns {string} Where its work runs, or else the machine that its node is on.
 */
function hostOfRow({ work, steps }, graph) {
  if (work?.host !== undefined) return work.provider === undefined ? work.host : hostName(work);
  let node = graph.nodes.get(`node:${steps[0].node}`);
  while (node?.host !== undefined && node.kind !== 'machine') node = node.host;
  return node?.name ?? NO_HOST;
}

/**
 * @param {Page.PlanRow} row
 * @param {Page.Graph} graph
 * @returns {Page.Task}
 */
function taskOf(row, graph) {
  const { subject, steps, work } = row;
  const main = work ?? steps.find(({ state }) => state === undefined) ?? steps[steps.length - 1];
  const kind = work?.delegate !== undefined ? 'delegate' : work !== undefined ? 'work' : main.state === undefined ? 'data' : 'states';
  const words = wordsOf(main) || (main.origin === undefined ? 'wait' : `step ${main.origin}`);
  const action = `${kind === 'states' ? 'becomes ' : ''}${words}${main.operation && main.host ? ` on ${hostName(main)}` : ''}`;
  const title = `${subject}${steps[0].old ? ' (old)' : ''}`;
  return { key: (work ?? steps[0]).id, row, title: title || action, action: title && action, kind, host: hostOfRow(row, graph), mark: markOfRun(row) };
}

/** A plan, as the rows that are shown. */
class Schedule {
  /**
   * @param {Page.PlanData} plan
   * @param {Page.Graph} graph
   * @param {Page.Status | undefined} status
   */
  constructor(plan, graph, status) {
    const rows = new Rows(plan, status === undefined ? [] : recordsOf(status.steps)).inOrder();
    this.name = plan.name;
    this.chains = new Chains(rows);
    this.tasks = rows.filter(({ isShown }) => isShown).map((row) => taskOf(row, graph));
    this.byRow = new Map(this.tasks.map((task) => [task.row, task]));
    this.byKey = new Map(this.tasks.map((task) => [task.key, task]));
    this.stages = this.tasks.at(-1)?.row.stage ?? 0;
    this.longest = this.tasksOf(this.chains.longest());
  }

  /**
   * @param {Iterable<Page.PlanRow>} rows
   * @returns {Page.Task[]}
   */
  tasksOf(rows) {
    return Array.from(rows).flatMap((row) => this.byRow.get(row) ?? []);
  }

  /**
   * @param {Page.Task} task
   * @returns {[Page.Task[], Page.Task[]]} Those that it waits for, and those that follow it.
   */
  neighboursOf({ row }) {
    return [this.tasksOf(this.chains.waitsFor(row).keys()), this.tasksOf(this.chains.followedBy(row))];
  }

  /**
   * @param {Page.Task} task
   * @returns {HTMLElement}
   */
  linkOf({ key, title, action }) {
    return linkTo(action === '' ? title : `${title}: ${action}`, { view: this.name, select: key });
  }
}

/**
 * @param {Page.PlanRow} row
 * @param {Page.Wait | undefined} wait For that row.
 * @returns {string} Empty if it is simply for the row's end.
 */
function termsOfWait({ steps }, wait) {
  if (wait?.kind !== 'plain') return wait?.kind === 'failure' ? 'if that fails' : 'by a message';
  const step = steps.slice(0, -1).find(({ position }) => position === wait.until);
  return step === undefined ? '' : `only as far as ${wordsOf(step)}`;
}

/**
 * @param {Page.Task} task
 * @param {Schedule} schedule
 * @param {Page.Graph} graph
 * @returns {Page.Child[]}
 */
function describeTask(task, schedule, graph) {
  const { row, title, action, mark } = task;
  const main = row.work ?? row.steps[0];
  const node = graph.nodes.get(`node:${main.node}`);
  const [earlier, later] = schedule.neighboursOf(task);
  const chain = schedule.tasksOf(schedule.chains.through(row));
  const waits = schedule.chains.waitsFor(row);
  return [
    ...heading({ name: title, type: action, place: placeOf(main), mark }),
    html('p', [`Stage ${row.stage} of ${schedule.stages}${schedule.longest.includes(task) ? ', on the longest chain' : ''}.`, main.old && ' It runs as the deployed Clout has it.']),
    node && html('p', [linkTo(`Show ${node.name} in the topology`, { select: node.key })]),
    ...row.steps.flatMap(({ run }) => (run === undefined ? [] : describeRun(run))),
    ...listed('Runs', row.notes, (note) => [note]),
    ...listed('Waits for', earlier.length > 0 ? earlier : [undefined], (other) => (other ? [schedule.linkOf(other), remark(termsOfWait(other.row, waits.get(other.row)))] : ['nothing'])),
    ...listed('Followed by', later.length > 0 ? later : [undefined], (other) => [other ? schedule.linkOf(other) : 'nothing']),
    ...describeSections([['Values', row.steps.flatMap(({ extras }) => extras?.rows ?? [])]]),
    ...(row.steps.length > 1 ? [html('h3', ['In order']), html('p', [row.steps.map(wordsOf).join(' › ')])] : []),
    ...listed('Longest chain through it', chain, (other) => [other === task ? html('strong', [`${title}: ${action}`]) : schedule.linkOf(other)], 'ol'),
  ];
}

/**
 * @param {Page.Task} task
 * @param {Schedule} schedule
 * @param {Page.Graph} graph
 * @returns {Page.Item}
 */
function taskItem(task, schedule, graph) {
  const { key, row, title, action, host, mark } = task;
  /** @type {(step: Page.PlanStep) => Page.Row[]} */
  const rowsOf = ({ extras, run, state = '' }) => [...(extras?.rows ?? []), ['', state], ...`${run?.cause ?? ''}\n${run?.log ?? ''}`.split('\n').map((line) => /** @type {Page.Row} */ (['', line]))];
  return {
    key,
    title,
    subtitle: action,
    rows: () => [['host', host], ['stage', String(row.stage)], ['', row.notes.join('; ')], ['', mark?.label ?? ''], ...row.steps.flatMap(rowsOf)],
    neighbours: () => schedule.neighboursOf(task).flat().map((other) => other.key),
    chain: () => schedule.tasksOf(schedule.chains.through(row)).map((other) => other.key),
    describe: () => describeTask(task, schedule, graph),
  };
}

/**
 * @param {Page.PlanData} plan
 * @param {Page.Graph} graph
 * @param {Page.Status | undefined} status That of the plan's run.
 * @returns {Page.View & {linksFor: (node: Page.Node) => Page.Child[]}}
 */
function planView(plan, graph, status) {
  /** @type {Schedule | undefined} */
  let known;
  /** @type {Map<string, Page.Item> | undefined} */
  let items;
  const scheduled = () => {
    known ??= new Schedule(plan, graph, status);
    return known;
  };
  return {
    name: plan.name,
    label: status === undefined ? plan.name : status.title,
    items() {
      items ??= new Map(scheduled().tasks.map((task) => [task.key, taskItem(task, scheduled(), graph)]));
      return items;
    },
    describe() {
      const schedule = scheduled();
      const { tasks, stages, longest } = schedule;
      const operations = tasks.filter(({ row }) => row.work?.operation !== undefined).length;
      const type = `${counted(tasks.length, 'step')} in ${counted(stages, 'stage')}${operations === 0 ? '' : `, with ${counted(operations, 'operation')}`}`;
      return [
        ...heading({ ...plan, type, mark: status && markOfState(status.status) }),
        stages > 0 && status === undefined && html('p', ['The steps of one stage can run side by side.']),
        ...describeSections(status?.sections ?? []),
        ...describeTimes(tasks, (task) => schedule.linkOf(task)),
        ...listed('Only if', plan.needs, (need) => [need]),
        ...listed('Longest chain', longest, (task) => [schedule.linkOf(task)], 'ol'),
      ];
    },
    draw: (place, present) => drawPlan(scheduled(), place, present),
    linksFor({ name }) {
      const own = scheduled().tasks.filter(({ row }) => row.steps[0].node === name);
      return listed(`Steps in ${plan.name}`, own, (task) => [scheduled().linkOf(task), remark(task.mark?.label)]);
    },
  };
}

module.exports = { NO_HOST, hostOfRow, taskOf, Schedule, termsOfWait, describeTask, taskItem, planView };
