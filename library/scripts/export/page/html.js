// Puts the page together: its data, its styles and its program, all in one file.
'use strict';

const { clout, documents, pluck, write } = require('partitura');
const { json } = require('./json');
const { writePlan } = require('./plans');
const { programText } = require('./program');
const { describeChanges, describeProblem, describeStatus } = require('./reports');
const { parameterRows, plainRows } = require('./sheets');
const { STYLES } = require('./styles');
const { writeGraph } = require('./topology');

/**
 * @typedef {object} Subject What a page shows beside the topology.
 * @property {(() => import('../indexed').IndexedPlan | undefined)[]} plans Each is read in its turn, as they can be large.
 * @property {{what: string, errors: Problem[]}[]} omissions What the page lacks, and why.
 * @property {object} [changes] Those from the document "old", as tosca.diff gives them.
 * @property {object} [status] As clout status gives it.
 */

/**
 * @param {Page.Model['parts']} parts
 * @returns {string} The template's name, or else that of its merged parts or of its file.
 */
function titleOf(parts) {
  const merged = parts.filter(({ name, implementation }) => implementation === undefined && !name.includes('/')).map(({ name }) => name);
  const file = () => pluck(clout.vertexes, ['*', 'properties', 'location', 'url'])?.find((/** @type {string | undefined} */ url) => url && url !== 'stdin');
  const { metadata } = clout.properties.tosca;
  return String(metadata.template_name ?? metadata.name ?? (merged.join(' + ') || file() || 'Topology'));
}

/**
 * Writes a Page.Model as JSON. Users' text is nowhere else in the page.
 * @param {Subject} subject
 */
function writeModel({ plans, omissions, changes, status }) {
  const { tosca } = clout.properties;
  const composed = Object.hasOwn(tosca, 'composition') ? Object.entries(tosca.composition.parts) : [];
  const parts = composed.map(([name, { description, implementation }]) => ({ name, description, implementation }));
  write(json({
    name: titleOf(parts),
    description: tosca.description,
    inputs: parameterRows(tosca, 'inputs'),
    outputs: parameterRows(tosca, 'outputs'),
    metadata: plainRows(tosca.metadata),
    parts,
    omissions: omissions.map(({ what, errors }) => ({ what, problems: errors.map(describeProblem) })),
    status: status && describeStatus(status),
  }).slice(0, -1));
  write(',"graph":');
  writeGraph(clout);
  if (changes !== undefined) {
    write(`,"changes":${json(describeChanges(changes)).slice(0, -1)},"old":`);
    writeGraph(documents.old, 'old', (id) => !(id in clout.vertexes));
    write('}');
  }
  write(',"plans":[');
  plans.forEach((read, at) => {
    const plan = read();
    if (at > 0) write(',');
    if (plan !== undefined) writePlan(plan);
  });
  write(']}');
}

/** @param {Subject} subject */
function writePage(subject) {
  write(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Topology</title>
<style>${STYLES}</style>
</head>
<body>
<header>
  <div id="heading"><h1 id="title"></h1><p id="tagline"></p></div>
  <nav id="views" aria-label="Views"></nav>
  <input id="search" type="search" placeholder="Search: a name, or key: value" aria-label="Search" aria-keyshortcuts="/" autocomplete="off" spellcheck="false">
</header>
<main>
  <p id="notice"></p>
  <svg id="canvas" tabindex="0" role="application" aria-roledescription="diagram" aria-describedby="keys">
    <marker id="head" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="10" markerHeight="10" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L10 5L0 9z"/></marker>
    <g id="scene"></g>
  </svg>
  <div id="overview" tabindex="0" role="region" aria-label="Overview" hidden></div>
  <div id="footer">
    <ul id="legend" aria-label="Legend"></ul>
    <p id="keys">Arrow keys or Page Down move, Enter selects, Escape clears, Shift and an arrow pans, + and − zoom, 0 fits.</p>
    <div id="zoom">
      <button id="smaller" type="button" aria-label="Zoom out">−</button>
      <button id="larger" type="button" aria-label="Zoom in">+</button>
      <button id="fit" type="button">Fit</button>
    </div>
  </div>
</main>
<aside aria-label="Details">
  <section id="matches" aria-label="Matches" hidden></section>
  <div id="panel" tabindex="0" role="group" aria-label="Selection"><noscript>This page needs JavaScript.</noscript></div>
  <p id="announcement" role="status"></p>
</aside>
<script id="model" type="application/json">`);
  writeModel(subject);
  write(`</script>
<script>
'use strict';

${programText()}

startPage(JSON.parse(document.getElementById('model').textContent));
</script>
</body>
</html>
`);
}

module.exports = { writePage };
