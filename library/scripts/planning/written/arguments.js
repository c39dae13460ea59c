// Lets a step pick its instances by an input of its workflow, which -a gives as the plan is made.
'use strict';

const { reportOnce } = require('../../base/problems');
const { rewrite } = require('./bindings');

/**
 * @param {string} text A number, or a list of them.
 * @returns {Value} What is no number stays text, for the caller to refuse.
 */
function countsIn(text) {
  /** @type {(item: string) => Value} */
  const read = (item) => ({ $primitive: /^\s*\d+\s*$/.test(item) ? Number(item) : item });
  const items = /^\s*\[(.*)\]\s*$/s.exec(text)?.[1];
  return items === undefined ? read(text) : { $list: items.trim() === '' ? [] : items.split(',').map(read) };
}

/**
 * @param {any} workflow A Workflow vertex's properties.
 * @param {Named<string> | undefined} args Undefined for a workflow that is inlined.
 * @param {Set<string>} used Gets the inputs that are read.
 * @returns {(value: Value) => Value | undefined} Puts the workflow's inputs into a value. Undefined if one has none.
 */
function binderFor(workflow, args, used) {
  return (value) => {
    let isComplete = true;
    const bound = rewrite(value, (call) => {
      const name = String(call.arguments[0]?.$primitive);
      if (call.name !== 'tosca.function.get_input' || !Object.hasOwn(workflow.inputs, name)) return undefined;
      if (args === undefined || call.arguments.length > 1) {
        const message = `instances are picked only by a whole input of the workflow that is run, and "${name}" of "${workflow.name}" is not one`;
        reportOnce({ code: 'unsupported', message, location: /** @type {SourceLocation} */ (call) });
      }
      used.add(name);
      const given = args !== undefined && Object.hasOwn(args, name) ? countsIn(args[name]) : workflow.inputs[name].default;
      isComplete &&= given !== undefined;
      return given;
    });
    return isComplete ? bound : undefined;
  };
}

module.exports = { binderFor };
