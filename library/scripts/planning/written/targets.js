// Finds the instances and relationships that a written step or a precondition is about.
'use strict';

const { clout, evaluate, validate } = require('partitura');
const { reportUnknown } = require('../../base/known');
const { reportOnce, warnOnce } = require('../../base/problems');
const { isA, kindOf } = require('../../graph/graph');
const { about } = require('../steps');
const { partsOf } = require('../topology');

/**
 * @typedef {Planning.Unit} Unit
 * @typedef {import('./read').WrittenStep} WrittenStep
 */

/** Any other `operation_host` on a group picks members, by name or by type. */
const HOST_WORDS = ['SELF', 'HOST', 'SOURCE', 'TARGET', 'ORCHESTRATOR'];

/**
 * @param {Planning.Topology} topology
 * @param {string} id Of a node or a group.
 * @param {boolean} [reachesSelected] Whether a stand-in means the node of another part that it is bound to.
 * @returns {Unit[]}
 */
function unitsOf(topology, id, reachesSelected = true) {
  const vertex = clout.vertexes[id];
  if (kindOf(vertex) === 'Group')
    return vertex.edgesOut.flatMap((edge) => (kindOf(edge) === 'Member' ? unitsOf(topology, edge.targetID, reachesSelected) : []));
  const { name, selected } = vertex.properties;
  if (reachesSelected && selected !== undefined && selected.document === undefined) {
    const units = topology.nodes.get(selected.node)?.units.filter((unit) => (unit.instance ?? 0) === (selected.index ?? 0));
    return units ?? partsOf(topology).get(selected.index === undefined ? selected.node : `${selected.node}[${selected.index}]`) ?? [];
  }
  // A node that has been substituted stands for the nodes that implement it.
  return topology.nodes.get(name)?.units ?? partsOf(topology).get(name) ?? [];
}

/**
 * @param {Unit[]} units
 * @param {string | undefined} requirement
 * @returns {Planning.Target[]}
 */
function targetsOn(units, requirement) {
  if (requirement === undefined) return units.map((unit) => ({ unit }));
  return units.flatMap((unit) =>
    unit.outgoing.filter((link) => link.relation.name === requirement).map((link) => ({ unit, link })),
  );
}

/**
 * @param {Evaluation | Verdict} result
 * @param {string} what
 * @param {WrittenStep} step
 * @returns {boolean} False after reporting why there is no answer.
 */
function isKnown({ problem, unknown }, what, step) {
  if (problem !== undefined) reportOnce(problem);
  if (unknown === undefined) return problem === undefined;
  if (unknown.sealed !== undefined) {
    reportUnknown(unknown, `"${what}" of step "${step.name}"`, step.properties.location);
    return false;
  }
  const isInput = unknown.reason === 'input';
  reportOnce({
    code: isInput ? 'unbound-input' : 'invalid-value',
    message: `"${what}" of step "${step.name}" needs the ${unknown.reason} "${unknown.name}", which has no value when the plan is made`,
    location: step.properties.location,
    hint: isInput ? 'it must be an input of the topology, given with -i' : 'test attributes in "filter"',
  });
  return false;
}

/**
 * @param {Value | undefined} written
 * @param {string} what
 * @param {WrittenStep} step
 * @returns {number[] | undefined} Undefined if it is absent, or after reporting that it is not made of counts.
 */
function countsOf(written, what, step) {
  const value = written && step.bind ? step.bind(written) : written;
  if (value === undefined) return undefined;
  const result = evaluate(value);
  if (!isKnown(result, what, step)) return undefined;
  const numbers = Array.isArray(result.value) ? Array.from(result.value) : [result.value];
  if (numbers.every((number) => Number.isInteger(number) && Number(number) >= 0)) return /** @type {number[]} */ (numbers);
  reportOnce({
    code: 'invalid-value',
    message: `"${what}" of step "${step.name}" takes whole numbers from 0`,
    location: step.properties.location,
  });
  return undefined;
}

/**
 * @param {Unit} unit
 * @param {Partial<Filter> & {type?: string}} query
 * @param {WrittenStep} step
 * @returns {boolean}
 */
function matches(unit, query, step) {
  const node = unit.node.properties;
  if (query.type !== undefined && !isA(node, query.type)) return false;
  const site = { vertex: unit.node.vertexID, index: unit.instance };
  /** @type {(tests: Named<Value[]>, values: Named<Value>) => boolean} */
  const passes = (tests, values) =>
    Object.keys(tests).every((name) => {
      if (name === '$node_filter') {
        return tests[name].every((condition) => {
          const result = evaluate(condition, site);
          return isKnown(result, 'node_filter', step) && result.value === true;
        });
      }
      if (values[name] === undefined) return false;
      const verdict = validate(tests[name], site, values[name]);
      return isKnown(verdict, 'node_filter', step) && verdict.needs === undefined;
    });
  const ofCapabilities = query.capabilityPropertyValidators ?? {};
  return (
    passes(query.nodeTemplatePropertyValidators ?? {}, node.properties) &&
    Object.keys(ofCapabilities).every((wanted) =>
      Object.keys(node.capabilities).some((name) => {
        const capability = node.capabilities[name];
        return (name === wanted || isA(capability, wanted)) && passes(ofCapabilities[wanted], capability.properties);
      }),
    )
  );
}

