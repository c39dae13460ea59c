// The nodes and sequence flows of one BPMN process or sub-process, and their XML.
'use strict';

const { newLists } = require('../lists');
const { documentation, escapeAttribute, escapeText } = require('../xml');

/**
 * @typedef {object} Node
 * @property {string} kind Its element.
 * @property {string} id
 * @property {string} [name]
 * @property {readonly string[]} [remarks]
 * @property {string} [attributes] As XML, each after a space.
 * @property {string} [child] An element, as XML.
 * @property {Flow} [inner] What a sub-process holds.
 */

/** Nodes and arcs are numbers, and a node is kept as text, since a process can have a million. */
class Flow {
  /**
   * @param {string} id That of the process or sub-process.
   * @param {string} indent That of its nodes.
   */
  constructor(id, indent) {
    this.id = id;
    this.indent = indent;
    /** @type {string[]} */
    this.kinds = [];
    /** @type {string[]} */
    this.ids = [];
    /** @type {string[]} */
    this.names = [];
    /** @type {string[]} */
    this.attributes = [];
    /** @type {string[]} What stands before each node's `incoming`. */
    this.heads = [];
    /** @type {string[]} What stands after its `outgoing`. */
    this.tails = [];
    /** The sources of each node. An arc is a place in its `items`. */
    this.sources = newLists();
    /** @type {(string | undefined)[]} None for an arc that only serves the layout. */
    this.arcIDs = [];
    /** @type {Map<number, string>} By arc. */
    this.conditions = new Map();
    /** @type {Map<number, number>} The activity of each boundary event. */
    this.activityOf = new Map();
  }

  /**
   * @param {Node} node
   * @param {number} [source] The node from which a flow leads to it.
   * @param {string} [condition] JavaScript, for that flow.
   * @returns {number}
   */
  add(node, source, condition) {
    const { id, name, remarks, child, inner } = node;
    const at = this.ids.length;
    this.kinds[at] = node.kind;
    this.ids[at] = id;
    this.names[at] = name ?? '';
    this.attributes[at] = `${name === undefined ? '' : ` name="${escapeAttribute(name)}"`}${node.attributes ?? ''}`;
    this.heads[at] = remarks?.length ? documentation(`${this.indent}  `, remarks) : '';
    this.tails[at] = child === undefined ? (inner?.text() ?? '') : `${this.indent}  ${child}\n`;
    const { starts, items } = this.sources;
    let arc = starts[at];
    if (source !== undefined) {
      if (condition !== undefined) this.conditions.set(arc, condition);
      this.arcIDs[arc] = `${id}-in1`;
      items[arc++] = source;
    }
    starts[at + 1] = arc;
    return at;
  }

  /**
   * Gives the last node one more source.
   * @param {number} source
   * @param {boolean} isFlow Otherwise the arc only serves the layout.
   */
  addSource(source, isFlow) {
    const { starts, items } = this.sources;
    const at = this.ids.length - 1;
    starts[at + 1] = items.push(source);
    this.arcIDs.push(isFlow ? `${this.ids[at]}-in${starts[at + 1] - starts[at]}` : undefined);
  }

  /**
   * Adds the way out of an exclusive gateway that is taken if no other is.
   * @param {Node} node
   * @param {number} gateway
   */
  addDefault(node, gateway) {
    this.add(node, gateway);
    this.attributes[gateway] += ` default="${this.arcIDs.at(-1)}"`;
  }

  /**
   * @param {string} id
   * @param {number} activity One with one source.
   * @returns {number} A boundary event for all errors of the activity.
   */
  addCatch(id, activity) {
    const at = this.add({ kind: 'boundaryEvent', id, name: 'error', attributes: ` attachedToRef="${this.ids[activity]}"`, child: '<errorEventDefinition/>' });
    // It is laid out as a further branch beside its activity, and then moved onto the activity's edge.
    this.addSource(this.sources.items[this.sources.starts[activity]], false);
    this.activityOf.set(at, activity);
    return at;
  }

  /** @param {(text: string) => void} write */
  writeNodes(write) {
    const { indent, kinds, ids, attributes, heads, tails, arcIDs, sources: { starts, items } } = this;
    // The arcs that leave a node are a linked list, in which arc N is N + 1, and 0 is the end.
    const firstOut = new Int32Array(ids.length);
    const nextOut = new Int32Array(items.length);
    for (let arc = items.length - 1; arc >= 0; arc--) {
      if (arcIDs[arc] === undefined) continue;
      nextOut[arc] = firstOut[items[arc]];
      firstOut[items[arc]] = arc + 1;
    }
    for (let at = 0, arc = 0, count = ids.length; at < count; at++) {
      write(`${indent}<${kinds[at]} id="${ids[at]}"${attributes[at]}>\n${heads[at]}`);
      for (const end = starts[at + 1]; arc < end; arc++) if (arcIDs[arc] !== undefined) write(`${indent}  <incoming>${arcIDs[arc]}</incoming>\n`);
      for (let out = firstOut[at]; out > 0; out = nextOut[out - 1]) write(`${indent}  <outgoing>${arcIDs[out - 1]}</outgoing>\n`);
      write(`${tails[at]}${indent}</${kinds[at]}>\n`);
    }
  }

  /** @param {(text: string) => void} write */
  writeArcs(write) {
    const { indent, ids, arcIDs, conditions, sources: { starts, items } } = this;
    for (let at = 0, arc = 0, count = ids.length; at < count; at++) {
      for (const end = starts[at + 1]; arc < end; arc++) {
        if (arcIDs[arc] === undefined) continue;
        const condition = conditions.get(arc);
        if (condition === undefined) {
          write(`${indent}<sequenceFlow id="${arcIDs[arc]}" sourceRef="${ids[items[arc]]}" targetRef="${ids[at]}"/>\n`);
          continue;
        }
        write(`${indent}<sequenceFlow id="${arcIDs[arc]}" name="yes" sourceRef="${ids[items[arc]]}" targetRef="${ids[at]}">
${indent}  <conditionExpression xsi:type="tFormalExpression" language="javascript">${escapeText(condition)}</conditionExpression>
${indent}</sequenceFlow>\n`);
      }
    }
  }

  /** @returns {string} The nodes and the arcs. */
  text() {
    /** @type {string[]} */
    const pieces = [];
    const add = pieces.push.bind(pieces);
    this.writeNodes(add);
    this.writeArcs(add);
    return pieces.join('');
  }
}

module.exports = { Flow };
