// Turns each written step into plan steps: one lane of activities for each of its targets.
'use strict';

const { clout } = require('partitura');
const { reportOnce, warnOnce } = require('../../base/problems');
const { Draft } = require('../draft');
const { RUN_ON_TARGET, STATES, canonical } = require('../normative');
const { declares, find, implementedBy, implementsLifecycle, show } = require('../operations');
const { recipeOf } = require('../recipes');
const { about, delegateStep, hostOf, operationStep, stateStep, stepOn } = require('../steps');
const { place } = require('../weave');
const { bindingsOf, nest } = require('./bindings');
const { guarded, splice, subjectKey } = require('./splice');
const { HOST_WORDS, countsOf, groupOf, preconditionsOf, targetsOf, testsOn } = require('./targets');

/**
 * @typedef {import('./read').WrittenStep} WrittenStep
 *
 * @typedef {object} Lane
 * @property {Planning.Target} [target]
 * @property {number[]} head What its next step waits for.
 * @property {Test[]} filter
 * @property {number} [gate] Its first step, which holds the filter.
 * @property {number} [last] Its last step, if nothing else comes after that.
 *
 * @typedef {object} Span What a written step became.
 * @property {Lane[]} lanes
 * @property {number} end
 * @property {number[]} fallible
 *
 * @typedef {(activity: Planning.Activity) => {steps: Step[], workflow: any} | undefined} Inliner
 */

class Expansion {
  /**
   * @param {Planning.Request} request
   * @param {any} workflow The Workflow vertex's properties.
   * @param {Inliner} inliner
   */
  constructor(request, workflow, inliner) {
    this.request = request;
    this.workflow = workflow;
    this.inliner = inliner;
    this.draft = new Draft();
    /** @type {Map<WrittenStep, Span>} */
    this.spans = new Map();
  }

  /** @param {WrittenStep} written */
  spanOf(written) {
    return /** @type {Span} */ (this.spans.get(written));
  }

  /** @param {WrittenStep} written Its predecessors have been added. */
  addStep(written) {
    const { draft } = this;
    const { filter, available, location } = written.properties;
    const begin = this.addBeginning(written);
    const targets = targetsOf(this.request, written);
    /** @type {Lane[]} */
    const lanes = (targets ?? [undefined]).map((target) => ({
      target,
      head: [begin],
      filter: testsOn(target, filter, available, location),
    }));
    if (written.properties.atLeast !== undefined) this.awaitOwnArrivals(written, lanes);

    const first = draft.size;
    for (const activity of written.activities) {
      if (activity.inline !== undefined) this.addInline(written, activity, lanes);
      else for (const lane of lanes) this.addActivity(written, activity, lane);
    }
    for (const lane of lanes) lane.last ??= this.addToLane(written, lane, this.markerOn(written, lane), location);
    const arrivals = lanes.map((lane) => /** @type {number} */ (lane.last));
    const work = [];
    for (let at = first; at < draft.size; at++) {
      if (draft.steps[at]?.operation !== undefined || draft.steps[at]?.delegate !== undefined) work.push(at);
    }
    const end = draft.add(undefined, lanes.length === 0 ? [begin] : arrivals.slice());
    this.spans.set(written, { lanes, end, fallible: work.length > 0 ? work : arrivals });
  }

  /**
   * @param {WrittenStep} written
   * @param {string} what
   * @param {Partial<Step>} keys
   * @param {number[]} before
   * @returns {number} A step that only synchronizes.
   */
  addControl(written, what, keys, before) {
    const step = {
      id: `${written.name}:${what}`,
      ...keys,
      origin: written.name,
      location: written.properties.location,
      after: [],
    };
    return this.draft.add(step, before);
  }

