// The data of a choreography of workflows: what messages pass, and what comes from outside and goes there.
'use strict';

const { clout, copy, evaluate, find, report } = require('partitura');
const { addTo } = require('../base/lists');
const { isInteger } = require('../base/plain');
const { suggestOrList } = require('../base/problems');
const { nodeID, vertexesOfKind } = require('../graph/graph');
const { sourcesOf } = require('../planning/model');
const { describe } = require('../planning/wording');

/**
 * @import { Workflow } from './model'
 * @typedef {{ name: string, names?: Named<string>, location?: SourceLocation }} Passing
 * @typedef {{ message: Passing, inputs: Set<string>, receives: Step[] }} Delivery
 */

const PLAIN_TYPES = ['string', 'integer', 'float', 'boolean', 'list', 'map'];

/**
 * @param {unknown} view
 * @returns {Value[]} The first argument of each get_input in it.
 */
function inputsReadIn(view) {
  if (view === undefined) return [];
  const calls = find(view, '$functionCall').map((value) => value.$functionCall);
  return calls.filter((call) => call?.name === 'tosca.function.get_input' && call.arguments?.[0] !== undefined).map((call) => call.arguments[0]);
}

/**
 * @param {Step} step
 * @returns {Set<unknown>} The inputs that it reads, itself or in its operation.
 */
function inputsOf(step) {
  const views = [copy([step.inputs ?? {}, step.workflowInputs ?? {}, step.filter ?? [], step.when ?? {}, step.copy ?? []])];
  if (step.operation !== undefined && step.group === undefined) {
    const vertex = clout.vertexes[nodeID(String(step.node))];
    const dot = step.operation.lastIndexOf('.');
    const owner = (step.edge === undefined ? vertex : vertex.edgesOut[step.edge]).properties.interfaces[step.operation.slice(0, dot)];
    views.push(owner?.inputs, owner?.operations[step.operation.slice(dot + 1)]?.inputs);
  }
  return new Set(views.flatMap(inputsReadIn).map((argument) => argument.$primitive));
}

/**
 * @param {Value} value
 * @returns {string | undefined} Its plain type, if it can be evaluated now.
 */
function typeNow(value) {
  const plain = evaluate(value).value;
  if (typeof plain === 'number' || typeof plain === 'bigint') return isInteger(plain) ? 'integer' : 'float';
  if (Array.isArray(plain)) return 'list';
  return typeof plain === 'string' || typeof plain === 'boolean' ? typeof plain : undefined;
}

/**
 * @param {Workflow} workflow
 * @param {'inputs' | 'outputs'} section
 * @returns {string[]} Those of the workflow, then those of its part.
 */
function namesIn({ plan, prefix }, section) {
  const ofPart = Object.keys(clout.properties.tosca[section]).filter((name) => name.startsWith(prefix));
  return [...Object.keys(plan[section] ?? {}), ...ofPart.map((name) => name.slice(prefix.length))];
}

class DataFlow {
  constructor() {
    /** @type {Map<Workflow, Delivery[]>} */
    this.deliveries = new Map();
    /** @type {Map<unknown, string> | undefined} For each input of the topology, a node whose values read it. */
    this.fixed = undefined;
  }

  /**
   * @param {Passing} message
   * @param {Workflow} sender
   * @param {Workflow} receiver
   * @param {Step[]} receives
   * @returns {Copy[]}
   */
  pass(message, sender, receiver, receives) {
    const { names = {}, location } = message;
    /** @type {Set<string>} */
    const inputs = new Set();
    addTo(this.deliveries, receiver, { message, inputs, receives });
    return Object.keys(names).flatMap((name) => {
      const source = this.producer(message, sender, names[name]);
      const input = this.consumer(message, receiver, name);
      if (source === undefined || input === undefined) return [];
      const { type } = input;
      if (PLAIN_TYPES.includes(type) && PLAIN_TYPES.includes(source.type) && source.type !== type && !(source.type === 'integer' && type === 'float')) {
        const complaint = `passes output "${names[name]}" of type ${source.type} to input "${name}" of type ${type}`;
        report({ code: 'wrong-type', message: `message "${message.name}" ${complaint}`, location });
      }
      inputs.add(input.name);
      return [{ to: receiver.variable(input.name), value: source.value }];
    });
  }

