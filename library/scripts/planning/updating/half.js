// One direction of a round of an update: what goes down, or what comes up.
'use strict';

const { STANDARD, findCheck } = require('../operations');
const { patternOf, recipeOf, withoutJoins } = require('../recipes');
const { hostOf, operationStep } = require('../steps');
const { place, placeIdle, pointAt, pointsAt, weave } = require('../weave');
const { mayRun, resumesAfter } = require('./condition');

/**
 * @typedef {Planning.Fate} Fate
 * @typedef {Planning.Unit} Unit
 * @typedef {Planning.Life} Life
 */

const NO_OPERATIONS = () => false;

/**
 * @param {Planning.Recipe} recipe
 * @param {string | undefined} state
 * @returns {Set<number>} The event that sets the state, and those that lead to it.
 */
function eventsUpTo(recipe, state) {
  const last = recipe.states.get(state ?? '');
  const events = new Set(last === undefined ? [] : [last]);
  for (const at of events) for (const earlier of recipe.events[at].before) events.add(earlier);
  return events;
}

class Half {
  /**
   * @param {Planning.Draft} draft
   * @param {Planning.Request} request
   * @param {'install' | 'uninstall'} kind
   * @param {Planning.Topology} topology
   * @param {boolean} isRolling
   */
  constructor(draft, request, kind, topology, isRolling) {
    this.draft = draft;
    this.request = request;
    this.kind = kind;
    this.topology = topology;
    this.isRolling = isRolling;
    /** @type {Map<Unit, Life>} */
    this.lives = new Map();
  }

  /** @param {Unit} unit */
  recipeFor(unit) {
    return /** @type {Planning.Recipe} */ (recipeOf(unit.origin ?? this.topology, unit.node, this.kind));
  }

  /**
   * A unit with nothing to do passes order on. In a rolling update the rounds do
   * that, and one that serves several rounds must not tie them together.
   * @param {Unit} unit
   * @returns {Life}
   */
  lifeOf(unit) {
    let life = this.lives.get(unit);
    if (life !== undefined) return life;
    life = placeIdle(this.draft, unit, this.recipeFor(unit));
    if (!this.isRolling) this.lives.set(unit, life);
    return life;
  }

  /**
   * @param {Planning.Link} link
   * @param {(thread: Planning.Thread) => boolean} [wanted]
   * @param {Planning.Link} [described] The link whose operations serve.
   * @returns {Life} The source's.
   */
  weave(link, wanted, described = link) {
    const source = this.lifeOf(link.source);
    const pattern = patternOf(described.relation, this.kind, this.request.options.woven);
    weave(this.draft, described, link.isLoose ? withoutJoins(pattern) : pattern, source, this.lifeOf(link.target), wanted);
    return source;
  }
}

/** Stops and deletes. Each step is marked as being about what is deployed. */
class Down extends Half {
  /**
   * @template T
   * @param {Planning.Topology | undefined} origin The recorded Clout that describes the steps that `add` adds, if one does.
   * @param {boolean} isSpare The old Clout of an update with no record does not know its spares.
   * @param {() => T} add
   * @returns {T}
   */
  marked(origin, isSpare, add) {
    const { draft } = this;
    const first = draft.size;
    const result = add();
    if (isSpare && !this.topology.isRecord) return result;
    draft.mark(first, 'old', true);
    if (origin !== undefined) draft.mark(first, 'clout', origin.document);
    return result;
  }

  /**
   * An instance that is deployed just as the new Clout says takes that Clout's scripts, so that a faulty one can be mended.
   * @param {Fate} fate
   * @returns {Life}
   */
  place(fate) {
    const old = /** @type {Unit} */ (fate.old);
    const successor = this.topology.isRecord && fate.isAsDeployed ? fate.successor ?? fate.unit : undefined;
    const unit = successor === undefined ? old : { ...old, node: successor.node, origin: this.request.topology };
    const recipe = this.recipeFor(unit);
    const deletes = fate.action !== 'reconfigure';
    const stops = mayRun(old) && (deletes || resumesAfter(fate) !== 'configured');
    const early = eventsUpTo(recipe, unit.node.isDelegate ? undefined : 'stopped');
    /** @param {number} at */
    const happens = (at) => {
      const { call } = recipe.events[at];
      return early.has(at) || (call?.operation === 'stop' && call.interface === STANDARD) ? stops : deletes;
    };
    const life = this.marked(successor ? undefined : old.origin, old.like !== undefined, () => place(this.draft, unit, recipe, happens));
    this.lives.set(old, life);
    return life;
  }

  /**
   * @param {Planning.Link} link
   * @returns {Life} The source's.
   */
  drop(link) {
    if (link.presence === 'absent') return this.pass(link);
    const described = link.successor === undefined ? link : { ...link, relation: link.successor.relation };
    const isOfSpare = link.source.like !== undefined || link.target.like !== undefined;
    return this.marked(link.successor ? undefined : link.origin, isOfSpare, () => this.weave(link, undefined, described));
  }

  /**
   * @param {Planning.Link} link One that only orders its ends.
   * @returns {Life} The source's.
   */
  pass(link) {
    return this.weave(link, NO_OPERATIONS);
  }
}

/** Creates, configures and starts. */
class Up extends Half {
  /**
   * For each unit that is not created anew, the events of its install that are left out.
   * @type {Map<Unit, Set<number>>}
   */
  reconfigured = new Map();

  /**
   * @param {Fate} fate
   * @param {Planning.WrittenInstall | undefined} written
   * @returns {Life}
   */
  place(fate, written) {
    const unit = /** @type {Unit} */ (fate.unit);
    const own = written?.recipeFor(fate);
    const recipe = own ?? this.recipeFor(unit);
    const done = eventsUpTo(recipe, fate.action === 'reconfigure' ? resumesAfter(fate) : undefined);
    /** @param {number} at */
    const happens = (at) => !done.has(at);
    const life = own && written ? written.place(this.draft, unit, own, happens) : place(this.draft, unit, recipe, happens);
    this.lives.set(unit, life);
    if (fate.action === 'reconfigure') this.reconfigured.set(unit, done);
    this.awaitCheck(unit, life);
    return life;
  }

  /**
   * A unit that has a check is started only once that passes.
   * @param {Unit} unit
   * @param {Life} life
   */
  awaitCheck(unit, life) {
    const { recipe } = life;
    const check = findCheck(unit.node);
    const started = recipe.states.get('started');
    if (check === undefined || started === undefined || recipe.events[started].delegate !== undefined) return;
    const host = hostOf(check, unit);
    const step = operationStep(check, undefined, host, unit);
    step.patience = this.request.options.patience;
    const before = pointsAt(life, recipe.events[started].before);
    this.draft.link(this.draft.addOperation(step, host, before), pointAt(life, started));
  }
}

module.exports = { Down, Up };
