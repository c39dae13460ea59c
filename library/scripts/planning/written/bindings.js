// Hands the inputs of an `inline` activity to the steps of the inlined workflow.
'use strict';

const { clout } = require('partitura');
const { reportOnce } = require('../../base/problems');

const READS_A_PATH = ['get_input', 'get_property', 'get_attribute'].map((name) => `tosca.function.${name}`);

/**
 * @param {Value} value
 * @param {(call: Call) => Value | undefined} replace Sees each call after its arguments.
 * @returns {Value}
 */
function rewrite(value, replace) {
  if (value === null || typeof value !== 'object') return value;
  const { $list, $map, $functionCall: call, $key } = value;
  /** @param {Value[]} items */
  const each = (items) => Array.from(items, (item) => rewrite(item, replace));
  /** @type {Value} */
  let result = value;
  if ($list !== undefined) result = { $list: each($list) };
  else if ($map !== undefined) result = { $map: each($map) };
  else if (call !== undefined) {
    const rewritten = { ...call, arguments: each(call.arguments ?? []) };
    result = replace(rewritten) ?? { $functionCall: rewritten };
  }
  return $key === undefined || result === value ? result : { ...result, $key: rewrite($key, replace) };
}

/**
 * @param {Value} value
 * @param {Value[]} path
 * @returns {Value | undefined} The part of the value at the path, if that can be written as a value.
 */
function select(value, path) {
  if (path.length === 0) return value;
  const call = value.$functionCall;
  if (call !== undefined) {
    return READS_A_PATH.includes(call.name) ? { $functionCall: { ...call, arguments: [...call.arguments, ...path] } } : undefined;
  }
  const key = path[0].$primitive;
  const part = value.$list?.[Number(key)] ?? value.$map?.find((entry) => key !== undefined && entry.$key?.$primitive === key);
  return part && select({ ...part, $key: undefined }, path.slice(1));
}

/**
 * Returns the inputs that an activity gives to a workflow, with the defaults of the others.
 * @param {Planning.Activity} activity
 * @param {Named<any>} declared The inlined workflow's input definitions.
 * @param {Named<any>} outer Those of the workflow that inlines it, whose values pass through by name.
 * @param {string | undefined} self The node that SELF means in the activity.
 * @returns {Map<string, Value>}
 */
function bindingsOf(activity, declared, outer, self) {
  const { workflow, inputs } = /** @type {Planning.Invocation} */ (activity.inline);
  /** @type {Map<string, Value>} */
  const bindings = new Map();
  /** @param {Call} call */
  const nameSelf = (call) => {
    if (self === undefined || call.name === 'tosca.function.get_input' || !call.name.startsWith('tosca.function.get_'))
      return undefined;
    if (call.arguments[0]?.$primitive !== 'SELF') return undefined;
    return { $functionCall: { ...call, arguments: [{ $primitive: self }, ...call.arguments.slice(1)] } };
  };
  for (const [name, value] of Object.entries(inputs ?? {})) bindings.set(name, rewrite(value, nameSelf));
  for (const name of Object.keys(declared)) {
    if (bindings.has(name) || Object.hasOwn(outer, name)) continue;
    if (declared[name].default !== undefined) bindings.set(name, declared[name].default);
    else if (Object.hasOwn(clout.properties.tosca.inputs, name)) continue;
    else if (!declared[name].required) bindings.set(name, { $primitive: null });
    else
      reportOnce({
        code: 'missing-input',
        message: `workflow "${workflow}" is inlined without its input "${name}"`,
        location: activity.location,
      });
  }
  return bindings;
}

/**
 * @param {Named<Value> | undefined} inner What a step has from workflows inlined further in.
 * @param {Map<string, Value>} bindings
 * @returns {Named<Value>} Both, with the inner values reading the outer ones.
 */
function nest(inner, bindings) {
  /** @param {Call} call */
  const substitute = (call) => {
    const [name, ...path] = call.arguments;
    const bound = call.name === 'tosca.function.get_input' ? bindings.get(String(name?.$primitive)) : undefined;
    const selected = bound && select(bound, path);
    if (bound !== undefined && selected === undefined) {
      const message = `cannot take a part of input "${name.$primitive}" to hand it to a further inlined workflow`;
      reportOnce({
        code: 'unsupported',
        message,
        location: /** @type {SourceLocation} */ (call),
        hint: 'hand over the whole input',
      });
    }
    return selected;
  };
  const rewritten = Object.entries(inner ?? {}).map(([name, value]) => [name, rewrite(value, substitute)]);
  return Object.fromEntries([...bindings, ...rewritten]);
}

module.exports = { bindingsOf, nest, rewrite };
