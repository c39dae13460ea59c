// Shows a large plan as a table of hosts and stages, whose cells lead to their steps.
'use strict';

const { counted } = require('../../../base/text');
const { linkTo } = require('./address');
const { html, inBatches } = require('./elements');
const { remark } = require('./panel');
const { classesOf, shortened } = require('./shapes');
const { gravestOf } = require('./status');

const MOST_COLUMNS = 8;

/**
 * @param {Page.Task[]} tasks
 * @returns {Page.Mark | undefined}
 */
function markOfTasks(tasks) {
  return gravestOf(tasks.flatMap(({ mark }) => mark ?? []));
}

/**
 * @param {Page.Task[]} tasks Those of one host in some stages.
 * @param {Page.Place} place
 * @param {Set<Page.Task>} chain
 * @returns {HTMLElement}
 */
function overviewCell(tasks, place, chain) {
  const names = Array.from(new Set(tasks.map(({ title }) => title)));
  const mark = markOfTasks(tasks);
  const text = names.length > 2 ? counted(tasks.length, 'step') : shortened(names.join(', '));
  const link = linkTo(mark?.tone === 'bad' ? `! ${text}` : text, place);
  const { kind } = tasks.find(({ row }) => row.work !== undefined) ?? tasks[0];
  link.className = `item ${classesOf(kind, mark)}${tasks.some((task) => chain.has(task)) ? ' chain' : ''}`;
  return link;
}

/**
 * @param {import('./plan-drawing').Timetable} schedule
 * @param {boolean} canDrawAll
 * @returns {Page.Drawing}
 */
function drawOverview({ name, tasks, stages, longest }, canDrawAll) {
  const span = Math.ceil(stages / MOST_COLUMNS);
  const ranges = Array.from({ length: Math.ceil(stages / span) }, (_, at) => [at * span + 1, Math.min(stages, (at + 1) * span)]);
  /** @param {Page.Task[]} some */
  const byColumn = (some) => Map.groupBy(some, ({ row }) => Math.floor((row.stage - 1) / span));
  const chain = new Set(longest);
  const totals = byColumn(tasks);
  const titles = ranges.map(([first, last], at) => html('th', [first === last ? `Stage ${first}` : `Stages ${first}–${last}`, remark(counted(totals.get(at)?.length ?? 0, 'step'))], { scope: 'col' }));
  const hosts = Array.from(Map.groupBy(tasks, ({ host }) => host), ([host, own]) => ({ host, own, hasFailed: markOfTasks(own)?.tone === 'bad' }));
  const body = html('tbody', []);
  const more = inBatches(body, hosts.sort((a, b) => Number(b.hasFailed) - Number(a.hasFailed)), ({ host, own }) => {
    const columns = byColumn(own);
    const cells = ranges.map((range, at) => {
      const some = columns.get(at);
      return html('td', [some && overviewCell(some, some.length === 1 ? { view: name, select: some[0].key } : { view: name, host, stages: range.join('-') }, chain)]);
    });
    return html('tr', [html('th', [linkTo(host, { view: name, host })], { scope: 'row' }), ...cells]);
  }, 200);
  const head = html('thead', [html('tr', [html('th', ['Host', remark(counted(hosts.length, 'host'))], { scope: 'col' }), ...titles])]);
  const element = html('div', [html('table', [head, body]), more]);
  const notice = [`${tasks.length} steps, by host and stage. Choose a host or a cell to see its steps.`, canDrawAll && linkTo('Draw all', { view: name, stages: `1-${stages}` })];
  /** @type {[string, string][]} */
  const legend = markOfTasks(tasks) === undefined
    ? [['work', 'has operations'], ['delegate', 'done by the orchestrator'], ['states', 'only changes of state']]
    : [['marked good', 'succeeded'], ['marked busy', 'running'], ['marked bad', 'failed'], ['marked idle', 'not run']];
  return { width: 0, height: 0, element, shapes: [], arrows: [], legend: [...legend, ['chain', 'longest chain']], notice, leastScale: 1 };
}

module.exports = { MOST_COLUMNS, markOfTasks, overviewCell, drawOverview };
