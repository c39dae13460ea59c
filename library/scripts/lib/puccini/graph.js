// Puccini's vertexes and edges, which know their IDs and each other.
'use strict';

const { clout } = require('partitura');
const { writes } = require('partitura/puccini');
const { complete, fill } = require('./defaults');
const { Mirror } = require('./mirror');
const { deepCopy, isCollection } = require('./plain');

/** @typedef {GraphVertex | GraphEdge} Entity */
/** @typedef {InstanceType<typeof Mirror>} Copy */

// None of these is weak: in this engine each use of a WeakMap takes time for all its keys.
/** @type {Copy[]} */
const mirrors = [];
/** @type {Map<object, Entity | undefined>} Where each VALUE in those copies stands. */
const owners = new Map();
/** @type {Map<object, any>} The entity of each view. */
const entities = new Map();
/** @type {Map<object, Named<Copy>>} */
const parts = new Map();
/** @type {Named<GraphVertex>} */
const vertexes = {};
/** @type {Set<GraphEdge>} */
const removed = new Set();
/** @type {Set<string>} The IDs whose known incoming edges include removed ones. */
const outdated = new Set();
/** The lists of edges by vertex, and whether `vertexes` is full, until the Clout changes. */
const known = { edgesOut: new Map(), edgesIn: new Map(), allVertexes: false, allEdges: false, writes: writes() };

/**
 * @param {unknown} data
 * @returns {data is Value}
 */
function isValue(data) {
  return isCollection(data) && ('$primitive' in data || '$list' in data || '$map' in data || '$functionCall' in data);
}

/** Catches up with the changes that were made past this module. */
function refresh() {
  if (known.writes === writes()) return;
  Object.assign(known, { edgesOut: new Map(), edgesIn: new Map(), allVertexes: false, allEdges: false, writes: writes() });
  for (const mirror of mirrors) mirror.refresh();
}

/**
 * Makes a change that the caller keeps `known` up with.
 * @param {() => void} write
 */
function change(write) {
  refresh();
  write();
  known.writes = writes();
}

/** Writes what scripts have changed in the copies to the Clout. */
function store() {
  change(() => {
    for (const mirror of mirrors) mirror.store();
  });
}

/**
 * @param {any} view That of a vertex, an edge or the Clout.
 * @param {'metadata' | 'properties'} key
 * @param {Entity} [owner]
 * @returns {any} The ordinary copy of that part.
 */
function partOf(view, key, owner) {
  refresh();
  const made = parts.get(view) ?? {};
  if (made[key] === undefined) {
    /** @param {any} copy */
    const completeCopy = (copy) => {
      if (key === 'metadata') return;
      if (owner !== undefined) complete(view.metadata.puccini.kind, copy);
      else if (copy.tosca) fill(copy.tosca, { description: '', metadata: {} });
    };
    /** @param {object} map */
    const claim = (map) => {
      if (isValue(map)) owners.set(map, owner);
    };
    made[key] = new Mirror(() => view[key], completeCopy, (data) => deepCopy(data, claim));
    parts.set(view, made);
    mirrors.push(made[key]);
  }
  return made[key].copy;
}

/**
 * @param {any} entity
 * @returns {any} Its metadata, to be read only, for which a vertex or an edge needs no copy.
 */
function peekMetadata(entity) {
  return entity instanceof Element && parts.get(entity.view)?.metadata === undefined ? entity.view.metadata : entity.metadata;
}

/**
 * @param {GraphEdge[]} edges
 * @returns {GraphEdge[]} The same list, with Puccini's size().
 */
function sized(edges) {
  return Object.defineProperty(edges, 'size', { value: size });
}

/**
 * @this {GraphEdge[]}
 * @returns {number}
 */
function size() {
  return this.length;
}

class Element {
  /** @param {any} view */
  constructor(view) {
    /** @type {any} */
    this.view = view;
    Object.defineProperty(this, 'view', { enumerable: false });
    entities.set(view, this);
  }

  get metadata() { return this.part('metadata'); }
  set metadata(data) { this.replace('metadata', data); }
  get properties() { return this.part('properties'); }
  set properties(data) { this.replace('properties', data); }

  /**
   * @param {'metadata' | 'properties'} key
   * @returns {any}
   */
  part(key) {
    return partOf(this.view, key, entities.get(this.view));
  }

  /**
   * @param {'metadata' | 'properties'} key
   * @param {any} data
   */
  replace(key, data) {
    this.part(key);
    /** @type {Named<Copy>} */ (parts.get(this.view))[key].replace(data);
  }
}

class GraphEdge extends Element {
  /**
   * @param {Edge} view
   * @param {GraphVertex} source
   */
  constructor(view, source) {
    super(view);
    this.source = source;
  }

