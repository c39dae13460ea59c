// Describes the nodes and links of a Clout for the page. It reads columns, and opens a vertex only for what is particular to it.
'use strict';

const { copy, pluck, write } = require('partitura');
const { relationTraits } = require('../../planning/traits');
const { writeColumns } = require('./json');
const { SHEET_KEYS, Sheets } = require('./sheets');

const KINDS = new Map([['NodeTemplate', 'node'], ['SubstitutedNode', 'substituted'], ['Host', 'host'], ['Group', 'group'], ['Policy', 'policy']]);
const REFERENCES = new Map([['Member', 'member'], ['NodeTemplateTarget', 'target'], ['GroupTarget', 'target'], ['Installation', 'installed on']]);
const PLACE_KEYS = ['url', 'row', 'column'];
const NODE_KEYS = ['name', 'type', 'description', 'part', 'provider', 'provision'];

/** The vertexes of a Clout that the page shows. */
class Shown {
  /**
   * @param {Clout} root
   * @param {string} [document]
   */
  constructor(root, document) {
    this.root = root;
    this.document = document;
    this.sheets = new Sheets();
    /** @type {string[]} */
    const kinds = pluck(root.vertexes, ['*', 'metadata', 'puccini', 'kind']) ?? [];
    const ids = Object.keys(root.vertexes);
    /** @type {number[]} */
    this.positions = [];
    /** @type {Named<number>} */
    this.numbers = Object.create(null);
    for (let at = 0; at < ids.length; at++) if (KINDS.has(kinds[at])) this.numbers[ids[at]] = this.positions.push(at) - 1;
    this.ids = this.positions.map((at) => ids[at]);
    this.kinds = this.positions.map((at) => KINDS.get(kinds[at]));
  }

  /**
   * @param {string[]} path
   * @returns {any[] | undefined} What each has there.
   */
  column(...path) {
    const all = pluck(this.root.vertexes, ['*', ...path]);
    return all && this.positions.map((at) => all[at]);
  }

  /**
   * @param {string[]} path To what has the sheets' keys.
   * @returns {{key: string, fingerprints: any[]}[]}
   */
  contents(...path) {
    return SHEET_KEYS.map((key) => ({ key, fingerprints: this.column(...path, key) ?? [] })).filter(({ fingerprints }) => fingerprints.length > 0);
  }

  /**
   * @param {number} at
   * @returns {Vertex} A copy, whose views are freed with it.
   */
  open(at) {
    return copy(this.root.vertexes[this.ids[at]]);
  }
}

/**
 * @param {Shown} shown
 * @param {(id: string) => boolean} hasValues
 * @returns {Named<unknown[]>} The columns of a Page.NodeRecord that the Clout does not have as they are.
 */
function describeNodes(shown, hasValues) {
  const { ids, sheets, document } = shown;
  const contents = shown.contents('properties');
  const instances = shown.column('properties', 'instances');
  const types = shown.column('properties', 'type') ?? [];
  /** @type {Named<boolean>} */
  const isMachine = Object.create(null);
  const count = ids.map((_, at) => (instances?.[at] === undefined ? undefined : shown.open(at).properties.instances.length));
  const kind = shown.kinds.map((own, at) => {
    if (own !== 'node') return own;
    isMachine[types[at]] ??= 'tosca::Compute' in shown.open(at).properties.types;
    return isMachine[types[at]] ? 'machine' : own;
  });
  const lists = ids.map((vertex, at) => {
    if (!hasValues(vertex)) return '';
    /** @type {{owner: any, site: Site} | undefined} */
    let opened;
    const open = () => {
      opened ??= { owner: shown.open(at).properties, site: { document, vertex, index: count[at] === undefined ? undefined : 0, masked: true } };
      return opened;
    };
    const positions = [];
    for (let key = 0; key < contents.length; key++) {
      const fingerprint = contents[key].fingerprints[at];
      if (fingerprint !== undefined) positions.push(sheets.positionOf(contents[key].key, fingerprint, open));
    }
    return positions.join();
  });
  return { id: ids, kind, count, sheets: lists };
}

/** The columns of Page.LinkRecord. The edges of all instances to one node make one link. */
class Links {
  /** @param {Shown} shown */
  constructor(shown) {
    /** @type {Named<any[]>} */
    this.columns = { from: [], to: [], name: [], type: [], kind: [], count: [], sheets: [], url: [], row: [], column: [] };
    this.places = PLACE_KEYS.map((key) => shown.column('properties', 'requirements', '*', 'location', key) ?? []);
  }

