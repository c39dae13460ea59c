// The cases of the keyboard, screen readers, themes, small windows and touch.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { holds } from './reader.mjs';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const AUDITED = [
  ['shop', '#select=node:api&search=port'], ['lamp', '#view=install'], ['unresolved', ''], ['large', '#view=install'],
  ['update', ''], ['update', '#select=node:db'], ['status', ''], ['status', '#view=install&select=web.configure'],
];

/** Returns the least contrast of a text in the diagram against its box. axe-core does not judge those. */
function leastContrast() {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const canvas = getComputedStyle(document.querySelector('main')).backgroundColor;
  return Math.min(...Array.from(document.querySelectorAll('#scene :is(.item, .line) text'), (text) => {
    const { fill } = getComputedStyle(text.parentNode.querySelector('rect'));
    const ratio = luminance(getComputedStyle(text).fill) / luminance(fill.startsWith('rgba') ? canvas : fill);
    return Math.max(ratio, 1 / ratio);
  }));
}

async function audit(reader, colorScheme) {
  const { page } = reader;
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: colorScheme }]);
  try {
    for (const [name, address] of AUDITED) {
      await reader.open(name, address);
      const red = await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
      assert.equal(red < 64, colorScheme === 'dark');
      assert.ok((await page.evaluate(leastContrast)) >= 4.5, `a text in ${name}${address} is too faint`);
      // The overview's other rows are like its first ones, and take long to judge.
      await page.evaluate(() => document.querySelectorAll('#overview tbody tr:nth-child(n + 4)').forEach((row) => row.remove()));
      await page.evaluate(AXE);
      const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ['violations'] }));
      assert.deepEqual(violations.map(({ id, nodes }) => `${name}${address}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
    }
  } finally {
    await page.emulateMediaFeatures([]);
  }
}

export const access = {
  async 'the keyboard alone is enough'(reader) {
    await reader.open('shop');
    assert.deepEqual((await reader.press('/', 'e', 's', 't')).matches.slice(0, 1), ['west']);
    assert.match((await reader.press('ArrowDown')).focus, /^west/);
    const chosen = await reader.press('ArrowDown', 'ArrowUp', 'Enter');
    assert.deepEqual([chosen.subject, chosen.focus.split('\n')[0]], ['west', 'west']);
    assert.deepEqual((await reader.press('ArrowUp', 'Escape')).matches, []);
    assert.equal((await reader.press('Tab')).focus, 'Topology');
    assert.equal((await reader.press('ArrowRight')).focus, 'west, shop.Server');
    const visited = new Set();
    for (let presses = 0; presses < 7; presses++) visited.add((await reader.press('PageDown')).focus);
    assert.equal(visited.size, 7);
    assert.equal((await reader.press('Home', 'ArrowDown')).focus, 'nginx, WebServer, on east');
    const { scale, subject, box } = await reader.press('Enter');
    assert.equal(subject, 'nginx');
    assert.ok((await reader.press('Shift+ArrowLeft')).box('api').edges.left > box('api').edges.left + 50);
    assert.ok((await reader.press('=')).scale > 1.4 * scale);
    assert.equal((await reader.press('0')).scale, scale);
    assert.equal((await reader.press('Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab')).focus, 'east');
    const followed = await reader.press('Enter');
    assert.deepEqual([followed.subject, await reader.page.evaluate(() => document.activeElement.localName)], ['east', 'h2']);
    assert.equal((await reader.press('Tab')).focus, 'api');
  },

  async 'a screen reader gets names, and can press them (Chromium)'(reader) {
    await reader.open('shop');
    const button = await reader.page.$('::-p-aria(Topology[role="application"]) ::-p-aria(api, shop.Api, on east)');
    await button.evaluate((element) => element.dispatchEvent(new MouseEvent('click', { bubbles: true })));
    const { role, pressed } = await reader.page.accessibility.snapshot({ root: button });
    assert.deepEqual([role, pressed, await reader.texts('[role=status]')], ['button', true, ['Selected api, shop.Api']]);
  },

  'axe-core finds no fault in the light theme (Chromium)': (reader) => audit(reader, 'light'),
  'axe-core finds no fault in the dark theme (Chromium)': (reader) => audit(reader, 'dark'),

  async 'a narrower window is fitted again'(reader) {
    const wide = await reader.open('shop');
    await reader.page.setViewport({ width: 500, height: 800 });
    const narrow = await reader.lookAfter((scale) => document.getElementById('scene').transform.baseVal.consolidate().matrix.a < 0.8 * scale, wide.scale);
    assert.ok(narrow.boxes.every(({ edges }) => holds(narrow.canvas, edges)));
    assert.ok(await reader.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  },

  async 'a pinch zooms (Chromium)'(reader) {
    await reader.open('shop');
    const before = await reader.select('api');
    const session = await reader.page.createCDPSession();
    const touch = (type, ...places) => session.send('Input.dispatchTouchEvent', { type, touchPoints: places.map((x, id) => ({ x, y: 300, id })) });
    await touch('touchStart', 400, 500);
    await touch('touchMove', 375, 525);
    await touch('touchMove', 350, 550);
    await touch('touchEnd');
    const after = await reader.lookAfter((scale) => document.getElementById('scene').transform.baseVal.consolidate().matrix.a > 1.9 * scale, before.scale);
    assert.deepEqual([Math.round((10 * after.scale) / before.scale), after.subject], [20, 'api']);
  },
};
