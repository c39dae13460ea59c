// Puts the page together: its data, its styles and its program, all in one file.
'use strict';

const { write } = require('partitura');
const { writePlan } = require('./plans');
const { STYLES } = require('./styles');
const { writeTopology } = require('./topology');

// The page's program is the text of the functions that these modules export, in one scope.
const PROGRAM = ['../layout', ...['boxes', 'elements', 'nesting', 'topology', 'plan', 'viewport', 'page'].map((name) => `./browser/${name}`)];

/**
 * Writes a Page.Model as JSON. Users' text is nowhere else in the page.
 * @param {import('../indexed').IndexedPlan[]} plans
 * @param {Page.Row[]} omissions
 */
function writeModel(plans, omissions) {
  write('{');
  const nodes = writeTopology(omissions);
  write(',"plans":[');
  plans.forEach((plan, at) => {
    if (at > 0) write(',');
    writePlan(plan, nodes);
  });
  write(']}');
}

/**
 * @param {import('../indexed').IndexedPlan[]} plans
 * @param {Page.Row[]} omissions What the page lacks, and why.
 */
function writePage(plans, omissions) {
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
  <h1 id="title"></h1>
  <nav id="views" aria-label="Views"></nav>
  <label id="states-choice" hidden><input id="states" type="checkbox"> States</label>
  <input id="search" type="search" placeholder="Search names, types and values" aria-label="Search">
  <button id="smaller" type="button" aria-label="Zoom out">−</button>
  <button id="larger" type="button" aria-label="Zoom in">+</button>
  <button id="fit" type="button">Fit</button>
</header>
<svg id="canvas" role="img" aria-label="Diagram">
  <marker id="head" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L10 5L0 9z"/></marker>
  <g id="scene"></g>
</svg>
<aside id="panel" aria-live="polite"><noscript>This page needs JavaScript.</noscript></aside>
<script id="model" type="application/json">`);
  writeModel(plans, omissions);
  write(`</script>
<script>
'use strict';

${PROGRAM.flatMap((name) => Object.values(require(name))).join('\n\n')}

startPage(JSON.parse(document.getElementById('model').textContent));
</script>
</body>
</html>
`);
}

module.exports = { writePage };