  /**
   * @param {number} from
   * @param {number} to
   * @param {string} name
   * @param {string} kind
   * @param {number} requirement Its position, for its place.
   * @returns {number}
   */
  add(from, to, name, kind, requirement) {
    const { columns, places } = this;
    const at = columns.from.push(from) - 1;
    columns.to[at] = to;
    columns.name[at] = name;
    columns.kind[at] = kind;
    columns.count[at] = 1;
    columns.type[at] = undefined;
    columns.sheets[at] = '';
    for (let key = 0; key < places.length; key++) columns[PLACE_KEYS[key]][at] = places[key][from]?.[requirement];
    return at;
  }
}

/**
 * @param {Shown} shown
 * @param {Links} links
 * @param {(id: string) => boolean} hasValues
 */
function addEdges(shown, links, hasValues) {
  const { ids, numbers, sheets, document } = shown;
  const targets = shown.column('edgesOut', '*', 'targetID') ?? [];
  const kinds = shown.column('edgesOut', '*', 'metadata', 'puccini', 'kind') ?? [];
  const [names, types, requirements] = ['name', 'type', 'requirement'].map((key) => shown.column('edgesOut', '*', 'properties', key) ?? []);
  const contents = shown.contents('edgesOut', '*', 'properties');
  /** @type {Named<Planning.RelationTraits>} */
  const traitsOf = Object.create(null);
  targets.forEach((/** @type {string[] | undefined} */ own, from) => {
    /** @type {Named<number>} */
    const bundles = Object.create(null);
    own?.forEach((target, position) => {
      const isRelationship = kinds[from][position] === 'Relationship';
      const name = isRelationship ? names[from][position] : REFERENCES.get(kinds[from][position]);
      if (numbers[target] === undefined || name === undefined) return;
      const requirement = requirements[from]?.[position];
      const bundle = `${target} ${requirement} ${name}`;
      if (bundle in bundles) {
        links.columns.count[bundles[bundle]]++;
        return;
      }
      const at = links.add(from, numbers[target], name, 'reference', requirement);
      bundles[bundle] = at;
      if (!isRelationship) return;
      const open = () => {
        const edge = shown.open(from).edgesOut[position];
        return { owner: edge.properties, site: { document, vertex: ids[from], index: edge.properties.sourceIndex, edge, masked: true } };
      };
      const type = types[from]?.[position];
      traitsOf[type] ??= relationTraits(shown.root, open().owner);
      const { isHosting, isPlain } = traitsOf[type];
      links.columns.kind[at] = isHosting || (name === 'host' && isPlain) ? 'hosting' : 'relationship';
      links.columns.type[at] = type;
      const present = hasValues(ids[from]) ? contents.filter(({ fingerprints }) => fingerprints[from]?.[position] !== undefined) : [];
      links.columns.sheets[at] = present.map(({ key, fingerprints }) => sheets.positionOf(key, fingerprints[from][position], open)).join();
    });
  });
}

/**
 * An unresolved Clout has no relationships, but many of its requirements name their targets.
 * @param {Shown} shown
 * @param {Links} links
 */
function addNamedTargets(shown, links) {
  const names = shown.column('properties', 'requirements', '*', 'name') ?? [];
  shown.column('properties', 'requirements', '*', 'nodeTemplateName')?.forEach((/** @type {string[] | undefined} */ targets, from) => {
    targets?.forEach((target, position) => {
      const to = target === undefined ? undefined : shown.numbers[`node:${target}`];
      if (to !== undefined) links.add(from, to, names[from][position], 'unresolved', position);
    });
  });
}

/**
 * Writes a Page.GraphData.
 * @param {Clout} root
 * @param {string} [document] The name of the document, if `root` is one.
 * @param {(id: string) => boolean} [hasValues] Whether a vertex's values are wanted.
 */
function writeGraph(root, document, hasValues = () => true) {
  const shown = new Shown(root, document);
  write('{"sheets":[');
  const described = describeNodes(shown, hasValues);
  const links = new Links(shown);
  addEdges(shown, links, hasValues);
  if (!root.metadata.partitura.stages?.includes('resolve')) addNamedTargets(shown, links);
  write('],"nodes":');
  writeColumns([...Object.keys(described), ...NODE_KEYS, ...PLACE_KEYS], (key) => {
    return described[key] ?? (PLACE_KEYS.includes(key) ? shown.column('properties', 'location', key) : shown.column('properties', key));
  });
  write(',"links":');
  writeColumns(Object.keys(links.columns), (key) => links.columns[key]);
  write('}');
}

module.exports = { PLACE_KEYS, writeGraph };