  /** @returns {string} */
  get targetId() { return this.view.targetID; }
  /** @returns {string} */
  get targetID() { return this.view.targetID; }
  get target() { return vertex(this.targetId); }

  remove() {
    const edges = this.source.view.edgesOut;
    const position = edges.indexOf(this.view);
    if (position < 0) return;
    change(() => edges.splice(position, 1));
    // New lists, so that a loop over the old ones misses nothing.
    known.edgesOut.delete(this.source);
    removed.add(this);
    outdated.add(this.targetId);
  }
}

class GraphVertex extends Element {
  /**
   * @param {Vertex} view
   * @param {string} id
   */
  constructor(view, id) {
    super(view);
    this.id = id;
  }

  /** @returns {GraphEdge[]} */
  get edgesOut() {
    refresh();
    if (!known.edgesOut.has(this)) {
      known.edgesOut.set(this, sized(Array.from(this.view.edgesOut, (/** @type {Edge} */ view) => edge(view, this))));
    }
    return known.edgesOut.get(this);
  }

  /** @returns {GraphEdge[]} */
  get edgesIn() {
    refresh();
    if (!known.allEdges) {
      for (const source of Object.values(allVertexes())) {
        for (const found of source.edgesOut) incomingOf(found.targetId).push(found);
      }
      known.allEdges = true;
    }
    return incomingOf(this.id);
  }

  /**
   * @param {GraphVertex} target
   * @returns {GraphEdge}
   */
  newEdgeTo(target) {
    return this.newEdgeToId(target.id);
  }

  /**
   * @param {string} targetID
   * @returns {GraphEdge}
   */
  newEdgeToId(targetID) {
    const edges = this.view.edgesOut;
    change(() => edges.push({ metadata: {}, properties: {}, targetID }));
    const made = edge(edges[edges.length - 1], this);
    known.edgesOut.get(this)?.push(made);
    if (known.allEdges) incomingOf(targetID).push(made);
    return made;
  }

  remove() {
    for (const attached of [...this.edgesIn, ...this.edgesOut]) attached.remove();
    change(() => delete clout.vertexes[this.id]);
    delete vertexes[this.id];
  }
}

/**
 * @param {string} id
 * @returns {GraphEdge[]}
 */
function incomingOf(id) {
  if (outdated.delete(id) || !known.edgesIn.has(id)) {
    /** @type {GraphEdge[]} */
    const incoming = known.edgesIn.get(id) ?? [];
    known.edgesIn.set(id, sized(incoming.filter((each) => !removed.has(each))));
  }
  return known.edgesIn.get(id);
}

/**
 * @param {Edge} view
 * @param {GraphVertex} source
 * @returns {GraphEdge}
 */
function edge(view, source) {
  return entities.get(view) ?? new GraphEdge(view, source);
}

/**
 * @param {string} id
 * @returns {GraphVertex | null}
 */
function vertex(id) {
  const view = clout.vertexes[id];
  return view === undefined ? null : entities.get(view) ?? new GraphVertex(view, id);
}

/** @returns {Named<GraphVertex>} */
function allVertexes() {
  refresh();
  if (!known.allVertexes) {
    for (const id of Object.keys(vertexes)) delete vertexes[id];
    for (const id of Object.keys(clout.vertexes)) vertexes[id] = /** @type {GraphVertex} */ (vertex(id));
    known.allVertexes = true;
  }
  return vertexes;
}

/**
 * @param {string} id
 * @returns {GraphVertex}
 */
function newVertex(id) {
  change(() => Object.assign(clout.vertexes, { [id]: { metadata: {}, properties: {}, edgesOut: [] } }));
  vertexes[id] = /** @type {GraphVertex} */ (vertex(id));
  return vertexes[id];
}

/**
 * @param {Site} site
 * @returns {{site: Entity | null, source: GraphVertex | null, target: GraphVertex | null}} The `this` of Puccini's functions.
 */
function placeOf(site) {
  const holder = site.vertex === undefined ? null : vertex(site.vertex);
  if (holder === null || site.edge === undefined) return { site: holder, source: null, target: null };
  const relationship = edge(site.edge, holder);
  return { site: relationship, source: holder, target: relationship.target };
}

/**
 * @param {Entity | null | undefined} entity
 * @returns {Site}
 */
function siteOf(entity) {
  if (entity instanceof GraphEdge) return { vertex: entity.source.id, edge: entity.view };
  return { vertex: entity?.id };
}

module.exports = { isValue, owners, refresh, store, partOf, peekMetadata, vertex, allVertexes, newVertex, placeOf, siteOf };
