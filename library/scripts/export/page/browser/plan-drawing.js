// Draws a plan from the top down, stage by stage. Of a large plan it draws one host's steps, or an overview.
'use strict';

const { linkTo } = require('./address');
const { placeDownward } = require('./boxes');
const { svg } = require('./elements');
const { drawOverview } = require('./overview');
const { classesOf, drawArrow, drawBox, legendFor, linesOf, measurer, sizeOf } = require('./shapes');

/**
 * @typedef {object} Timetable What the drawings need of a Schedule.
 * @property {string} name
 * @property {number} stages
 * @property {Page.Task[]} tasks
 * @property {Page.Task[]} longest
 * @property {Map<string, Page.Task>} byKey
 * @property {InstanceType<typeof import('./chains').Chains>} chains
 * @property {(task: Page.Task) => [Page.Task[], Page.Task[]]} neighboursOf
 */

/** A plan opens as an overview if it has more steps than these, in all or in one stage. */
const PLAN_LIMITS = { readable: 80, readableInStage: 8, drawn: 300, around: 24, inLine: 6 };
/** @type {[string, string][]} */
const PLAN_LEGEND = [
  ['marked good', 'succeeded'], ['marked busy', 'running'], ['marked bad', 'failed'], ['marked idle', 'not run'],
  ['work', 'operation or task'], ['delegate', 'done by the orchestrator'], ['states', 'only a change of state'], ['data', 'data or control'],
  ['line plain', 'then'], ['line message', 'message'], ['line failure', 'on failure'],
];

/**
 * A stage that is too wide goes on in further lines. A step from which an arrow leaves stays in the first, as it needs a lane of its own anyway.
 * @param {Page.Task[]} tasks In the order of their stages.
 * @param {Set<Page.PlanRow>} sources
 * @returns {Page.Task[][]}
 */
function linesOfTasks(tasks, sources) {
  return Array.from(Map.groupBy(tasks, ({ row }) => row.stage).values()).flatMap((stage) => {
    if (stage.length <= PLAN_LIMITS.readableInStage) return [stage];
    const lines = [stage.filter(({ row }) => sources.has(row))];
    for (const task of stage.filter(({ row }) => !sources.has(row))) {
      if (lines[lines.length - 1].length >= PLAN_LIMITS.inLine) lines.push([]);
      lines[lines.length - 1].push(task);
    }
    return lines;
  });
}

/**
 * @param {Timetable} schedule
 * @param {Page.Task[]} tasks In the order of their stages.
 * @param {Page.Child[]} notice
 * @returns {Page.Drawing}
 */
function drawTasks({ chains, longest }, tasks, notice) {
  const lines = linesOfTasks(tasks, new Set(tasks.flatMap(({ row }) => Array.from(chains.waitsFor(row).keys()))));
  const lineOf = new Map(lines.flatMap((line, at) => line.map(({ row }) => [row, at])));
  const stages = lines.map(([{ row }]) => row.stage);
  // The lines' titles are the first boxes. They form a chain, and keep each step in its line.
  const positions = new Map(tasks.map(({ row }, at) => [row, stages.length + at]));
  const before = tasks.map(({ row }) => {
    const line = lineOf.get(row) ?? 0;
    const sources = Array.from(chains.waitsFor(row).keys()).filter((source) => positions.has(source));
    const isInLine = line === 0 || sources.some((source) => lineOf.get(source) === line - 1);
    return [...sources.map((source) => positions.get(source) ?? 0), ...(isInLine ? [] : [line - 1])];
  });
  const widthOf = measurer();
  const labels = tasks.map(({ title, action, row, mark }) => linesOf(title, [...action.split(/ (?=of \S+ → )/), ...row.notes], mark));
  const sizes = [...stages.map(() => ({ width: 56, height: 16 })), ...labels.map((lines) => sizeOf(lines, widthOf))];
  const { width, height, boxes, arrows: ways } = placeDownward(sizes, [...stages.map((_, at) => (at === 0 ? [] : [at - 1])), ...before], 18);
  const titles = stages.map((stage, at) => stage !== stages[at - 1] && svg('text', { x: boxes[at].x, y: boxes[at].y + 12, class: 'stage' }, [`Stage ${stage}`]));
  const shapes = tasks.map(({ key, title, action, row, kind, mark }, at) => {
    const box = boxes[stages.length + at];
    return { key, box, element: drawBox(box, labels[at], classesOf(kind, mark), `${title} ${action}`, `stage ${row.stage}`) };
  });
  const arrows = ways.filter(({ from }) => from >= stages.length).map((arrow) => {
    const [from, to] = [tasks[arrow.from - stages.length], tasks[arrow.to - stages.length]];
    const { points } = arrow;
    return { key: to.key, from: from.key, to: to.key, points, element: drawArrow(points, chains.waitsFor(to.row).get(from.row)?.kind ?? '', `${to.title} waits for ${from.title}`) };
  });
  const element = svg('g', {}, [...titles, svg('g', {}, arrows.map((arrow) => arrow.element)), ...shapes.map((shape) => shape.element)]);
  const legend = legendFor(PLAN_LEGEND, element);
  if (arrows.length > 0) legend.push(['line chain', 'longest chain']);
  const trouble = (tasks.find(({ mark }) => mark?.tone === 'bad') ?? tasks.find(({ mark }) => mark?.tone === 'busy'))?.key;
  return { width, height, element, shapes, arrows, legend, notice, leastScale: 1, chain: longest.map(({ key }) => key), trouble };
}

