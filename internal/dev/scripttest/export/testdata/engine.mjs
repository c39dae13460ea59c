// Reads a JSON list of runs, has bpmn-moddle parse and bpmn-engine execute each, and prints what they did.
import { readFileSync } from 'node:fs';
import { Engine } from 'bpmn-engine';
import { BpmnModdle } from 'bpmn-moddle';

// A slow task ends when the task that `slow` names for it has started, or else after this many turns.
const PATIENCE = 2000;

async function execute({ source, faults, unmet, slow }, number) {
  const { warnings } = await new BpmnModdle().fromXML(source);
  const events = [];
  const bind = (activity) => {
    if (activity.type !== 'bpmn:ServiceTask') return;
    const position = activity.behaviour.position;
    activity.behaviour.Service = class {
      execute(_, done) {
        events.push({ position, starts: true });
        const fault = faults?.[position];
        if (fault !== undefined && activity.environment.variables.faults) activity.environment.variables.faults[position] = fault;
        // Turns of the event loop vary the order, and do so repeatably, as timers would not.
        let turns = (position * 7 + number * 3) % 5;
        const wait = () => {
          if (turns-- > 0) return setImmediate(wait);
          if (slow?.[position] !== undefined && !events.some((event) => event.position === slow[position]) && turns > -PATIENCE) return setImmediate(wait);
          events.push({ position });
          done(fault === undefined ? undefined : new Error(fault));
        };
        setImmediate(wait);
      }
    };
  };
  const holds = ({ step, link }) => !(unmet ?? []).includes([step, link].join(' ').trim());
  const moddleOptions = {
    partitura: {
      name: 'Partitura',
      uri: 'urn:partitura:plan:1',
      prefix: 'partitura',
      types: [{ name: 'Work', isAbstract: true, extends: ['bpmn:ServiceTask'], properties: [{ name: 'position', isAttr: true, type: 'Integer' }] }],
    },
  };
  const engine = new Engine({ source, moddleOptions, extensions: { bind }, services: { holds } });
  const result = { warnings: warnings.map(({ message }) => message), events };
  try {
    const [execution] = await Promise.all([engine.waitFor('end'), engine.execute()]);
    return { ...result, ...execution.environment.output };
  } catch (error) {
    return { ...result, error: error.message };
  }
}

const results = [];
for (const run of JSON.parse(readFileSync(0, 'utf8'))) results.push(await execute(run, results.length));
process.stdout.write(JSON.stringify(results));
