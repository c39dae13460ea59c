// The nodes and sequence flows of a BPMN process, or of its sub-processes, and their XML.
'use strict';

const { newColumn } = require('../lists');
const { each, either, gathered, optional, picked } = require('../patterns');
const { inAttribute, inText } = require('../xml');

/**
 * @typedef {object} Node
 * @property {string} kind Its element.
 * @property {string} id
 * @property {string} [name]
 * @property {readonly string[]} [remarks]
 * @property {string} [attributes] As XML, each after a space.
 * @property {string} [child] An element, as XML.
 * @property {number} [step] The position of the step that it carries out.
 * @typedef {{attributes: Pattern, remarks: Pattern}} StepTexts What the task of each step has.
 */

/** Nodes and arcs are rows of columns, since a process can have a million. */
class Flow {
  /** @param {string} indent That of its nodes. */
  constructor(indent) {
    this.indent = indent;
    /** @type {Column<string>} */
    this.kinds = newColumn();
    /** @type {Column<string>} */
    this.ids = newColumn();
    /** @type {Column<string | undefined>} */
    this.names = newColumn();
    /** @type {Column<number>} Only some nodes have an entry in this column and the next three. */
    this.steps = newColumn();
    /** @type {Column<string>} */
    this.attributes = newColumn();
    /** @type {Column<string>} */
    this.remarks = newColumn();
    /** @type {Column<string>} */
    this.children = newColumn();
    /** @type {{starts: Column<number>, items: Column<number>}} The sources of each node, as Lists. An arc is a place in `items`. */
    this.sources = { starts: newColumn(), items: newColumn() };
    this.sources.starts[0] = 0;
    /** @type {Column<number>} By arc. One that only serves the layout has -1. */
    this.targets = newColumn();
    /** @type {Column<number>} Which of its target's arcs an arc is, where that has several. */
    this.ranks = newColumn();
    /** @type {Column<string>} By arc. */
    this.conditions = newColumn();
    /** @type {Map<number, number>} The activity of each boundary event. */
    this.activityOf = new Map();
  }

  /**
   * @param {string} kind
   * @param {string} id
   * @param {string} [name]
   * @param {number} [source] The node from which a flow leads to it.
   * @returns {number}
   */
  addPlain(kind, id, name, source) {
    const { ids, sources: { starts, items } } = this;
    const at = ids.length;
    this.kinds[at] = kind;
    ids[at] = id;
    this.names[at] = name;
    let arc = starts[at];
    if (source !== undefined) {
      this.targets[arc] = at;
      items[arc++] = source;
    }
    starts[at + 1] = arc;
    return at;
  }

  /**
   * @param {Node} node
   * @param {number} [source]
   * @param {string} [condition] JavaScript, for the flow from the source.
   * @returns {number}
   */
  add({ kind, id, name, step, attributes, remarks, child }, source, condition) {
    const at = this.addPlain(kind, id, name, source);
    if (step !== undefined) this.steps[at] = step;
    if (attributes !== undefined) this.attributes[at] = attributes;
    if (remarks?.length) this.remarks[at] = remarks.join('\n');
    if (child !== undefined) this.children[at] = child;
    if (condition !== undefined) this.conditions[this.sources.starts[at]] = condition;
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
    const arc = starts[at + 1]++;
    items[arc] = source;
    this.targets[arc] = isFlow ? at : -1;
    this.ranks[arc] = arc - starts[at] + 1;
  }

  /**
   * Adds the way out of an exclusive gateway that is taken if no other is.
   * @param {Node} node
   * @param {number} gateway
   */
  addDefault(node, gateway) {
    this.add(node, gateway);
    this.attributes[gateway] = ` default="${node.id}-in1"`;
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

  /** @returns {Pattern} The ID of each arc. One that only serves the layout has none, and so no XML. */
  arcIDs() {
    return each`${picked(this.ids, this.targets)}-in${either(this.ranks, 1)}`;
  }

  /**
   * @param {StepTexts} ofSteps
   * @param {Pattern} contents What each node holds as a sub-process.
   * @returns {Pattern} The XML of each node.
   */
  nodes(ofSteps, contents) {
    const { indent, kinds, ids, steps } = this;
    const arcIDs = this.arcIDs();
    const name = optional(each` name="${inAttribute(this.names)}"`);
    const attributes = either(picked(ofSteps.attributes, steps), this.attributes, '');
    const remarks = either(picked(ofSteps.remarks, steps), this.remarks);
    const documentation = optional(each`${indent}  <documentation>${inText(remarks)}</documentation>\n`);
    const incoming = gathered(each`${indent}  <incoming>${arcIDs}</incoming>\n`, this.targets);
    const outgoing = gathered(each`${indent}  <outgoing>${arcIDs}</outgoing>\n`, this.sources.items);
    const inside = either(each`${indent}  ${this.children}\n`, contents);
    return each`${indent}<${kinds} id="${ids}"${name}${attributes}>\n${documentation}${incoming}${outgoing}${inside}${indent}</${kinds}>\n`;
  }

  /** @returns {Pattern} The XML of the arcs into each node. */
  arcs() {
    const { indent, ids, targets } = this;
    const ends = each`sourceRef="${picked(ids, this.sources.items)}" targetRef="${picked(ids, targets)}"`;
    const expression = each`<conditionExpression xsi:type="tFormalExpression" language="javascript">${inText(this.conditions)}</conditionExpression>`;
    const conditional = each`name="yes" ${ends}>\n${indent}  ${expression}\n${indent}</sequenceFlow>`;
    return gathered(each`${indent}<sequenceFlow id="${this.arcIDs()}" ${either(conditional, each`${ends}/>`)}\n`, targets);
  }
}

module.exports = { Flow };
