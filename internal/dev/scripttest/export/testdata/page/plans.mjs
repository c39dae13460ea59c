// The cases of plans.
import assert from 'node:assert/strict';
import { holds, includes } from './reader.mjs';

export const plans = {
  async 'a step tells what it waits for, its stage and its chain'(reader) {
    await reader.open('shop', '#view=install');
    const sight = await reader.select('api');
    includes(sight.panel, 'Stage 4 of 5, on the longest chain');
    assert.deepEqual(sight.sections['Waits for'], ['east: delegate install', 'orders: becomes started']);
    assert.deepEqual(sight.sections['Followed by'], ['storefront: Standard.start() on east']);
    const chain = ['west', 'postgres', 'orders', 'api', 'storefront'];
    assert.deepEqual(sight.sections['Longest chain through it'].map((entry) => entry.split(':')[0]), chain);
    assert.deepEqual([sight.named('chain'), sight.named('near')], [chain, ['east', 'orders', 'storefront']]);
    const nginx = await reader.select('nginx');
    assert.deepEqual(nginx.named('chain'), ['east', 'nginx', 'storefront']);
    assert.deepEqual(nginx.arrows.slice(-2).map(({ name }) => name).sort(), ['nginx waits for east', 'storefront waits for nginx'], 'other arrows hide its own');
    const node = await reader.follow('Show nginx in the topology');
    assert.deepEqual([node.view, node.named('selected')], ['Topology', ['nginx']]);
    assert.equal((await reader.follow('nginx: becomes deleted')).view, 'uninstall');
  },

  async 'a plan is readable at first sight, in words'(reader) {
    const sight = await reader.open('lamp', '#view=install');
    assert.ok(13 * sight.scale >= 12, `names are ${13 * sight.scale} px high`);
    assert.ok(sight.boxes.every(({ edges }) => holds(sight.canvas, edges)));
    assert.deepEqual(sight.box('mysql').lines, ['mysql', 'send endpoint, database, password']);
    const wire = await reader.select('wire');
    assert.deepEqual(wire.sections['Waits for'], ['mysql: send endpoint, database, password by a message']);
    assert.doesNotMatch(JSON.stringify([sight.boxes, sight.arrows, sight.panel, wire.panel]), /:\/|->/);
  },

  async 'an imported choreography has no nodes, and its messages are in words'(reader) {
    assert.equal((await reader.open('choreography')).notice, 'This Clout has no nodes.');
    const { boxes } = await reader.follow('lamp', 'nav');
    assert.deepEqual(boxes.slice(0, 2).map(({ lines }) => lines), [['coordination', 'Start'], ['coordination', 'send cloud']]);
  },

  async 'conditions and failures are in words'(reader) {
    const sight = await reader.open('backup', '#view=backup');
    assert.deepEqual(sight.box('step recover').lines, ['step recover', 'if back_up fails']);
    assert.ok(sight.legend.includes('on failure') && !sight.named('chain').includes('step recover'));
    assert.ok(sight.sections['Only if'].includes('db: is_master = true'));
  },

  async 'a wait for a part of a step says so, and hides no other'(reader) {
    await reader.open('partial');
    await reader.follow('install', 'nav');
    assert.deepEqual((await reader.select('early')).sections['Waits for'], ['first: becomes started only as far as created']);
    assert.deepEqual((await reader.select('late')).sections['Waits for'], ['early: becomes started', 'first: becomes started']);
  },

  async 'a large plan opens as an overview by stage and host'(reader) {
    await reader.open('large', '#view=install');
    assert.deepEqual(await reader.texts('#overview thead th'), ['Host200 hosts', 'Stage 1200 steps', 'Stage 2400 steps', 'Stage 3200 steps', 'Stage 4200 steps']);
    assert.deepEqual(await reader.texts('#overview tr:nth-child(4) > *'), ['vm3', 'vm3', 'dbms3, web3', 'db3', 'app3']);
    const host = await reader.follow('vm3', '#overview th');
    assert.deepEqual(host.boxes.map(({ name }) => name), ['vm3', 'dbms3', 'web3', 'db3', 'app3']);
    includes(host.notice, '5 of 1000 steps, on vm3');
    await reader.search('app137');
    const found = await reader.press('Enter');
    assert.deepEqual([found.named('selected'), found.named('near')], [['app137'], ['web137', 'db137']]);
    includes((await reader.follow('Overview', '#notice')).notice, '1000 steps, by host and stage');
  },

  async 'a wide stage is wrapped, and tells what it leaves out (Chromium)'(reader) {
    await reader.open('crowd', '#view=install');
    const { boxes, canvas, notice } = await reader.follow('411 steps', '#overview td');
    includes(notice, '300 of 412 steps, on vm in stage 2. Search for any of the other 111 there.');
    assert.ok(boxes.every(({ edges }) => edges.right <= canvas.right) && boxes.filter(({ edges }) => holds(canvas, edges)).length > 40);
    assert.deepEqual(await reader.texts('#scene .stage'), ['Stage 2']);
  },

  async 'the stages are those of clout plan (Chromium)'(reader, { stages }) {
    for (const { page, view, rows } of stages) {
      const { boxes } = await reader.open(page, `#view=${view}&stages=1-999`);
      assert.deepEqual(boxes.map(({ spoken }) => Number(/, stage (\d+)/.exec(spoken)[1])), rows ?? [], page);
    }
  },
};
