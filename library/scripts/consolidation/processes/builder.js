// Collects the steps and scopes of one instance of an imported process.
'use strict';

const { addTo } = require('../../base/lists');
const { allOf, newParticipant } = require('../steps');

/** @import { Activity, Context, Point, Port, Role, Variable } from './model' */

/** A point that waits for more steps than this becomes a step, so that links do not multiply. */
const WIDEST_POINT = 8;

class Builder {
  /**
   * @param {string} name
   * @param {Role} role
   */
  constructor(name, role) {
    this.participant = newParticipant(name);
    this.role = role;
    /** @type {Map<string, Port[]>} By the activity's ID, in the order of rounds. */
    this.ports = new Map();
    /** @type {Map<string, Activity>} For each linked activity that a plan cannot hold, what it lies in. */
    this.leftOut = new Map();
    /** @type {Map<string, number>} */
    this.repeats = new Map();
  }

  /**
   * @param {string} name
   * @param {Context} context
   * @returns {string} A new ID.
   */
  newID(name, { rounds }) {
    const stem = name.replace(/[%/~[]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`) + rounds.map(({ round }) => `[${round + 1}]`).join('');
    const repeat = (this.repeats.get(stem) ?? 0) + 1;
    this.repeats.set(stem, repeat);
    return `${this.participant.sphere.id}:${stem}${repeat > 1 ? `~${repeat}` : ''}`;
  }

  /**
   * @param {string} id
   * @param {Point} point
   * @param {Context} context
   * @param {Partial<Step>} [keys]
   * @returns {Step} One that runs when the point is reached, and is skipped if it is not.
   */
  add(id, { gate, order }, context, keys) {
    /** @type {Step} */
    const step = { id, ...keys, after: order.length === 0 ? gate.slice() : Array.from(new Set(gate.concat(order))), scope: context.scope };
    if (step.after.length > gate.length) step.join ??= allOf(gate.slice());
    this.participant.steps.push(step);
    return step;
  }

  /**
   * @param {string} id Used if a step is needed.
   * @param {Point} point
   * @param {Context} context
   * @returns {string} One step that stands for the point.
   */
  single(id, point, context) {
    return point.gate.length === 1 && point.order.length === 0 ? point.gate[0] : this.add(id, point, context).id;
  }

  /**
   * @param {string} id
   * @param {Point[]} points
   * @param {Context} context
   * @returns {Point} Where all of them are reached.
   */
  meet(id, points, context) {
    const [gate, order] = [points.flatMap((point) => point.gate), points.flatMap((point) => point.order)].map((ids) => Array.from(new Set(ids)));
    return gate.length + order.length > WIDEST_POINT ? at(this.add(id, { gate, order }, context).id) : { gate, order };
  }

  /**
   * @param {string} name
   * @param {Context} context
   * @returns {Variable}
   */
  variable(name, context) {
    return context.variables.get(name) ?? { name: `${this.participant.sphere.id}/${name}` };
  }

  /**
   * @param {Activity} activity
   * @param {Step} step
   * @param {Context} context
   */
  addPort(activity, step, context) {
    const members = new Map(this.role.member && [this.role.member]);
    for (const { set, round } of context.rounds) if (set !== undefined) members.set(set, round);
    addTo(this.ports, String(activity.id), { activity, owner: this.participant, step, context, members });
  }
}

/**
 * @param {string} id
 * @returns {Point} The point that a step reaches by succeeding.
 */
function at(id) {
  return { gate: [id], order: [] };
}

/**
 * @param {Scope} sphere
 * @param {string} fault
 * @returns {string} The variable that holds the fault's data.
 */
function faultData(sphere, fault) {
  return `${sphere.id}/fault/${fault}`;
}

module.exports = { Builder, at, faultData };
