// The rules of docs/plans.md, for a BPMN process whose flows alone cannot say which
// steps run. The process holds the text of this one function, and its engine runs it.
'use strict';

/**
 * @typedef {Pick<Step, 'id' | 'after' | 'join' | 'atLeast' | 'joinFailure' | 'afterFailure' | 'wait' | 'race'
 *   | 'filteredWith' | 'scope' | 'raise'> & {works?: boolean, forgivable?: boolean, filtered?: boolean,
 *   tested?: string[]}} StepRule `tested` are the links with tests. `carryOn` covers a step that is `forgivable`.
 * @typedef {{steps: StepRule[], scopes: Scope[], carryOn?: boolean, tested?: boolean}} PlanRules
 * @typedef {StepRule & {status: string, within: ScopeState, ends: ScopeState[], tests: StepState[], unmet: Set<string>,
 *   isHandled?: boolean, passes?: boolean, isBroken?: boolean, isFilteredOut?: boolean}} StepState
 * @typedef {Scope & {status: string, around?: ScopeState, steps: StepState[], inner: ScopeState[], raised?: string,
 *   handler?: ScopeState, isFaulted?: boolean, isCut?: boolean}} ScopeState
 */

/**
 * @param {PlanRules} plan
 * @param {(tests: {step?: string, link?: string}) => boolean} holds
 */
