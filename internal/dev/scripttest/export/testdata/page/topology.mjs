// The cases of the topology, its address and its search.
import assert from 'node:assert/strict';
import { holds, includes, overlap } from './reader.mjs';

function assertTidy({ boxes, arrows }) {
  const labels = arrows.map(({ name, label }) => label ?? assert.fail(`${name} has no label`));
  for (const label of labels) {
    for (const { name, texts } of boxes) assert.ok(!texts.some((text) => overlap(label, text)), `the label ${label.text} covers ${name}`);
    assert.equal(labels.filter((other) => overlap(label, other)).length, 1, `the label ${label.text} covers another`);
  }
  const ends = arrows.flatMap(({ start, end }) => [start, end]);
  for (const end of ends) assert.equal(ends.filter(({ x, y }) => Math.hypot(x - end.x, y - end.y) < 4).length, 1, 'two arrows meet');
  for (const a of boxes) {
    for (const b of boxes) assert.ok(!overlap(a.edges, b.edges) || holds(a.edges, b.edges) || holds(b.edges, a.edges), `${a.name} covers ${b.name}`);
  }
}

function assertNested(sight, ...names) {
  for (let at = 1; at < names.length; at++) assert.ok(holds(sight.box(names[at - 1]).edges, sight.box(names[at]).edges), `${names[at]} is not in ${names[at - 1]}`);
}

const showsSubject = (name) => document.querySelector('#panel h2').textContent === name;

