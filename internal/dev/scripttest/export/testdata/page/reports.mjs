// The cases of an update, and of a deployment.
import assert from 'node:assert/strict';
import { holds, includes } from './reader.mjs';

export const reports = {
  async 'an update shows what will change'(reader) {
    const sight = await reader.open('update');
    assert.deepEqual([sight.views, sight.notice], [['Changes', 'update'], 'Update: 1 to remove, 1 to replace, 2 to add, 1 to reconfigure, 1 to rewire.']);
    const marks = Object.fromEntries(sight.boxes.map(({ name, lines }) => [name, lines[2]]));
    assert.deepEqual(marks, {
      vm: undefined, db: '! replace', web: '~ reconfigure', proxy: '~ rewire', cache: '+ add', 'worker ×3': '+ add 1', legacy: '− remove',
    });
    assert.ok(holds(sight.box('vm').edges, sight.box('legacy').edges));
    const marked = (tone) => sight.arrows.filter(({ classes }) => classes.includes(tone)).map(({ name }) => name);
    assert.deepEqual([marked('add'), marked('remove')], [['proxy: uses → cache'], ['proxy: uses → legacy']]);
    assert.deepEqual(sight.sections['Inputs that change'], ['port 80 8080', 'password ******** ********']);
    includes((await reader.select('legacy')).panel, 'old and slow');
    includes((await reader.select('proxy')).panel, 'Disconnects uses → legacy', 'Connects uses → cache');
    await reader.select('db');
    assert.deepEqual(await reader.texts('#panel pre > *'), ['echo version 1', 'echo version 2', 'sync', 'echo really', 'exit']);
    assert.deepEqual((await reader.texts('#panel small:has(+ pre)')).map((text) => text.replace(/.*, /, '')), ['from line 2', 'from line 4', 'from line 6']);
    includes((await reader.select('web')).panel, 'Reconnects uses → db');
    assert.deepEqual((await reader.texts('#panel dd :is(del, ins)')).slice(0, 2), ['80', '8080']);
  },

  async 'a change stands out in a large topology (Chromium)'(reader) {
    const { scale, named } = await reader.open('crowd');
    assert.ok(scale < 0.33);
    assert.deepEqual(named('add'), ['app410']);
    const stroke = await reader.page.$eval('#scene .add rect', (rect) => [getComputedStyle(rect).strokeWidth, getComputedStyle(rect).vectorEffect]);
    assert.deepEqual(stroke, ['3px', 'non-scaling-stroke']);
    const names = await reader.texts('#scene .distant');
    assert.deepEqual([names.length, names.includes('vm')], [411, false]);
  },

  async 'an update has its plan'(reader) {
    const sight = await reader.open('update', '#view=update');
    assert.deepEqual(sight.box('cache').lines, ['cache', 'Standard.create() on vm']);
    await reader.search('legacy old');
    includes((await reader.press('Enter')).panel, 'It runs as the deployed Clout has it');
  },

  async 'a deployment shows what is there now'(reader) {
    const sight = await reader.open('status');
    assert.deepEqual(sight.views, ['Instances', 'Run 1, install']);
    assert.match(sight.notice, /^Run 1, install: failed\. Instances: \d started, .*1 error/);
    assert.deepEqual([sight.named('bad'), sight.box('db').lines[2], sight.box('proxy').lines[2]], [['web'], 'started', 'initial']);
    assert.match(sight.box('worker ×2').lines[2], /^\d started/);
    const worker = await reader.select('worker ×2');
    assert.match(worker.sections['What is there now'][0], /^started ?worker\[0\] host vm address 10\.0\.0\.7$/);
    assert.deepEqual(Object.keys(worker.sections).filter((title) => title.startsWith('Attributes')), []);
    assert.deepEqual((await reader.follow('host')).sections['Attributes before any run'], ['state initial']);
  },

  async 'a run shows its steps, times and logs'(reader) {
    await reader.open('status');
    const run = await reader.follow('Show its steps and logs');
    assert.deepEqual(run.named('bad'), ['web']);
    assert.ok(holds(run.canvas, run.boxes.find(({ classes }) => classes.includes('bad')).edges), 'the failed step is out of view');
    assert.match(run.box('db').lines.at(-1), /^succeeded, [\d.]+ m?s$/);
    assert.match(run.sections.Times[0], /\d{4}-\d\d-\d\dT.*: succeeded/);
    await reader.search('is taken');
    const failed = await reader.press('Enter');
    includes(failed.panel, 'exit status 3', '<b>port 80</b> is taken, password ********', 'attempts');
  },
};
