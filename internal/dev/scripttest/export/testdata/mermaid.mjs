// Reads diagrams as JSON, has Mermaid draw each in headless Chromium, and prints the texts and the kinds of element in its labels.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium } from 'playwright-core';

const { program, diagrams } = JSON.parse(readFileSync(0, 'utf8'));
const browser = await chromium.launch({
  executablePath: program,
  args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});

async function draw(diagram) {
  document.body.innerHTML = (await globalThis.mermaid.render('picture', diagram)).svg;
  const all = (selector, read) => Array.from(document.querySelectorAll(selector), read);
  return { texts: all('.nodeLabel', (label) => label.textContent.replaceAll('\u2060', '')), elements: all('.nodeLabel *', (element) => element.localName) };
}

const results = [];
try {
  for (const diagram of diagrams) {
    const page = await browser.newPage();
    await page.addScriptTag({ path: createRequire(import.meta.url).resolve('@mermaid-js/tiny/dist/mermaid.tiny.js') });
    results.push(await page.evaluate(draw, diagram));
  }
} finally {
  await browser.close();
}
console.log(JSON.stringify(results));