export const topology = {
  async 'the address has the view and the selection'(reader) {
    const { page } = reader;
    const address = () => page.evaluate(() => location.href);
    await reader.open('shop');
    await reader.select('api');
    assert.deepEqual((await reader.follow('orders')).named('selected'), ['orders']);
    const copied = await address();
    assert.match(copied, /#select=node:orders$/);
    await reader.follow('install', 'nav');
    assert.match(await address(), /#view=install$/);
    for (const subject of ['orders', 'api', 'app.yaml']) {
      await page.evaluate(() => history.back());
      assert.equal((await reader.lookAfter(showsSubject, subject)).view, 'Topology');
    }
    await page.evaluate(() => history.forward());
    assert.deepEqual((await reader.lookAfter(showsSubject, 'api')).named('selected'), ['api']);
    const shared = await reader.visit(copied);
    assert.deepEqual([shared.named('selected'), shared.title], [['orders'], 'orders · app.yaml']);
    includes((await reader.open('shop', '#select=node:gone%')).panel, 'The address names "node:gone%", which this page does not have');
  },

  async 'a key and a value match in one row'(reader) {
    await reader.open('shop');
    const entries = await reader.page.evaluate(() => history.length);
    const wanted = {
      'num_cpus: 4': [], 'num_cpus 4': [], 'num_cpus: 2': ['east'], 'NUM_CPUS:8': ['west'], 'mem_size: 4': ['east'], 'mem_size: 6': [], 'port: 80': [],
      'east mem_size': ['east'], api_zone: ['api_zone', 'app.yaml'], 'where the api runs': ['api_zone'], 'three tiers': ['app.yaml'],
      'api_url: 8080': ['storefront', 'api_url'], 'example:5432': ['api', 'database_url'],
    };
    for (const [query, matches] of Object.entries(wanted)) assert.deepEqual((await reader.search(query)).matches, matches, query);
    assert.equal(await reader.page.evaluate(() => history.length), entries, 'typing makes entries in the history');
    await reader.search('db_port');
    includes((await reader.press('Enter')).panel, 'db_port', 'input', '5432');
  },

  async 'the selection and its neighbours are not faded'(reader) {
    await reader.open('large');
    assert.deepEqual((await reader.search('num_cpus: 4')).matches, []);
    await reader.search('db137');
    const full = ({ boxes }) => boxes.filter(({ opacity }) => opacity === 1).map(({ name }) => name).sort();
    const first = await reader.press('Enter');
    assert.deepEqual([first.named('selected'), full(first)], [['db137'], ['app137', 'db137', 'dbms137', 'vm137']]);
    assert.ok(holds(first.canvas, first.box('db137').edges) && first.scale >= 0.8);
    const followed = await reader.follow('app137');
    assert.deepEqual([followed.named('selected'), full(followed)], [['app137'], ['app137', 'db137', 'vm137', 'web137']]);
    await reader.search('db13');
    for (const [key, name] of [['Enter', 'db13'], ['Enter', 'db130'], ['Enter', 'db131'], ['Shift+Enter', 'db130']]) assert.equal((await reader.press(key)).subject, name);
  },

  async 'labels cover no name, arrows are distinct, and parts are framed'(reader) {
    assertTidy(await reader.open('tangle'));
    const lamp = await reader.open('lamp');
    assertTidy(lamp);
    assertNested(lamp, 'php', 'php/openstack', 'php/vm', 'php/apache', 'php/app');
    assertNested(lamp, 'mysql', 'mysql/openstack', 'mysql/vm', 'mysql/dbms', 'mysql/db');
    assert.deepEqual(lamp.arrows.map(({ label }) => label.text).sort(), ['DependsOn', 'DependsOn', 'SQLConnection']);
    assert.ok(lamp.sections.Inputs.includes('mysql/password ********'));
    assert.match((await reader.select('mysql/dbms')).sections.Properties[0], /^port 3306 get_input\(mysql\/port\) at mysql.yaml:\d+:\d+$/);
    assert.equal((await reader.select('php')).sections.Nodes.length, 5);
  },

  async 'a substituted node frames its implementation'(reader) {
    const sight = await reader.open('substituted');
    assertTidy(sight);
    assertNested(sight, 'db', 'db/vm1', 'db/primary');
    assert.ok(sight.legend.includes('substituted node'));
    assert.ok((await reader.select('db')).sections['Implemented by'].includes('db/replica'));
  },

  async 'allocated hosts are in their provider'(reader) {
    const sight = await reader.open('allocated');
    assertTidy(sight);
    assertNested(sight, 'cloud', 'h1');
    assert.deepEqual([sight.box('large-1').lines, sight.arrows.length], [['large-1', 'new host'], 5]);
    includes((await reader.select('h1')).panel, 'core_count', 'web by installed on');
  },

  async 'an arrow is an easy target'(reader) {
    const name = 'api: database → orders';
    const { early } = (await reader.open('shop')).arrows.find((arrow) => arrow.name === name);
    for (const miss of [-10, 0, 10]) {
      await reader.select('west');
      const sight = await reader.clickAt(early.x, early.y + miss);
      assert.deepEqual([sight.subject, sight.arrows.filter(({ classes }) => classes.includes('selected')).length], [name, 1]);
    }
    const { canvas } = await reader.look();
    assert.equal((await reader.clickAt(canvas.left + 5, canvas.top + 5)).subject, 'app.yaml');
  },

  async 'dragging pans, and the wheel and the buttons zoom'(reader) {
    const { mouse } = reader.page;
    await reader.open('shop');
    const before = await reader.select('api');
    await mouse.move(10, 100);
    await mouse.down();
    await mouse.move(60, 130);
    await mouse.up();
    const dragged = await reader.look();
    assert.deepEqual([Math.round(dragged.box('api').edges.left - before.box('api').edges.left), dragged.subject], [50, 'api']);
    await mouse.wheel({ deltaY: -200 });
    const zoomed = await reader.lookAfter((scale) => document.getElementById('scene').transform.baseVal.consolidate().matrix.a > 1.1 * scale, before.scale);
    await reader.page.click('#larger');
    assert.ok((await reader.look()).scale > 1.4 * zoomed.scale);
    await reader.page.click('#fit');
    assert.equal((await reader.look()).scale, before.scale);
  },

  async 'it has a title and a legend'(reader) {
    const { title, heading, legend } = await reader.open('tangle');
    assert.deepEqual([title, heading], ['A tangle', 'A tangle']);
    assert.deepEqual(legend, ['has a problem', 'machine', 'node, inside its host', 'group', 'policy', 'relationship', 'member, target or installation']);
  },

  async 'a problem is shown in full, on its node'(reader) {
    const sight = await reader.open('unresolved');
    assert.deepEqual([sight.named('bad'), sight.views], [['app'], ['Topology']]);
    assertNested(sight, 'vm', 'apache', 'app');
    const message = 'requirement "database" of node "app": there is no node of type tosca::Database';
    includes(sight.panel, message);
    includes((await reader.select('app')).panel, message, 'Hint: the type PHPApplication demands', 'unsatisfied-requirement at php.yaml:');
  },

  async 'a very large topology is drawn around the selection (Chromium)'(reader) {
    const sight = await reader.open('huge');
    includes(sight.notice, 'Only 2500 of 2600 nodes');
    assert.ok(!sight.boxes.some(({ name }) => name === 'app519'));
    await reader.search('app519');
    const found = await reader.press('Enter');
    assertNested(found, 'vm519', 'web519', 'app519');
    assert.ok(holds(found.canvas, found.box('app519').edges));
  },

  async 'text stays text'(reader, { hostile }) {
    const sight = await reader.open('hostile');
    assert.ok(sight.views.includes(hostile) && sight.heading === hostile);
    await reader.search('</script>');
    await reader.press('Enter');
    await reader.visit(await reader.page.evaluate(() => location.href));
    const [panel] = await reader.texts('#panel');
    assert.ok(panel.split(hostile).length > 4, panel);
    await reader.page.click('nav a:last-child');
    assert.equal((await reader.look()).boxes.length, 1);
  },
};
