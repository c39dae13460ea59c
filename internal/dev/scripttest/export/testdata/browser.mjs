// Reads visits as JSON, makes each in headless Chromium, and prints what the page showed after each action.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const { program, visits } = JSON.parse(readFileSync(0, 'utf8'));
const browser = await chromium.launch({
  executablePath: program,
  args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});

function look() {
  const edges = (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return [left, top, right, bottom];
  };
  const texts = (selector) => Array.from(document.querySelectorAll(selector), (element) => element.textContent);
  return {
    title: document.title,
    views: texts('nav button'),
    panel: texts('aside :is(h2, h3, p, th, td, button)'),
    labels: texts('.line text'),
    found: texts('.found .name'),
    selected: texts('.selected .name'),
    canvas: edges(document.getElementById('canvas')),
    boxes: Array.from(document.querySelectorAll('.item:not(.line)'), (item) => ({ name: item.querySelector('.name').textContent, edges: edges(item.firstChild) })),
    strays: document.querySelectorAll('b, img').length + document.scripts.length - 2,
  };
}

const actions = {
  view: (page, name) => page.locator('nav').getByText(name, { exact: true }).click(),
  click: (page, name) => page.locator('#scene').getByText(name, { exact: true }).first().click(),
  follow: (page, text) => page.locator('aside button', { hasText: text }).first().click(),
  search: (page, text) => page.fill('#search', text),
  enter: (page) => page.press('#search', 'Enter'),
  press: (page, id) => page.click(`#${id}`),
  async drag(page) {
    await page.mouse.move(10, 100);
    await page.mouse.down();
    await page.mouse.move(60, 130);
    await page.mouse.up();
  },
};

const results = [];
try {
  for (const visit of visits) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(120_000);
    const url = pathToFileURL(visit.file).href;
    const troubles = [];
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('console', (message) => troubles.push(message.text()));
    page.on('request', (request) => request.url() === url || troubles.push(request.url()));
    page.on('dialog', (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
    await page.goto(url);
    const sights = [await page.evaluate(look)];
    for (const [action, argument] of visit.actions) {
      await actions[action](page, argument);
      sights.push(await page.evaluate(look));
    }
    results.push({ troubles, sights });
    await page.close();
  }
} finally {
  await browser.close();
}
process.stdout.write(JSON.stringify(results));
