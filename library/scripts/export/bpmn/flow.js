// The nodes and sequence flows of one BPMN process or sub-process, and their diagram.
'use strict';

const { layOut } = require('../layout');
const { documentation, element } = require('../xml');

/**
 * @typedef {import('../xml').Element} Element
 * @typedef {import('../layout').Box} Box
 * @typedef {object} Node
 * @property {string} kind Its element.
 * @property {string} id
 * @property {string} [name]
 * @property {string[]} [remarks]
 * @property {import('../xml').Attributes} [attributes]
 * @property {(Element | undefined)[]} [content]
 * @typedef {{id: string, from: number, to: number, condition?: string}} Arc
 */

const GAP = 36;
const MARGIN = 60;
const EVENT = { width: 36, height: 36 };
const GATEWAY = { width: 50, height: 50 };

/**
 * @param {Node} node
 * @returns {import('../layout').Size}
 */
function sizeOf({ kind, name = '' }) {
  if (kind.endsWith('Event')) return EVENT;
  if (kind.endsWith('Gateway')) return GATEWAY;
  // Viewers wrap a name at spaces, at about 6.5 pixels a character.
  const longest = name.split(' ').reduce((most, word) => Math.max(most, word.length), 0);
  return { width: Math.min(300, Math.max(100, 10 * Math.ceil(longest * 0.62 + 1), name.length * 2)), height: 80 };
}

/**
 * @param {Node} node
 * @param {Box} box
 * @returns {Element}
 */
function shapeOf({ id, kind }, { x, y, width, height }) {
  const attributes = { id: `${id}-shape`, bpmnElement: id, isExpanded: kind === 'subProcess' ? false : undefined, isMarkerVisible: kind === 'exclusiveGateway' || undefined };
  // A flow leaves such a gateway at the bottom, where its name would stand.
  const label = kind === 'exclusiveGateway' ? element('dc:Bounds', { x: x + MARGIN - 20, y: y + MARGIN - 20, width: width + 40, height: 14 }) : undefined;
  const bounds = element('dc:Bounds', { x: x + MARGIN, y: y + MARGIN, width, height });
  return element('bpmndi:BPMNShape', attributes, [bounds, label && element('bpmndi:BPMNLabel', {}, [label])]);
}

/**
 * @param {Arc} arc
 * @param {number[][]} points
 * @returns {Element}
 */
function edgeOf({ id }, points) {
  const waypoints = points.map((point) => element('di:waypoint', { x: point[0] + MARGIN, y: point[1] + MARGIN }));
  return element('bpmndi:BPMNEdge', { id: `${id}-edge`, bpmnElement: id }, waypoints);
}

class Flow {
  /** @param {string} id That of the process or sub-process. */
  constructor(id) {
    this.id = id;
    /** @type {Node[]} */
    this.nodes = [];
    /** @type {Arc[][]} */
    this.incoming = [];
    /** @type {Arc[][]} */
    this.outgoing = [];
    /**
     * The activity of each boundary event.
     * @type {Map<number, number>}
     */
    this.activityOf = new Map();
  }

  /**
   * @param {Node} node
   * @param {number[]} sources The nodes from which a flow leads to it.
   * @param {string} [condition] JavaScript, for those flows.
   * @returns {number}
   */
  add(node, sources, condition) {
    const to = this.nodes.push(node) - 1;
    this.outgoing.push([]);
    this.incoming.push(sources.map((from, at) => {
      const arc = { id: `${node.id}-in${at + 1}`, from, to, condition };
      this.outgoing[from].push(arc);
      return arc;
    }));
    return to;
  }

  /**
   * Adds the way out of an exclusive gateway that is taken if no other is.
   * @param {Node} node
   * @param {number} gateway
   */
  addDefault(node, gateway) {
    this.nodes[gateway].attributes = { default: this.incoming[this.add(node, [gateway])][0].id };
  }

  /**
   * @param {string} id
   * @param {number} activity
   * @returns {number} A boundary event for all errors of the activity.
   */
  addCatch(id, activity) {
    const attributes = { attachedToRef: this.nodes[activity].id };
    const at = this.add({ kind: 'boundaryEvent', id, name: 'error', attributes, content: [element('errorEventDefinition')] }, []);
    this.activityOf.set(at, activity);
    return at;
  }

  /** @returns {Element[]} */
  elements() {
    const { nodes } = this;
    const elements = nodes.map(({ kind, id, name, remarks = [], attributes, content = [] }, at) => {
      const children = [documentation(remarks)];
      for (const arc of this.incoming[at]) children.push(element('incoming', {}, arc.id));
      for (const arc of this.outgoing[at]) children.push(element('outgoing', {}, arc.id));
      return element(kind, { id, name, ...attributes }, children.concat(content));
    });
    for (const { id, from, to, condition } of this.incoming.flat()) {
      const guard = condition && element('conditionExpression', { 'xsi:type': 'tFormalExpression', language: 'javascript' }, condition);
      elements.push(element('sequenceFlow', { id, name: condition && 'yes', sourceRef: nodes[from].id, targetRef: nodes[to].id }, guard ? [guard] : []));
    }
    return elements;
  }

  /** @returns {Element} */
  diagram() {
    const { activityOf, incoming, nodes } = this;
    // A boundary event is laid out as a further branch of its activity, and then moved onto the activity's edge.
    const before = nodes.map((_, at) => incoming[activityOf.get(at) ?? at].map(({ from }) => from));
    const { boxes, arrows } = layOut(nodes.map(sizeOf), before, GAP);
    /** @type {Element[]} */
    const edges = [];
    const drawn = new Int32Array(nodes.length);
    for (const [event, activity] of activityOf) {
      const { x, y, width, height } = boxes[activity];
      boxes[event] = { x: x + (width - EVENT.width) / 2, y: y + height - EVENT.height / 2, ...EVENT };
    }
    for (const { from, to, points } of arrows) {
      if (activityOf.has(to)) continue;
      const { x, y, width, height } = boxes[from];
      const end = points[points.length - 1];
      const leavesBelow = activityOf.has(from) || (nodes[from].kind === 'exclusiveGateway' && end[1] > y + height);
      const route = leavesBelow ? [[x + width / 2, y + height], [x + width / 2, end[1]], end] : points;
      edges.push(edgeOf(incoming[to][drawn[to]++], route));
    }
    const shapes = nodes.map((node, at) => shapeOf(node, boxes[at]));
    const plane = element('bpmndi:BPMNPlane', { id: `${this.id}-plane`, bpmnElement: this.id }, shapes.concat(edges));
    return element('bpmndi:BPMNDiagram', { id: `${this.id}-diagram` }, [plane]);
  }
}

module.exports = { Flow };