  /**
   * @param {WrittenStep} written
   * @returns {number} The point or step that its lanes wait for.
   */
  addBeginning(written) {
    const { draft } = this;
    const spans = written.after.map((earlier) => this.spanOf(earlier));
    const ends = spans.map((span) => span.end);
    const atLeast = countsOf(written.properties.atLeast, 'at_least', written)?.[0];
    let begin = atLeast === undefined ? draft.add(undefined, ends) : this.addQuorum(written, spans, atLeast);
    if (atLeast === undefined) this.checkCanRun(written);
    if (written.afterFailure.length === 0) return begin;

    const failing = written.afterFailure.map((earlier) => this.spanOf(earlier));
    const fallible = failing.flatMap((span) => span.fallible);
    if (spans.length > 0) begin = this.addControl(written, 'ready', {}, [begin]);
    // A step without instances cannot fail, and a join of no links would be true.
    const keys =
      fallible.length > 0 || spans.length > 0 ? { afterFailure: draft.idsOf(fallible) } : { afterFailure: [], join: false };
    const failed = this.addControl(written, 'recover', keys, spans.length > 0 ? [begin] : []);
    draft.mentions.set(failed, fallible);
    if (failing.length > 1 || failing[0].lanes.length < 2 || spans.length > 0) return failed;
    // The other instances finish or fail before the recovery touches them.
    return this.addControl(written, 'settle', { join: draft.idsOf([failed])[0] }, [failed, failing[0].end]);
  }

  /**
   * @param {WrittenStep} written
   * @param {Span[]} spans
   * @param {number} atLeast
   * @returns {number}
   */
  addQuorum(written, spans, atLeast) {
    const arrivals = spans.flatMap((span) => span.lanes.map((lane) => /** @type {number} */ (lane.last)));
    if (atLeast < 1 || atLeast > arrivals.length) {
      const message = `step "${written.name}" waits for ${atLeast} of the instances of the steps before it, and they have ${arrivals.length}`;
      reportOnce({ code: 'invalid-value', message, location: written.properties.location });
    }
    return this.addControl(written, 'join', atLeast < arrivals.length ? { atLeast } : {}, arrivals);
  }

  /**
   * An instance that is late for a join must still finish its own earlier step first.
   * @param {WrittenStep} written
   * @param {Lane[]} lanes
   */
  awaitOwnArrivals(written, lanes) {
    const byUnit = new Map(lanes.map((lane) => [lane.target?.link ?? lane.target?.unit, lane]));
    // A step and its recovery are alternatives, and so are waited for by the join alone.
    const isAlternative = (/** @type {WrittenStep} */ step) =>
      step.afterFailure.length > 0 || written.after.some((other) => other.afterFailure.includes(step));
    for (const earlier of written.after) {
      if (this.spanOf(earlier).lanes.length < 2 || isAlternative(earlier)) continue;
      for (const { target, last } of this.spanOf(earlier).lanes)
        byUnit.get(target?.link ?? target?.unit)?.head.push(/** @type {number} */ (last));
    }
  }

  /** @param {WrittenStep} written */
  checkCanRun(written) {
    for (const recovery of written.after) {
      if (recovery.after.length > 0 || recovery.afterFailure.length === 0) continue;
      if (!recovery.afterFailure.every((failing) => written.after.includes(failing))) continue;
      warnOnce({
        code: 'no-effect',
        message: `step "${written.name}" never runs: it waits for "${recovery.afterFailure[0].name}" to succeed, and for "${recovery.name}", which runs only if that fails`,
        location: written.properties.location,
        hint: 'write "join: any" to go on after either',
      });
    }
  }

  /**
   * @param {WrittenStep} written
   * @param {Lane} lane
   * @returns {Step} A step that does nothing.
   */
  markerOn(written, { target }) {
    return target === undefined ? { id: '', after: [] } : stepOn(written.name, target.unit, target.link);
  }

