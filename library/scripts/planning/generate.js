// Generates a workflow from the nodes' own workflows and their relationships.
'use strict';

const { addTo } = require('../base/lists');
const { Draft } = require('./draft');
const { patternOf, recipeOf, recipeOfEvents, withoutJoins } = require('./recipes');
const { providerStep } = require('./steps');
const { addBarriers, beginningsOf, endsOf, place, placeIdle, weave } = require('./weave');

/**
 * @typedef {Planning.Life} Life
 * @typedef {Planning.Unit} Unit
 */

/**
 * Adds the steps that create allocated hosts before their first use, or give them back after their last.
 * @param {Planning.Draft} draft
 * @param {Map<Unit, Life>} lives
 * @param {'provision' | 'release'} workflow
 * @param {(host: Planning.Host) => boolean} [wanted]
 * @returns {Map<Planning.Host, number>} The steps that it has added.
 */
function addProviderSteps(draft, lives, workflow, wanted) {
  /** @type {Map<Planning.Host, number>} */
  const added = new Map();
  /** @type {(at: number, host: Life | undefined, guest: Life | undefined) => void} */
  const between = (at, host, guest) => {
    const [earlier, later] = workflow === 'provision' ? [host, guest] : [guest, host];
    for (const point of earlier ? endsOf(earlier) : []) draft.link(point, at);
    for (const point of later ? beginningsOf(later) : []) draft.link(at, point);
  };
  lives.forEach((life, unit) => {
    const host = unit.machine;
    if (!host?.provision || host.provider === undefined || wanted?.(host) === false) return;
    let at = added.get(host);
    if (at === undefined) {
      at = draft.add(providerStep(workflow, host), []);
      added.set(host, at);
      between(at, lives.get(host.provider), undefined);
    }
    between(at, undefined, life);
  });
  return added;
}

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Topology} topology
 * @param {string} kind
 * @param {Map<Unit, Life>} lives
 */
function addAllBarriers(draft, topology, kind, lives) {
  /** @type {Map<Planning.Node, Life[]>} */
  const clusters = new Map();
  lives.forEach((life, { node }) => {
    if (node.hasWorkflows && node.units.length > 1) addTo(clusters, node, life);
  });
  clusters.forEach((members, node) => addBarriers(draft, members, recipeOf(topology, node, kind)?.barriers ?? []));
}

const NO_RECIPE = recipeOfEvents([]);
/** Those of the normative install. */
const USUAL_EVENTS = 9;

/**
 * Adds a generated workflow to a draft.
 * @param {Planning.Draft} draft
 * @param {Planning.Request} request
 * @param {Map<Unit, Life>} lives Those that are written; the generated ones are added.
 * @param {(link: Planning.Link) => Parameters<typeof weave>[5]} [wantedOf] Which operations of a relationship are not written.
 */
function generateInto(draft, request, lives, wantedOf) {
  const { topology, units, kind, options } = request;
  for (let i = 0, count = units.length, hasWritten = lives.size > 0; i < count; i++) {
    const unit = units[i];
    const recipe = recipeOf(topology, unit.node, kind);
    if (recipe !== undefined && !(hasWritten && lives.has(unit))) lives.set(unit, place(draft, unit, recipe));
  }
  addAllBarriers(draft, topology, kind, lives);
  if (topology.root.metadata.partitura.stages?.includes('allocate')) {
    if (kind === 'install') addProviderSteps(draft, lives, 'provision');
    if (kind === 'uninstall') addProviderSteps(draft, lives, 'release');
  }

  for (let i = 0; i < units.length; i++) {
    const source = lives.get(units[i]) ?? idle(draft, request, units[i]);
    const outgoing = units[i].outgoing;
    for (let j = 0; j < outgoing.length; j++) {
      const link = outgoing[j];
      const target = lives.get(link.target) ?? idle(draft, request, link.target);
      let pattern = patternOf(link.relation, kind, options.woven);
      // A node that has no part in a workflow is not waited for.
      if (source.recipe === NO_RECIPE || target.recipe === NO_RECIPE) pattern = withoutJoins(pattern);
      weave(draft, link, pattern, source, target, wantedOf?.(link));
    }
  }
}

/**
 * @param {Planning.Draft} draft
 * @param {Planning.Request} request
 * @param {Unit} unit One outside the part, or without the workflow.
 * @returns {Life}
 */
function idle(draft, { topology, kind }, unit) {
  return placeIdle(draft, unit, recipeOf(topology, unit.node, kind) ?? NO_RECIPE);
}

/**
 * Applies the host rule and takes the steps out of a draft.
 * @param {Planning.Draft} draft
 * @param {Planning.Request} request
 * @param {Planning.Topology} [old] What the `old` steps of an update refer to.
 * @param {Planning.Lister} [list]
 * @returns {Step[] | undefined} Undefined after reporting a loop.
 */
function finishDraft(draft, request, old, list) {
  if (request.kind !== 'uninstall') require('./reads').orderReads(draft, request.topology);
  if (!request.options.concurrent && draft.occupants.length > 1) require('./turns').takeTurns(draft);
  const { steps, cycle } = draft.finish(list);
  if (cycle !== undefined) require('./loops').reportLoop(request, cycle, old);
  return steps;
}

/**
 * @param {Planning.Request} request
 * @param {Planning.Lister} [list]
 * @returns {Step[] | undefined} Undefined after reporting a loop.
 */
function generate(request, list) {
  const draft = new Draft(request.units.length * USUAL_EVENTS);
  generateInto(draft, request, new Map());
  return finishDraft(draft, request, undefined, list);
}

module.exports = { generate, generateInto, finishDraft, addAllBarriers, addProviderSteps };
