// Makes the page's program: the text of all that the browser's modules export, in one scope.
// So each of them exports every name that it has at its top level, and no two have the same name.
'use strict';

const { counted } = require('../../base/text');
const { placeOf, typeName } = require('../wording');

const MODULES = [
  'names', 'elements', 'panel', 'shapes', 'boxes', 'nesting', 'frames', 'grid', 'routing', 'labels',
  'graph', 'problems', 'lines', 'changes', 'status', 'topology', 'topology-drawing',
  'rows', 'chains', 'plan', 'plan-drawing', 'overview',
  'address', 'search', 'matches', 'viewport', 'gestures', 'keyboard', 'diagram', 'page',
];

/** @returns {string} */
function programText() {
  const shared = { counted, placeOf, typeName };
  const exported = [shared, require('../layout'), ...MODULES.map((name) => require(`./browser/${name}`))].flatMap(Object.entries);
  return exported.map(([name, value]) => (typeof value === 'function' ? String(value) : `const ${name} = ${JSON.stringify(value)};`)).join('\n\n');
}

module.exports = { programText };