  /**
   * @param {WrittenStep} written
   * @param {Lane} lane
   * @param {Step} step
   * @param {SourceLocation | undefined} location
   * @returns {number}
   */
  addToLane(written, lane, step, location) {
    step.id = step.id === '' ? written.name : `${written.name}:${step.id}`;
    const isGate = lane.gate === undefined && lane.filter.length > 0;
    if (isGate) step.filter = lane.filter;
    else if (lane.gate !== undefined) step.filteredWith = this.draft.idsOf([lane.gate]);
    step.origin = written.name;
    step.location = location ?? written.properties.location;
    const at = this.draft.add(step, lane.head);
    if (isGate) lane.gate = at;
    lane.head = [at];
    lane.last = at;
    return at;
  }

  /**
   * @param {WrittenStep} written
   * @param {Planning.Activity} activity
   * @param {Lane} lane
   */
  addActivity(written, activity, lane) {
    const { target } = lane;
    const location = activity.location;
    if (target === undefined) {
      reportOnce({
        code: 'missing-key',
        message: `step "${written.name}" has an activity other than "inline", and no target`,
        location,
      });
    } else if (activity.setNodeState !== undefined) {
      this.addToLane(written, lane, stateStep(activity.setNodeState, target.unit, target.link), location);
    } else if (activity.callOperation !== undefined) {
      const step = this.callOn(written, activity.callOperation, target, location);
      if (step !== undefined) this.addToLane(written, lane, step, location);
    } else if (activity.delegate !== undefined) {
      this.addDelegate(written, activity, lane, target);
    } else {
      const hint = 'Puccini leaves out inline and delegate activities: compile the template again';
      reportOnce({ code: 'missing-key', message: `step "${written.name}" has an activity that says nothing to do`, location, hint });
    }
  }

  /**
   * @param {WrittenStep} written
   * @param {Planning.OperationName} call
   * @param {Planning.Target} target
   * @param {SourceLocation | undefined} location
   * @returns {Step | undefined} Undefined if the operation has no implementation.
   */
  callOn(written, call, { unit, link }, location) {
    const group = groupOf(written);
    const ofGroup = group && link === undefined ? find(implementedBy(group), call) : undefined;
    const operation = ofGroup ?? find(link?.relation.operations ?? unit.node.operations, call);
    const { selected } = unit.node.properties;
    if (operation === undefined && link === undefined && selected !== undefined) {
      const message = `step "${written.name}" calls "${show(call)}" on node "${unit.node.name}", whose operations are in the service "${selected.document}"`;
      reportOnce({ code: 'unsupported', message, location, hint: 'run it there with clout call, or join the two with clout merge' });
      return undefined;
    }
    if (operation === undefined) {
      // The compiler has checked the operations of a target that is named.
      const isChecked = group === undefined && written.target !== undefined;
      if (isChecked || link !== undefined || declares(clout, 'nodes', unit.node.properties, call)) return undefined;
      if (group !== undefined && declares(clout, 'groups', group, call)) return undefined;
      const message = `node "${unit.node.name}", a target of step "${written.name}", has no operation "${show(call)}"`;
      reportOnce({
        code: 'unknown-operation',
        message,
        location,
        hint: 'narrow the targets with "operation_host" or "instances"',
      });
      return undefined;
    }
    const given = written.properties.operationHost;
    const named = HOST_WORDS.includes(given) && operation.host !== 'ORCHESTRATOR';
    const host = hostOf(operation, unit, link, RUN_ON_TARGET.includes(operation.name), named ? given : undefined);
    const step = operationStep(operation, call.inputs, host, unit, link);
    if (ofGroup !== undefined) step.group = group.name;
    return step;
  }