  /**
   * @param {Passing} message
   * @param {Workflow} sender
   * @param {string} name
   * @returns {{value: Value, type: string} | undefined} Undefined after a report.
   */
  producer(message, sender, name) {
    const { outputs, definitions } = clout.properties.tosca;
    const own = sender.plan.outputs;
    if (own !== undefined && Object.hasOwn(own, name)) return { value: own[name], type: inputsReadIn(copy([own[name]])).length > 0 ? '' : (typeNow(own[name]) ?? '') };
    const value = outputs[sender.prefix + name];
    if (value !== undefined) return { value, type: definitions.outputs[sender.prefix + name]?.type ?? typeNow(value) ?? '' };
    report({
      code: 'missing-producer',
      message: `message "${message.name}" passes "${name}", which is an output of neither workflow "${sender.plan.name}" nor its part`,
      location: message.location,
      hint: suggestOrList(name, namesIn(sender, 'outputs'), 'outputs'),
    });
    return undefined;
  }

  /**
   * @param {Passing} message
   * @param {Workflow} receiver
   * @param {string} name
   * @returns {{name: string, type: string} | undefined} The input as get_input names it. Undefined after a report.
   */
  consumer(message, receiver, name) {
    const { plan, prefix } = receiver;
    const { location } = message;
    if (plan.inputs !== undefined && Object.hasOwn(plan.inputs, name)) return { name, type: plan.inputs[name].type };
    const { inputs, definitions } = clout.properties.tosca;
    if (!(prefix + name in inputs)) {
      const complaint = `sets "${name}", which is an input of neither workflow "${plan.name}" nor its part`;
      report({ code: 'unknown-input', message: `message "${message.name}" ${complaint}`, location, hint: suggestOrList(name, namesIn(receiver, 'inputs'), 'inputs') });
      return undefined;
    }
    this.fixed ??= new Map(
      vertexesOfKind('NodeTemplate').flatMap(([, { properties: node }]) =>
        [node.properties, node.attributes, node.capabilities].flatMap(inputsReadIn).map((argument) => [argument.$primitive, node.name]),
      ),
    );
    if (!this.fixed.has(prefix + name)) return { name: prefix + name, type: definitions.inputs[prefix + name]?.type };
    report({
      code: 'unsupported',
      message: `message "${message.name}" sets input "${prefix + name}", which the values of node "${this.fixed.get(prefix + name)}" read before anything runs`,
      location,
      hint: 'a message can set an input that only operations and workflows read',
    });
    return undefined;
  }

  /**
   * Binds the participants' inputs, and checks that each has a value when it is read.
   * @param {Workflow[]} workflows
   * @param {string[] | undefined} opened The inputs, as PARTICIPANT/INPUT, that come from outside. Undefined: all that no message sets.
   * @param {SourceLocation} [location]
   * @returns {{inputs?: Named<any>, outputs?: Named<Value>}} Those of the plan.
   */
  finish(workflows, opened, location) {
    /** @type {Map<string, any>[]} */
    const [inputs, outputs] = [new Map(), new Map()];
    const unused = new Set(opened);
    for (const workflow of workflows) {
      const deliveries = this.deliveries.get(workflow) ?? [];
      const passed = new Set(deliveries.flatMap((delivery) => Array.from(delivery.inputs)));
      const declared = workflow.plan.inputs ?? {};
      const names = Array.from(new Set([...Object.keys(declared), ...passed]));
      for (const name of names) {
        const definition = Object.hasOwn(declared, name) ? declared[name] : undefined;
        const isOpen = unused.delete(`${workflow.name}/${name}`) || (opened === undefined && !passed.has(name)) || deliveries.length === 0;
        const isRequired = (definition ?? clout.properties.tosca.definitions.inputs[name])?.required && definition?.default === undefined;
        if (definition !== undefined && (isOpen || !isRequired)) inputs.set(workflow.variable(name), definition);
        else if (isRequired && (definition !== undefined || evaluate(clout.properties.tosca.inputs[name]).value == null)) checkProduced(workflow, name, deliveries, location);
      }
      if (names.length > 0) workflow.participant.sphere.inputs = Object.fromEntries(names.map((name) => [name, workflow.variable(name)]));
      addOutputs(workflow, new Set(names), passed, outputs);
    }
    for (const name of unused) {
      report({ code: 'unknown-input', message: `the choreography takes "${name}" from outside, which is not an input of a participant's workflow`, location, hint: 'write PARTICIPANT/INPUT' });
    }
    const named = (/** @type {Map<string, any>} */ entries) => (entries.size > 0 ? Object.fromEntries(entries) : undefined);
    return { inputs: named(inputs), outputs: named(outputs) };
  }
}

