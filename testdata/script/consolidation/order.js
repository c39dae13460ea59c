// Prints, for each operation or task of a plan, the nearest ones that it waits for.
'use strict';

const { args, output } = require('partitura');
const { predecessors } = require('tosca.planning.model');

const plan = require('tosca.planning.plans').get(args.workflow ?? 'install', args);
if (plan !== undefined) {
  const before = predecessors(plan);
  const isWork = (at) => (plan.steps[at]?.operation ?? plan.steps[at]?.task) !== undefined;
  const ancestors = (at) => {
    const found = new Set(before[at]);
    for (const earlier of found) for (const next of before[earlier]) found.add(next);
    return Array.from(found).filter(isWork);
  };
  const lines = plan.steps.flatMap((step, at) => {
    if (!isWork(at)) return [];
    const all = ancestors(at);
    const nearest = all.filter((earlier) => !all.some((other) => ancestors(other).includes(earlier)));
    return [[step.id, 'after', ...nearest.map((earlier) => plan.steps[earlier].id).sort()].join(' ').replace(/ after$/, '')];
  });
  output(`${lines.sort().join('\n')}\n`);
}
