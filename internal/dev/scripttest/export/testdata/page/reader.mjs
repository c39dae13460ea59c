// Uses a page as a person would, and tells what can be seen.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export const holds = (outer, inner) => outer.left <= inner.left && inner.right <= outer.right && outer.top <= inner.top && inner.bottom <= outer.bottom;
export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export function includes(text, ...parts) {
  for (const part of parts) assert.ok(text.includes(part), `there is no ${JSON.stringify(part)} in ${JSON.stringify(text)}`);
}

function look() {
  const edges = (element) => element.getBoundingClientRect().toJSON();
  const all = (selector, read) => Array.from(document.querySelectorAll(selector), read);
  const text = (element) => element.textContent;
  // biome-ignore lint/performance/useDomNodeTextContent: a reader sees the text as it is laid out
  const seen = (element) => element.innerText;
  const scale = document.getElementById('scene').transform.baseVal.consolidate()?.matrix.a;
  const sections = all('#panel h3', (title) => [title.textContent, Array.from(title.nextElementSibling.children, (entry) => seen(entry).replace(/\s+/g, ' ').trim())]);
  return {
    title: document.title,
    heading: text(document.querySelector('h1')),
    views: all('nav a', text),
    view: text(document.querySelector('nav [aria-current=page]')),
    notice: text(document.getElementById('notice')),
    legend: all('#legend li', text),
    subject: text(document.querySelector('#panel h2')),
    panel: seen(document.getElementById('panel')),
    sections: Object.fromEntries(sections),
    matches: all('#matches a', (link) => link.firstChild.textContent),
    focus: document.activeElement.getAttribute('aria-label') ?? seen(document.activeElement),
    canvas: edges(document.getElementById('canvas')),
    scale,
    boxes: all('#scene .item', (item) => ({
      name: text(item.querySelector('.name')),
      lines: Array.from(item.querySelectorAll('text'), text),
      spoken: item.getAttribute('aria-label'),
      classes: Array.from(item.classList),
      opacity: Number(getComputedStyle(item).opacity),
      edges: edges(item.firstChild),
      texts: Array.from(item.querySelectorAll('text'), edges),
    })),
    arrows: all('#scene .line', (line) => {
      const wire = line.querySelector('.wire');
      const at = (share) => new DOMPoint(wire.getPointAtLength(share * wire.getTotalLength()).x, wire.getPointAtLength(share * wire.getTotalLength()).y).matrixTransform(wire.getScreenCTM()).toJSON();
      const label = line.querySelector('text');
      return { name: text(line.querySelector('title')), classes: Array.from(line.classList), start: at(0), early: at(0.2), end: at(1), label: label && { text: text(label), ...edges(label) } };
    }),
    strays: document.querySelectorAll('b, img').length + document.scripts.length - 2,
  };
}

export class Reader {
  constructor(page, folder) {
    Object.assign(this, { page, folder, troubles: [] });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => this.troubles.push(error.stack));
    page.on('console', (message) => this.troubles.push(message.text()));
    page.on('request', (request) => request.url().startsWith(pathToFileURL(folder).href) || this.troubles.push(request.url()));
    page.on('dialog', (dialog) => this.troubles.push(dialog.message()) && dialog.dismiss());
  }

  /** Returns why a case fails. No case may make the page complain, or load anything. */
  async attempt(check) {
    this.troubles.length = 0;
    try {
      await this.page.setViewport({ width: 1280, height: 720 });
      await check();
      assert.deepEqual(this.troubles, []);
      return '';
    } catch (error) {
      return [error.stack, ...this.troubles].join('\n');
    }
  }

  async visit(url) {
    await this.page.goto('about:blank');
    await this.page.goto(url);
    return this.look();
  }

  open(name, address = '') {
    return this.visit(pathToFileURL(join(this.folder, `${name}.html`)).href + address);
  }

  async look() {
    const sight = await this.page.evaluate(look);
    assert.equal(sight.strays, 0, "the page has elements of a user's making");
    const box = (name) => sight.boxes.find((own) => own.name === name) ?? assert.fail(`there is no box "${name}" among ${sight.boxes.map((own) => own.name)}`);
    const named = (className) => sight.boxes.filter(({ classes }) => classes.includes(className)).map(({ name }) => name);
    return { ...sight, box, named };
  }

  /** Looks once the page has answered something that it learns of later. */
  async lookAfter(condition, argument) {
    await this.page.waitForFunction(condition, { polling: 50 }, argument);
    return this.look();
  }

  async clickAt(x, y) {
    await this.page.mouse.click(x, y);
    return this.look();
  }

  async select(name) {
    const [{ left, right, top, bottom }] = (await this.look()).box(name).texts;
    return this.clickAt((left + right) / 2, (top + bottom) / 2);
  }

  async follow(text, within = '#panel') {
    const link = await this.page.evaluateHandle((scope, wanted) => Array.from(document.querySelectorAll(`${scope} a`)).find((own) => own.textContent === wanted), within, text);
    await (link.asElement() ?? assert.fail(`there is no link "${text}"`)).click();
    return this.look();
  }

  async search(text) {
    await this.page.$eval('#search', (input) => input.focus() ?? input.select());
    await this.page.keyboard.type(text);
    return this.look();
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  async press(...keys) {
    const { keyboard } = this.page;
    for (const key of keys) {
      const shifted = /^Shift\+(.+)/.exec(key)?.[1];
      if (shifted) await keyboard.down('Shift');
      await keyboard.press(shifted ?? key);
      if (shifted) await keyboard.up('Shift');
    }
    return this.look();
  }
}