/**
 * @param {Workflow} workflow
 * @param {string} input A required one.
 * @param {Delivery[]} deliveries
 * @param {SourceLocation | undefined} location
 */
function checkProduced(workflow, input, deliveries, location) {
  const subject = `input "${input}" of participant "${workflow.name}"`;
  const problem = { code: 'missing-producer', location: deliveries[0]?.message.location ?? location };
  const giving = deliveries.filter((delivery) => delivery.inputs.has(input));
  if (giving.length === 0) {
    const hint = `add it to a message's data, give it a default, or list ${workflow.name}/${input} under the choreography's inputs`;
    report({ ...problem, message: `${subject} has no producer`, hint });
    return;
  }
  const lacking = new Map(deliveries.filter((delivery) => !delivery.inputs.has(input)).map((delivery) => [delivery.receives, delivery.message]));
  const sure = giving.filter((delivery) => !lacking.has(delivery.receives));
  if (sure.length === 0) {
    const rival = lacking.get(giving[0].receives);
    report({ ...problem, message: `${subject} has no producer if message "${rival?.name}" wins its race`, location: rival?.location });
    return;
  }
  if (sure.some((delivery) => workflow.starters.includes(delivery.receives[0]))) return;
  const early = stepsBefore(workflow.participant.steps, sure.flatMap((delivery) => delivery.receives)).find((step) => inputsOf(step).has(input));
  if (early === undefined) return;
  report({
    ...problem,
    message: `${subject} has no producer before ${describe(early)}, which reads it without waiting for message "${sure[0].message.name}"`,
    location: sure[0].message.location,
  });
}

/**
 * @param {Step[]} steps
 * @param {Step[]} receives
 * @returns {Step[]} Those that follow none of the receives.
 */
function stepsBefore(steps, receives) {
  /** @type {Map<string, Step[]>} */
  const successors = new Map();
  for (const step of steps) for (const id of sourcesOf(step)) addTo(successors, id, step);
  const later = new Set(receives);
  for (const step of later) for (const next of successors.get(step.id) ?? []) later.add(next);
  return steps.filter((step) => !later.has(step));
}

/**
 * The plan's outputs are evaluated outside all spheres, where a participant's inputs have their full names.
 * @param {Workflow} workflow
 * @param {Set<unknown>} inputs
 * @param {Set<unknown>} passed Those that messages set.
 * @param {Map<string, Value>} outputs
 */
function addOutputs(workflow, inputs, passed, outputs) {
  for (const [name, original] of Object.entries(workflow.plan.outputs ?? {})) {
    const value = copy(original);
    const read = inputsReadIn(value).filter((argument) => inputs.has(argument.$primitive));
    // Such an output can still be passed on in a message, which is sent from inside the sphere.
    if (read.some((argument) => passed.has(argument.$primitive))) continue;
    for (const argument of read) argument.$primitive = workflow.variable(String(argument.$primitive));
    outputs.set(workflow.variable(name), value);
  }
}

module.exports = { DataFlow, inputsOf };