  /**
   * @param {WrittenStep} written
   * @param {Planning.Activity} activity
   * @param {Lane} lane
   * @param {Planning.Target} target
   */
  addDelegate(written, { delegate, location }, lane, { unit, link }) {
    const { workflow, inputs } = /** @type {Planning.Invocation} */ (delegate);
    const name = canonical(workflow);
    const { node } = unit;
    const own = STATES.has(name) ? undefined : recipeOf(this.request.topology, node, name);
    if (link === undefined && own !== undefined) {
      const inner = new Draft();
      place(inner, unit, own);
      for (const step of this.spliceInto(written, inner.finish().steps ?? [], [lane], location))
        if (inputs !== undefined) this.bind(step, inputs);
      return;
    }
    // Of a node outside the normative types nothing says who supplies it, unless it implements its lifecycle.
    const mayBeSupplied = !node.traits.isNormative && !implementsLifecycle(node);
    if (link !== undefined || !(node.isDelegate || mayBeSupplied)) {
      const subject = link === undefined ? `node "${node.name}"` : `requirement "${link.relation.name}" of "${node.name}"`;
      const hint = 'write its states and operations, or leave it to be generated with "partial: true"';
      reportOnce({
        code: 'invalid-delegate',
        message: `step "${written.name}" delegates ${subject}, which the orchestrator does not supply`,
        location,
        hint,
      });
    }
    const step = delegateStep(name, unit);
    if (inputs !== undefined && Object.keys(inputs).length > 0) step.inputs = inputs;
    this.addToLane(written, lane, step, location);
  }

  /**
   * @param {Step} step
   * @param {Named<Value>} inputs
   */
  bind(step, inputs) {
    const bindings = new Map(Object.entries(inputs));
    if (bindings.size > 0 && (step.operation !== undefined || step.filter !== undefined || step.inputs !== undefined || step.task?.kind === 'implementation')) {
      step.workflowInputs = nest(step.workflowInputs, bindings);
    }
  }

  /**
   * @param {WrittenStep} written
   * @param {Planning.Activity} activity
   * @param {Lane[]} lanes
   */
  addInline(written, activity, lanes) {
    const inlined = this.inliner(activity);
    if (inlined === undefined || lanes.length === 0) return;
    const { steps, workflow } = inlined;
    const self = groupOf(written) === undefined && written.target !== undefined ? lanes[0].target?.unit.node.name : undefined;
    const inputs = Object.fromEntries(bindingsOf(activity, workflow?.inputs ?? {}, this.workflow.inputs, self));
    const preconditions = workflow === undefined ? [] : preconditionsOf(this.request.topology, workflow);
    for (const step of this.spliceInto(written, guarded(steps, preconditions), lanes, activity.location)) this.bind(step, inputs);
  }

  /**
   * Puts other steps once between the activities of all lanes.
   * @param {WrittenStep} written
   * @param {Step[]} steps
   * @param {Lane[]} lanes
   * @param {SourceLocation | undefined} location
   * @returns {Step[]} Their copies.
   */
  spliceInto(written, steps, lanes, location) {
    const { draft } = this;
    /** @type {Map<string, number | undefined>} */
    const gates = new Map();
    for (const lane of lanes) {
      if (lane.filter.length === 0) continue;
      if (lane.gate === undefined) this.addToLane(written, lane, this.markerOn(written, lane), undefined);
      if (lane.target !== undefined) gates.set(subjectKey(about({}, lane.target.unit)), lane.gate);
    }
    /** @type {Step[]} */
    const copies = [];
    const entry = draft.add(
      undefined,
      lanes.flatMap((lane) => lane.head),
    );
    const { finals } = splice(draft, steps, [entry], (copy) => {
      copy.id = `${written.name}/${copy.id}`;
      copy.origin = copy.origin === undefined ? written.name : `${written.name}/${copy.origin}`;
      copy.location ??= location;
      const gate = lanes.length === 1 ? lanes[0].gate : gates.get(subjectKey(copy));
      if (gate !== undefined) copy.filteredWith = draft.idsOf([gate]).concat(copy.filteredWith ?? []);
      copies.push(copy);
    });
    const exit = draft.add(undefined, finals.slice());
    for (const lane of lanes) {
      lane.head = [exit];
      lane.last = lanes.length === 1 && finals.length === 1 && finals[0] !== entry ? finals[0] : undefined;
    }
    return copies;
  }
}

module.exports = { Expansion };
