// Draws a BPMN process or sub-process.
'use strict';

const { layOut } = require('../layout');

/**
 * @typedef {InstanceType<typeof import('./flow').Flow>} Flow
 * @typedef {import('../layout').Layout & {widths: number[], heights: number[]}} Drawing
 * @typedef {(text: string) => void} Write
 */

const GAP = 36;
const MARGIN = 60;
const ACTIVITY_HEIGHT = 80;
/** @type {Named<number | undefined>} The sides of the nodes that are as wide as high. */
const SIDES = { startEvent: 36, endEvent: 36, boundaryEvent: 36, parallelGateway: 50, exclusiveGateway: 50 };
/** @type {Named<string | undefined>} */
const LOOKS = { subProcess: ' isExpanded="false"', exclusiveGateway: ' isMarkerVisible="true"' };
/** One that does not fit the least width. */
const LONG_WORD = /[^ ]{15}/;

/**
 * @param {string} name
 * @returns {number} That of an activity. Viewers wrap its name at spaces, at about 6.5 pixels a character.
 */
function widthOf(name) {
  if (name.length <= 50 && !LONG_WORD.test(name)) return 100;
  const longest = name.split(' ').reduce((most, word) => Math.max(most, word.length), 0);
  return Math.min(300, Math.max(100, 10 * Math.ceil(longest * 0.62 + 1), name.length * 2));
}

/**
 * @param {Flow} flow
 * @returns {Drawing}
 */
function drawingOf({ kinds, names, sources, activityOf }) {
  /** @type {number[]} */
  const widths = [];
  /** @type {number[]} */
  const heights = [];
  for (let at = 0, count = kinds.length; at < count; at++) {
    const side = SIDES[kinds[at]];
    widths[at] = side ?? widthOf(names[at]);
    heights[at] = side ?? ACTIVITY_HEIGHT;
  }
  const layout = layOut(widths, heights, sources, GAP);
  for (const [event, activity] of activityOf) {
    layout.lefts[event] = layout.lefts[activity] + (widths[activity] - widths[event]) / 2;
    layout.middles[event] = layout.middles[activity] + heights[activity] / 2;
  }
  return { ...layout, widths, heights };
}

/**
 * @param {Flow} flow
 * @param {Drawing} drawing
 * @param {Write} write
 */
function writeShapes({ kinds, ids }, { lefts, middles, widths, heights }, write) {
  for (let at = 0, count = ids.length; at < count; at++) {
    const x = MARGIN + lefts[at];
    const y = MARGIN + middles[at] - (heights[at] >> 1);
    // A flow leaves such a gateway at the bottom, where its name would stand.
    const label = kinds[at] !== 'exclusiveGateway' ? '' : `
        <bpmndi:BPMNLabel>
          <dc:Bounds x="${x - 20}" y="${y - 20}" width="${widths[at] + 40}" height="14"/>
        </bpmndi:BPMNLabel>`;
    write(`      <bpmndi:BPMNShape id="${ids[at]}-shape" bpmnElement="${ids[at]}"${LOOKS[kinds[at]] ?? ''}>
        <dc:Bounds x="${x}" y="${y}" width="${widths[at]}" height="${heights[at]}"/>${label}
      </bpmndi:BPMNShape>\n`);
  }
}

/** @type {(x: number, y: number) => string} */
function waypoint(x, y) {
  return `\n        <di:waypoint x="${MARGIN + x}" y="${MARGIN + y}"/>`;
}

/**
 * @param {Flow} flow
 * @param {Drawing} drawing
 * @param {Write} write
 */
function writeEdges({ kinds, arcIDs, sources: { starts, items } }, { order, lefts, middles, turns, widths, heights }, write) {
  for (let place = 0, count = order.length; place < count; place++) {
    const to = order[place];
    const y = middles[to];
    for (let arc = starts[to], end = starts[to + 1]; arc < end; arc++) {
      const id = arcIDs[arc];
      if (id === undefined) continue;
      const from = items[arc];
      const kind = kinds[from];
      const middle = middles[from];
      let route;
      if (kind === 'boundaryEvent' || (kind === 'exclusiveGateway' && y > middle + heights[from] / 2)) {
        const centre = lefts[from] + widths[from] / 2;
        route = waypoint(centre, middle + heights[from] / 2) + waypoint(centre, y);
      } else {
        route = waypoint(lefts[from] + widths[from], middle);
        if (middle !== y) route = `${route}${waypoint(turns[to], middle)}${waypoint(turns[to], y)}`;
      }
      write(`      <bpmndi:BPMNEdge id="${id}-edge" bpmnElement="${id}">${route}${waypoint(lefts[to], y)}\n      </bpmndi:BPMNEdge>\n`);
    }
  }
}

/**
 * @param {Flow} flow
 * @param {Write} write
 */
function writeDiagram(flow, write) {
  const drawing = drawingOf(flow);
  write(`  <bpmndi:BPMNDiagram id="${flow.id}-diagram">\n    <bpmndi:BPMNPlane id="${flow.id}-plane" bpmnElement="${flow.id}">\n`);
  writeShapes(flow, drawing, write);
  writeEdges(flow, drawing, write);
  write('    </bpmndi:BPMNPlane>\n  </bpmndi:BPMNDiagram>\n');
}

module.exports = { widthOf, writeDiagram };
