// Reads a browser and a folder of pages as JSON, runs the cases in one tab, and prints the failure of each, if any.
// PAGE_CASES is a pattern for the cases' names, and PAGE_SHOTS a folder for a screenshot of how each one ends.
import { json } from 'node:stream/consumers';
import { join } from 'node:path';
import { launchers } from '../browsers.mjs';
import { access } from './access.mjs';
import { plans } from './plans.mjs';
import { Reader } from './reader.mjs';
import { reports } from './reports.mjs';
import { topology } from './topology.mjs';

const { browser: name, program, folder, expected } = await json(process.stdin);
const { PAGE_CASES: pattern = '', PAGE_SHOTS: shots } = process.env;
const browser = await launchers[name](program);
const results = [];
try {
  const reader = new Reader(await browser.newPage(), folder);
  for (const [title, check] of Object.entries({ ...topology, ...plans, ...reports, ...access })) {
    if ((name !== 'chromium' && title.endsWith('(Chromium)')) || !new RegExp(pattern).test(title)) continue;
    const failure = await reader.attempt(() => check(reader, expected));
    if (shots) await reader.page.screenshot({ path: join(shots, `${name}-${title.replace(/\W+/g, '-')}.png`) });
    results.push({ title, failure });
  }
} finally {
  await browser.close();
}
process.stdout.write(JSON.stringify(results));
