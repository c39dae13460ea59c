// Draws a BPMN process or sub-process.
'use strict';

const { layOut } = require('../layout');
const { indexesOf, newColumn } = require('../lists');
const { each, either, gathered, optional, picked } = require('../patterns');

/**
 * @typedef {InstanceType<typeof import('./flow').Flow>} Flow
 * @typedef {import('../layout').Layout & {widths: Int32Array, heights: Int32Array, tops: Int32Array, rights: Int32Array}} Drawing
 */

const GAP = 36;
const MARGIN = 60;
const ACTIVITY_HEIGHT = 80;
/** @type {Named<number | undefined>} The sides of the nodes that are as wide as high. */
const SIDES = { startEvent: 36, endEvent: 36, boundaryEvent: 36, parallelGateway: 50, exclusiveGateway: 50 };
const LOOKS = { subProcess: ' isExpanded="false"', exclusiveGateway: ' isMarkerVisible="true"' };
/** The length of a word that does not fit the least width. */
const LONG_WORD = 15;

/**
 * @param {string} name
 * @returns {number} That of an activity. Viewers wrap its name at spaces, at about 6.5 pixels a character.
 */
function widthOf(name) {
  const { length } = name;
  if (length <= 50) {
    // Passing over short words is far quicker than a pattern.
    let start = 0;
    for (let last = -1; start > last && start + LONG_WORD <= length; start = name.lastIndexOf(' ', start + LONG_WORD - 1) + 1) last = start;
    if (start + LONG_WORD > length) return 100;
  }
  const longest = name.split(' ').reduce((most, word) => Math.max(most, word.length), 0);
  return Math.min(300, Math.max(100, 10 * Math.ceil(longest * 0.62 + 1), length * 2));
}

/**
 * @param {Flow} flow
 * @returns {Drawing}
 */
function drawingOf({ kinds, names, sources, activityOf }) {
  const count = kinds.length;
  const widths = new Int32Array(count);
  const heights = new Int32Array(count).fill(ACTIVITY_HEIGHT);
  for (let at = 0; at < count; at++) {
    const side = SIDES[kinds[at]];
    widths[at] = side ?? widthOf(names[at] ?? '');
    if (side !== undefined) heights[at] = side;
  }
  const layout = layOut(widths, heights, sources, GAP, MARGIN);
  const { lefts, middles } = layout;
  for (const [event, activity] of activityOf) {
    lefts[event] = lefts[activity] + (widths[activity] - widths[event]) / 2;
    middles[event] = middles[activity] + heights[activity] / 2;
  }
  const tops = new Int32Array(count);
  const rights = new Int32Array(count);
  for (let at = 0; at < count; at++) {
    tops[at] = middles[at] - (heights[at] >> 1);
    rights[at] = lefts[at] + widths[at];
  }
  return { ...layout, widths, heights, tops, rights };
}

/**
 * @param {Flow} flow
 * @param {Drawing} drawing
 * @returns {Pattern} The shape of each node.
 */
function shapesOf({ kinds, ids }, { lefts, tops, widths, heights }) {
  /** @type {Column<string>} */
  const looks = newColumn();
  for (const [kind, look] of Object.entries(LOOKS)) for (const at of indexesOf(kinds, kind)) looks[at] = look;
  /** @type {Column<string>} */
  const labels = newColumn();
  // A flow leaves such a gateway at the bottom, where its name would stand.
  for (const at of indexesOf(kinds, 'exclusiveGateway')) {
    labels[at] = `
        <bpmndi:BPMNLabel>
          <dc:Bounds x="${lefts[at] - 20}" y="${tops[at] - 20}" width="${widths[at] + 40}" height="14"/>
        </bpmndi:BPMNLabel>`;
  }
  return each`      <bpmndi:BPMNShape id="${ids}-shape" bpmnElement="${ids}"${optional(looks)}>
        <dc:Bounds x="${lefts}" y="${tops}" width="${widths}" height="${heights}"/>${optional(labels)}
      </bpmndi:BPMNShape>\n`;
}

/** @type {(x: Pattern, y: Pattern) => Pattern} */
function waypoint(x, y) {
  return each`\n        <di:waypoint x="${x}" y="${y}"/>`;
}

/**
 * @param {Flow} flow
 * @param {Drawing} drawing
 * @returns {Pattern} The edges into each node, from left to right.
 */
function edgesOf(flow, { order, lefts, rights, middles, turns, widths, heights }) {
  const { kinds, targets, sources: { items: sources } } = flow;
  // The target of each arc that changes its row.
  const bent = new Int32Array(sources.length).fill(-1);
  for (let arc = 0, count = bent.length; arc < count; arc++) if (middles[sources[arc]] !== middles[targets[arc]]) bent[arc] = targets[arc];
  // Where each arc starts that leaves its source at the bottom.
  /** @type {Column<number>} */
  const centres = newColumn();
  /** @type {Column<number>} */
  const bottoms = newColumn();
  for (const from of [...indexesOf(kinds, 'boundaryEvent'), ...indexesOf(kinds, 'exclusiveGateway')]) {
    const bottom = middles[from] + heights[from] / 2;
    for (const arc of indexesOf(sources, from)) {
      if (kinds[from] === 'exclusiveGateway' && middles[targets[arc]] <= bottom) continue;
      centres[arc] = lefts[from] + widths[from] / 2;
      bottoms[arc] = bottom;
    }
  }
  const [fromY, toY] = [picked(middles, sources), picked(middles, targets)];
  const turn = picked(turns, bent);
  const downward = each`${waypoint(centres, bottoms)}${waypoint(centres, toY)}`;
  const sideways = each`${waypoint(picked(rights, sources), fromY)}${optional(each`${waypoint(turn, fromY)}${waypoint(turn, toY)}`)}`;
  const ids = flow.arcIDs();
  const edges = each`      <bpmndi:BPMNEdge id="${ids}-edge" bpmnElement="${ids}">${either(downward, sideways)}${waypoint(picked(lefts, targets), toY)}
      </bpmndi:BPMNEdge>\n`;
  return picked(gathered(edges, targets), order);
}

/**
 * @param {string} id That of the process or sub-process.
 * @param {Flow} flow
 * @param {(pattern: Pattern, count: number) => void} writeRows
 */
function writeDiagram(id, flow, writeRows) {
  const drawing = drawingOf(flow);
  writeRows(`  <bpmndi:BPMNDiagram id="${id}-diagram">\n    <bpmndi:BPMNPlane id="${id}-plane" bpmnElement="${id}">\n`, 1);
  writeRows(shapesOf(flow, drawing), flow.ids.length);
  writeRows(edgesOf(flow, drawing), flow.ids.length);
  writeRows('    </bpmndi:BPMNPlane>\n  </bpmndi:BPMNDiagram>\n', 1);
}

module.exports = { widthOf, writeDiagram };
