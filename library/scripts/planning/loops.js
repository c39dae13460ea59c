// Explains why a plan cannot be put in order.
'use strict';

const { notesOn, reportOnce, showLoop } = require('../base/problems');
const { locationOfLink, unitFinder } = require('./topology');
const { describe } = require('./wording');

/**
 * @param {Planning.Request} request
 * @param {Step[]} cycle Each waits for the one before it.
 * @param {Planning.Topology} [old]
 */
function reportLoop(request, cycle, old) {
  const find = unitFinder(request.topology);
  const findOld = old && unitFinder(old);
  /** @param {Step} step */
  const unitOf = (step) => (step.old ? findOld?.(step) : find(step));
  /** @type {(source?: Planning.Unit, target?: Planning.Unit) => Planning.Link | undefined} */
  const linkBetween = (source, target) => source?.outgoing.find((link) => link.target === target);

  const waits = cycle.map((step, at) => ({ step, earlier: cycle[(at || cycle.length) - 1] })).reverse();
  const crossings = waits.filter(({ step, earlier }) => unitOf(step) !== unitOf(earlier));
  const shown = crossings.length > 0 ? crossings : waits.slice(-1);
  const notes = notesOn(shown, ({ step, earlier }) => {
    const link = linkBetween(unitOf(step), unitOf(earlier)) ?? linkBetween(unitOf(earlier), unitOf(step));
    const isWritten = step.origin !== undefined && earlier.origin !== undefined;
    if (link === undefined || isWritten)
      return { message: `${describe(step)} waits for ${describe(earlier)}`, location: step.location };
    const reason = `by requirement "${link.relation.name}" of "${link.source.node.name}"`;
    return { message: `${describe(step)} waits for ${describe(earlier)}, ${reason}`, location: locationOfLink(link) };
  });
  const names = shown.map(({ step }) => unitOf(step)?.id ?? step.origin ?? step.id);
  reportOnce({
    code: 'cycle',
    message: `workflow "${request.name}" cannot be ordered, because each waits for the next: ${showLoop(names)}`,
    location: notes[0]?.location,
    notes,
    hint: 'remove one of these requirements, or give its relationship a weaving that does not wait',
  });
}

module.exports = { reportLoop };