/**
 * @param {Timetable} schedule
 * @param {Page.Task} task
 * @returns {Page.Task[]} It, its neighbours, and the steps of its host that are nearest in stage.
 */
function tasksAround(schedule, task) {
  /** @type {(other: Page.Task) => number} */
  const distance = ({ row }) => Math.abs(row.stage - task.row.stage);
  const onHost = schedule.tasks.filter(({ host }) => host === task.host).sort((a, b) => distance(a) - distance(b));
  const chosen = new Set([task, ...[...schedule.neighboursOf(task), onHost].flatMap((some) => some.slice(0, PLAN_LIMITS.around))]);
  return schedule.tasks.filter((other) => chosen.has(other));
}

/**
 * @param {Timetable} schedule
 * @param {Page.Place} place
 * @returns {{tasks: Page.Task[], what: string} | undefined} Undefined for an overview.
 */
function tasksToDraw(schedule, { select = '', host, stages }) {
  const { tasks } = schedule;
  const widest = Array.from(Map.groupBy(tasks, ({ row }) => row.stage).values()).reduce((most, { length }) => Math.max(most, length), 0);
  if (tasks.length <= PLAN_LIMITS.readable && widest <= PLAN_LIMITS.readableInStage) return { tasks, what: '' };
  const selected = schedule.byKey.get(select);
  if ((host ?? stages) !== undefined) {
    const [first = 1, last = Infinity] = stages?.split('-').map(Number) ?? [];
    const wanted = tasks.filter((task) => (host ?? task.host) === task.host && task.row.stage >= first && task.row.stage <= last);
    const drawn = wanted.slice(0, PLAN_LIMITS.drawn);
    const where = [host && `on ${host}`, stages && (first === last ? `in stage ${first}` : `in stages ${first} to ${last}`)].filter(Boolean).join(' ');
    const rest = drawn.length < wanted.length ? `. Search for any of the other ${wanted.length - drawn.length} there` : '';
    if (selected === undefined || drawn.includes(selected)) return { tasks: drawn, what: `${where}${rest}` };
  }
  return selected && { tasks: tasksAround(schedule, selected), what: `around ${selected.title}` };
}

/**
 * @param {Timetable} schedule
 * @param {Page.Place} place
 * @param {Page.Drawing | undefined} present
 * @returns {Page.Drawing}
 */
function drawPlan(schedule, place, present) {
  const chosen = tasksToDraw(schedule, place);
  if (chosen === undefined) return present?.element instanceof HTMLElement ? present : drawOverview(schedule, schedule.tasks.length <= PLAN_LIMITS.drawn);
  const { tasks, what } = chosen;
  const notice = what === '' ? [tasks.length === 0 && 'There is nothing to do.'] : [`${tasks.length} of ${schedule.tasks.length} steps, ${what}.`, linkTo('Overview', { view: schedule.name })];
  const isDrawn = present?.element instanceof SVGElement && present.shapes.length === tasks.length && tasks.every(({ key }, at) => present.shapes[at].key === key);
  return isDrawn ? Object.assign(present, { notice }) : drawTasks(schedule, tasks, notice);
}

module.exports = { PLAN_LIMITS, PLAN_LEGEND, linesOfTasks, drawTasks, tasksAround, tasksToDraw, drawPlan };
