// Plans a written workflow, with those that it inlines.
'use strict';

const { reportOnce, showLoop, watchErrors } = require('../../base/problems');
const { generate } = require('../generate');
const { binderFor } = require('./arguments');
const { Expansion } = require('./expand');
const { readSteps } = require('./read');
const { preconditionsOf } = require('./targets');

/** @typedef {(name: string) => {request: Planning.Request, vertex?: Vertex} | undefined} Finder */

const DEEPEST_INLINE = 100;
/** Inlining twice at each level doubles a plan, so a short template can ask for a vast one. */
const MOST_COPIES = 1000;
const MOST_STEPS_COPIED_OFTEN = 20000;

/**
 * @param {string} name The file of a workflow in another language.
 * @param {Named<Value>} outputs Those that are the path of an attribute are stored there.
 * @param {number | undefined} timeout
 * @returns {Task}
 */
function externalTask(name, outputs, timeout) {
  /** @type {[string, any[]][]} */
  const paths = [];
  for (const [output, { $functionCall: read }] of Object.entries(outputs)) {
    if (read?.name === 'tosca.function.get_attribute') paths.push([output, Array.from(read.arguments, (part) => part.$primitive)]);
  }
  const mapped = paths.filter(([, path]) => !path.includes(undefined));
  return { name, kind: 'implementation', outputs: mapped.length > 0 ? Object.fromEntries(mapped) : undefined, timeout };
}

class Planner {
  /** @param {Finder} find */
  constructor(find) {
    this.find = find;
    /** @type {string[]} */
    this.path = [];
    this.failed = watchErrors();
    /** @type {Map<string, Step[] | undefined>} */
    this.finished = new Map();
    this.distinctSteps = 0;
    this.copiedSteps = 0;
    /**
     * The inputs of the workflow that its steps depend on.
     * @type {Set<string>}
     */
    this.plannedWith = new Set();
  }

  /**
   * @param {Planning.Request} request
   * @param {Vertex} vertex
   * @returns {Step[] | undefined} Undefined after reporting why.
   */
  stepsOf(request, vertex) {
    const workflow = vertex.properties;
    const file = workflow.implementation?.implementation;
    const written = readSteps(vertex);
    if (written === undefined) return undefined;
    if (file !== undefined && written.length > 0) {
      reportOnce({
        code: 'conflicting-keys',
        message: `workflow "${workflow.name}" has both steps and an implementation`,
        location: workflow.location,
      });
    }
    if (file !== undefined) return [{ id: workflow.name, task: externalTask(file, workflow.outputs, workflow.implementation.timeout), location: workflow.location, after: [] }];

    const bind = binderFor(workflow, this.path.length === 0 ? request.options.args : undefined, this.plannedWith);
    this.path.push(request.name);
    const copiedBefore = this.copiedSteps;
    const expansion = new Expansion(request, workflow, (activity) => this.inline(activity));
    for (const step of written) step.bind = bind;
    for (const step of written) expansion.addStep(step);
    this.path.pop();
    if (this.failed()) return undefined;
    const steps = expansion.draft.finish().steps ?? [];
    this.distinctSteps += Math.max(0, steps.length - (this.copiedSteps - copiedBefore));
    return workflow.partial ? require('./partial').complete(request, steps) : steps;
  }

  /** @type {import('./expand').Inliner} */
  inline({ inline, location }) {
    const name = String(inline?.workflow);
    const found = this.find(name);
    if (found === undefined) {
      reportOnce({ code: 'unknown-workflow', message: `there is no workflow "${name}" to inline`, location });
      return undefined;
    }
    const { request, vertex } = found;
    if (this.path.includes(request.name)) {
      const loop = showLoop(this.path.slice(this.path.indexOf(request.name)));
      reportOnce({ code: 'cycle', message: `workflow "${name}" inlines itself: ${loop}`, location });
      return undefined;
    }
    if (this.path.length >= DEEPEST_INLINE) {
      reportOnce({ code: 'limit', message: `workflows are inlined more than ${DEEPEST_INLINE} deep`, location });
      return undefined;
    }
    if (!this.finished.has(request.name)) {
      const made = vertex === undefined ? generate(request) : this.stepsOf(request, vertex);
      if (vertex === undefined || vertex.properties.partial) this.distinctSteps += made?.length ?? 0;
      this.finished.set(request.name, made);
    }
    const steps = this.finished.get(request.name);
    if (steps === undefined) return undefined;
    this.copiedSteps += steps.length;
    if (this.copiedSteps > MOST_STEPS_COPIED_OFTEN && this.copiedSteps > MOST_COPIES * this.distinctSteps) {
      reportOnce({ code: 'limit', message: `inlining makes over ${MOST_COPIES} copies of each step`, location });
      return undefined;
    }
    return { steps, workflow: vertex?.properties };
  }
}

/**
 * @param {Planning.Request} request
 * @param {Vertex} vertex
 * @param {Finder} find Finds the workflows that can be inlined.
 * @returns {Plan | undefined} Undefined after reporting why.
 */
function planWritten(request, vertex, find) {
  const planner = new Planner(find);
  const steps = planner.stepsOf(request, vertex);
  if (steps === undefined) return undefined;
  const { description, inputs, outputs, location } = vertex.properties;
  /** @type {Plan} */
  const plan = {
    name: request.name,
    description,
    features: undefined,
    inputs: undefined,
    outputs: undefined,
    preconditions: undefined,
    steps,
    location,
  };
  if (Object.keys(inputs).length > 0) plan.inputs = inputs;
  if (Object.keys(outputs).length > 0) plan.outputs = outputs;
  if (planner.plannedWith.size > 0) plan.plannedWith = Array.from(planner.plannedWith);
  const preconditions = preconditionsOf(request.topology, vertex.properties);
  if (preconditions.length > 0) plan.preconditions = preconditions;
  if (request.kind === 'uninstall') plan.carryOn = true;
  return plan;
}

/**
 * @param {Planning.Request} request
 * @param {Finder} find
 * @returns {InstanceType<typeof Expansion>} One for activities that are in no workflow.
 */
function bareExpansion(request, find) {
  const planner = new Planner(find);
  planner.path.push('');
  return new Expansion(request, { inputs: {} }, (activity) => planner.inline(activity));
}

module.exports = { planWritten, bareExpansion };
