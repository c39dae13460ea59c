// Reads diagrams as JSON, has Mermaid draw each in headless Chromium, and prints the texts and the kinds of element in its labels.
// With `parseOnly` it prints only why Mermaid refuses a diagram, as a large one takes long to draw.
import { json } from 'node:stream/consumers';
import { createRequire } from 'node:module';
import { launchers } from './browsers.mjs';

const { program, diagrams, parseOnly = [] } = await json(process.stdin);
const browser = await launchers.chromium(program);

async function draw(diagram) {
  document.body.innerHTML = (await globalThis.mermaid.render('picture', diagram)).svg;
  const all = (selector, read) => Array.from(document.querySelectorAll(selector), read);
  return { texts: all('.nodeLabel', (label) => label.textContent.replaceAll('\u2060', '')), elements: all('.nodeLabel *', (element) => element.localName) };
}

function parse(diagram) {
  return globalThis.mermaid.parse(diagram).then(() => ({ texts: [] }), (error) => ({ texts: [error.message] }));
}

const results = [];
try {
  const page = await browser.newPage();
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve('@mermaid-js/tiny/dist/mermaid.tiny.js') });
  for (const diagram of diagrams) results.push(await page.evaluate(draw, diagram));
  for (const diagram of parseOnly) results.push(await page.evaluate(parse, diagram));
} finally {
  await browser.close();
}
console.log(JSON.stringify(results));
