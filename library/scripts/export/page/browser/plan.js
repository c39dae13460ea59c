// Draws a plan.
'use strict';

const { placeBoxes } = require('./boxes');
const { button, describeEntity, drawBox, html, listed, measurer, svg } = require('./elements');

/**
 * @param {string[]} lines
 * @returns {HTMLElement[]}
 */
function paragraphs(lines) {
  return lines.map((line) => html('p', [line]));
}

/**
 * @param {Page.Step} step
 * @param {Page.Navigation} navigation
 * @returns {HTMLElement[]}
 */
function describeStep({ id, subject, action, terms, details, node, place, participant }, navigation) {
  return [
    ...describeEntity({ name: action || id, type: id, kind: 'step', place, sections: [] }),
    ...listed('Node', node === undefined ? [] : [button(subject, () => navigation.showNode(node))]),
    ...listed('Participant', paragraphs(participant === undefined ? [] : [participant])),
    ...listed('When', paragraphs(terms)),
    ...listed('Details', paragraphs(details)),
  ];
}

/**
 * @param {Page.Plan} plan
 * @param {boolean} showsStates
 * @param {Page.Navigation} navigation
 * @returns {Page.Scene}
 */
function drawPlan(plan, showsStates, navigation) {
  const points = showsStates ? plan.withStates : plan.withoutStates;
  const steps = points.map(({ position }) => (position === undefined ? undefined : plan.steps[position]));
  const labels = steps.map((step) => step && [step.subject, step.action, ...step.terms].filter(Boolean));
  const measure = measurer();
  const sizes = labels.map((lines) => (lines === undefined ? { width: 8, height: 8 } : measure(lines)));
  const { width, height, boxes, arrows } = placeBoxes(sizes, points.map(({ before }) => before), 22);
  const element = svg('g', {});
  const linesOf = points.map(() => /** @type {SVGElement[]} */ ([]));
  for (const { from, to, points: corners } of arrows) {
    const line = element.appendChild(svg('g', { class: 'line' }, [svg('path', { d: `M${corners.join('L')}` })]));
    linesOf[from].push(line);
    linesOf[to].push(line);
  }
  /** @type {Page.Item[]} */
  const items = [];
  steps.forEach((step, at) => {
    const box = boxes[at];
    if (step === undefined) {
      element.append(svg('circle', { cx: box.x + 4, cy: box.y + 4, r: 4 }));
      return;
    }
    items.push({
      title: step.subject || step.id,
      subtitle: step.action,
      box,
      element: element.appendChild(drawBox(box, labels[at] ?? [], step.kind)),
      lines: linesOf[at],
      words: [step.id, step.subject, step.action, ...step.terms, ...step.details].join('\n'),
      describe: () => describeStep(step, navigation),
    });
  });
  const type = `Steps shown: ${items.length} of ${plan.steps.length}.`;
  const describe = () => [...describeEntity({ ...plan, type, kind: 'plan', sections: [] }), ...listed('Only if', paragraphs(plan.needs))];
  return { width, height, element, items, describe };
}

module.exports = { paragraphs, describeStep, drawPlan };