function rulesOf(plan, holds) {
  /** @type {ScopeState} */
  const root = { id: '', status: 'open', carryOn: plan.carryOn, steps: [], inner: [] };
  const scopeByID = new Map();
  const stepByID = new Map();
  const scopes = plan.scopes.map((rule) => {
    /** @type {ScopeState} */
    const scope = { ...rule, status: 'closed', around: scopeByID.get(rule.parent) ?? root, steps: [], inner: [] };
    scope.around?.inner.push(scope);
    scopeByID.set(scope.id, scope);
    return scope;
  });
  const steps = plan.steps.map((rule) => {
    /** @type {StepState} */
    const step = { ...rule, status: 'pending', within: scopeByID.get(rule.scope) ?? root, ends: [], tests: [], unmet: new Set() };
    step.within.steps.push(step);
    stepByID.set(step.id, step);
    for (const id of step.afterFailure ?? []) stepByID.get(id).isHandled = true;
    for (const id of step.tested ?? []) stepByID.get(id).tests.push(step);
    return step;
  });
  for (const scope of scopes) stepByID.get(scope.end)?.ends.push(scope);

  /** @param {{status: string}} thing */
  const hasEnded = ({ status }) => status === 'succeeded' || status === 'failed' || status === 'skipped' || status === 'ended';
  /** @param {ScopeState | undefined} scope */
  const outwards = (scope) => {
    const chain = [];
    for (let at = scope; at !== undefined; at = at.around) chain.push(at);
    return chain;
  };
  /** @param {ScopeState | undefined} scope */
  const isStopped = (scope) => outwards(scope).some((at) => at.raised !== undefined || at.status === 'skipped');

  /** @type {(scope: ScopeState, fault: string) => void} */
  function raise(scope, fault) {
    if (isStopped(scope)) return;
    scope.raised = fault;
    scope.isFaulted = true;
  }

  /** @param {StepState} step */
  function pass(step) {
    step.passes = true;
    for (const target of step.tests) {
      try {
        if (!holds({ step: target.id, link: step.id })) target.unmet.add(step.id);
      } catch {
        target.isBroken = true;
      }
    }
  }

  /** @param {StepState} step */
  function succeed(step) {
    step.status = 'succeeded';
    pass(step);
  }

  /** @type {(step: StepState, fault: string) => void} */
  function fail(step, fault) {
    step.status = 'failed';
    const around = outwards(step.within);
    if (!step.isHandled && !(step.forgivable && around.some((scope) => scope.carryOn))) return raise(step.within, fault);
    for (const scope of around) scope.isFaulted = true;
    if (!step.isHandled) pass(step);
  }

  /** @type {(step: StepState) => boolean | undefined} */
  function joinOf(step) {
    /** @type {(join: Join) => boolean} */
    const isTrue = (join) => {
      if (typeof join === 'boolean') return join;
      if (typeof join === 'string') return stepByID.get(join).passes === true && !step.unmet.has(join);
      if (join.not !== undefined) return !isTrue(join.not);
      return join.or !== undefined ? join.or.some(isTrue) : (join.and ?? []).every(isTrue);
    };
    const failures = (step.afterFailure ?? []).map((id) => stepByID.get(id));
    if (failures.some(({ status }) => status === 'failed')) return true;
    if (step.atLeast !== undefined && step.after.filter(isTrue).length >= step.atLeast) return true;
    if (!step.after.every((id) => hasEnded(stepByID.get(id)))) return undefined;
    const isPossible = step.atLeast === undefined && (step.after.length > 0 || failures.length === 0);
    if (isPossible && isTrue(step.join ?? { and: step.after })) return true;
    return failures.every(hasEnded) ? false : undefined;
  }

  /** @param {StepState} step */
  function decide(step) {
    if (step.status !== 'pending' && step.status !== 'ready') return;
    if (isStopped(step.within) || step.ends.some(({ status }) => status === 'skipped')) step.status = 'skipped';
    if (step.status !== 'pending' || step.within.status !== 'open' || !step.ends.every(hasEnded)) return;
    if (step.isBroken) return fail(step, 'failure');
    const join = joinOf(step);
    if (join === false && step.joinFailure) return fail(step, 'joinFailure');
    if (join === false) step.status = 'skipped';
    if (!join || !(step.wait ?? []).every((id) => stepByID.get(id).passes)) return;
    step.status = 'ready';
    for (const rival of step.race === undefined ? [] : steps) {
      if (rival.race === step.race && rival.status === 'pending') rival.status = 'skipped';
    }
    try {
      step.isFilteredOut = step.filteredWith?.some((id) => stepByID.get(id).isFilteredOut) || (step.filtered && !holds({ step: step.id }));
    } catch {
      return fail(step, 'failure');
    }
    if (step.isFilteredOut || (!step.works && step.raise === undefined)) return succeed(step);
    const handled = scopeByID.get(outwards(step.within).find((scope) => scope.handles !== undefined)?.handles);
    if (step.raise !== undefined) fail(step, step.raise === '*' ? (handled?.raised ?? 'failure') : step.raise);
  }

  /** @type {(scope: ScopeState) => string} */
  function opening(scope) {
    const handled = scopeByID.get(scope.handles);
    const start = stepByID.get(scope.start);
    if (scope.isCut) return 'skipped';
    if (handled?.handler !== undefined) return handled.handler === scope ? 'open' : 'skipped';
    if (handled !== undefined) return hasEnded(handled) ? 'skipped' : 'closed';
    if (start !== undefined && !start.passes) return hasEnded(start) ? 'skipped' : 'closed';
    return scope.around?.status === 'open' ? 'open' : 'closed';
  }

  /** @param {ScopeState} scope */
  function advance(scope) {
    if (hasEnded(scope)) return;
    scope.isCut = isStopped(scope.around);
    if (scope.status === 'closed') scope.status = opening(scope);
    if (scope.handler !== undefined && hasEnded(scope.handler)) scope.status = 'ended';
    if (scope.status !== 'open' || !scope.steps.every(hasEnded) || !scope.inner.every(hasEnded)) return;
    if (scope.raised !== undefined && !scope.isCut) {
      const handlers = scopes.filter(({ handles }) => handles === scope.id);
      scope.handler = handlers.find(({ fault }) => fault === scope.raised) ?? handlers.find(({ fault }) => fault === undefined);
      if (scope.handler === undefined) raise(scope.around ?? root, scope.raised);
    }
    scope.status = scope.handler === undefined ? 'ended' : 'handling';
  }

  function settle() {
    const snapshot = () => [...scopes, ...steps].map(({ status }) => status).join();
    for (let earlier = ''; earlier !== snapshot(); ) {
      earlier = snapshot();
      scopes.forEach(advance);
      steps.forEach(decide);
    }
  }

  /** @param {ScopeState} scope */
  function outcomeOf(scope) {
    if (scope.isFaulted) return 'faulted';
    if (steps.some((step) => !hasEnded(step) && outwards(step.within).includes(scope))) return 'blocked';
    return scope.status === 'skipped' || scope.isCut ? 'skipped' : 'completed';
  }

  if (plan.tested && !holds({})) root.status = 'skipped';
  settle();
  return {
    /** @type {(position: number) => boolean} */
    start(position) {
      if (steps[position].status !== 'ready') return false;
      steps[position].status = 'running';
      return true;
    },
    /** @type {(position: number, fault?: string) => void} */
    end(position, fault) {
      if (fault === undefined) succeed(steps[position]);
      else fail(steps[position], fault);
      settle();
    },
    outcome() {
      const participants = scopes.filter(({ participant }) => participant !== undefined);
      return {
        succeeded: [root, ...participants].every((scope) => outcomeOf(scope) === 'completed'),
        participants: Object.fromEntries(participants.map((scope) => [scope.participant, outcomeOf(scope)])),
      };
    },
  };
}

module.exports = { rulesOf };