/**
 * @param {Unit[]} candidates
 * @param {WrittenStep} step
 * @returns {Unit[]}
 */
function pick(candidates, step) {
  const { subset: instances, location } = step.properties;
  let units = candidates.filter((unit) => matches(unit, instances, step));
  const indexes = countsOf(instances.indexes, 'indexes', step);
  if (indexes !== undefined) {
    const present = new Set(candidates.map((unit) => unit.instance ?? 0));
    for (const index of indexes.filter((wanted) => !present.has(wanted))) {
      reportOnce({
        code: 'invalid-value',
        message: `step "${step.name}" names instance ${index}, and the indexes of its target end at ${present.size - 1}`,
        location,
      });
    }
    const wanted = new Set(indexes);
    units = units.filter((unit) => wanted.has(unit.instance ?? 0));
  }
  units = units.slice(countsOf(instances.skip, 'skip', step)?.[0] ?? 0);
  const count = countsOf(instances.count, 'count', step)?.[0] ?? units.length;
  if (count > units.length) {
    reportOnce({
      code: 'invalid-value',
      message: `step "${step.name}" asks for ${count} instances, and there are ${units.length}`,
      location,
    });
  }
  return units.slice(0, count);
}

/**
 * @param {Planning.Request} request
 * @param {WrittenStep} step
 * @returns {Planning.Target[] | undefined} Undefined for a step that has no target.
 */
function targetsOf(request, step) {
  const { subset: instances, relationship, operationHost, location } = step.properties;
  if (step.target === undefined && instances === undefined) return undefined;
  // A selected node's own part installs it and sets its states.
  const doesWork = step.activities.some((activity) => activity.delegate === undefined && activity.setNodeState === undefined);
  let units = step.target === undefined ? request.units : unitsOf(request.topology, step.target, doesWork);
  if (groupOf(step) !== undefined && operationHost !== undefined && !HOST_WORDS.includes(operationHost)) {
    units = units.filter(({ node }) => `/${node.name}`.endsWith(`/${operationHost}`) || isA(node.properties, operationHost));
    if (units.length === 0) {
      warnOnce({ code: 'no-effect', message: `no member of the group of step "${step.name}" is "${operationHost}"`, location });
    }
  }
  return targetsOn(instances === undefined ? units : pick(units, step), relationship);
}

/**
 * @param {WrittenStep} step
 * @returns {any} The properties of its target, if that is a group.
 */
function groupOf(step) {
  const vertex = step.target === undefined ? undefined : clout.vertexes[step.target];
  return vertex !== undefined && kindOf(vertex) === 'Group' ? vertex.properties : undefined;
}

/**
 * @param {string} name
 * @param {Value[]} values
 * @returns {Value}
 */
function call(name, ...values) {
  return { $functionCall: { name: `tosca.function.${name}`, arguments: values } };
}

const IS_STARTED = call('equal', call('get_attribute', { $primitive: 'SELF' }, { $primitive: 'state' }), {
  $primitive: 'started',
});

/**
 * @param {Planning.Target | undefined} target
 * @param {Value[]} conditions
 * @param {Named<boolean> | undefined} available For each requirement, whether its targets must be started or must not.
 * @param {SourceLocation | undefined} location
 * @returns {Test[]}
 */
function testsOn(target, conditions, available, location) {
  /** @type {(on: Planning.Target | undefined, rest: Test) => Test} */
  const test = (on, rest) => Object.assign(on === undefined ? {} : about({}, on.unit, on.link), rest, { location });
  const tests = Array.from(conditions, (condition) => test(target, { condition }));
  if (available === undefined || target === undefined) return tests;
  for (const name of Object.keys(available)) {
    const links = target.unit.outgoing.filter((link) => link.relation.name === name);
    for (const link of links)
      tests.push(test({ unit: link.target }, available[name] ? { condition: IS_STARTED } : { condition: IS_STARTED, not: true }));
    if (links.length === 0 && available[name]) tests.push(test(target, { condition: { $primitive: false } }));
  }
  return tests;
}

/**
 * @param {Planning.Topology} topology
 * @param {any} workflow A Workflow vertex's properties.
 * @returns {Test[]} One for each condition and instance.
 */
function preconditionsOf(topology, workflow) {
  return Array.from(workflow.preconditions).flatMap(({ target, relationship, condition, available, location }) => {
    const targets = target === undefined ? [undefined] : targetsOn(unitsOf(topology, target), relationship);
    return targets.flatMap((on) => testsOn(on, condition, available, location));
  });
}

module.exports = { HOST_WORDS, unitsOf, targetsOf, groupOf, countsOf, testsOn, preconditionsOf };
