// The rules of control of docs/plans.md, for a BPMN process whose flows alone cannot say which
// steps run. The process holds the text of this one function, and its engine runs it.
//
// The runner has the same rules, in the Go package internal/run/flow. An engine cannot call that, and
// BPMN has neither dead paths nor links out of scopes, so they must stand twice. Change both:
// TestBPMNRulesDecideAsTheRunnerDoes holds them to the same decisions, in the same order.
'use strict';

/**
 * @typedef {Pick<Step, 'id' | 'after' | 'join' | 'atLeast' | 'joinFailure' | 'afterFailure' | 'wait' | 'race'
 *   | 'filteredWith' | 'scope' | 'raise'> & {works?: boolean, forgivable?: boolean, filtered?: boolean,
 *   tested?: string[]}} StepRule `tested` are the links with tests. `carryOn` covers a step that is `forgivable`.
 * @typedef {{steps: StepRule[], scopes: Scope[], carryOn?: boolean, tested?: boolean}} PlanRules
 * @typedef {'pending' | 'ready' | 'running' | 'succeeded' | 'failed' | 'skipped'} Status
 * @typedef {StepRule & {status: Status, within: ScopeState, ends: ScopeState[], tests: StepState[], unmet: Set<string>,
 *   isHandled?: boolean, passes?: boolean, isBroken?: boolean, isJoined?: boolean, isFilteredOut?: boolean,
 *   isReleased?: boolean, openGate?: (value?: unknown) => void}} StepState
 * @typedef {Scope & {phase: 'closed' | 'open' | 'handling' | 'ended', around?: ScopeState, steps: StepState[], inner: ScopeState[],
 *   handlers: ScopeState[], raised?: string, handler?: ScopeState, isMarred?: boolean, isCut?: boolean}} ScopeState
 */

/**
 * @param {PlanRules} plan
 * @param {(tests: {step?: string, link?: string}) => boolean} holds
 */
function rulesOf(plan, holds) {
  /** @type {ScopeState} */
  const root = { id: '', phase: 'open', carryOn: plan.carryOn, steps: [], inner: [], handlers: [] };
  const scopeByID = new Map();
  const stepByID = new Map();
  const scopes = plan.scopes.map((rule) => {
    /** @type {ScopeState} */
    const scope = { ...rule, phase: 'closed', around: scopeByID.get(rule.parent) ?? root, steps: [], inner: [], handlers: [] };
    scope.around?.inner.push(scope);
    scopeByID.get(rule.handles)?.handlers.push(scope);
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

  /** @param {StepState} step */
  const hasEnded = ({ status }) => status === 'succeeded' || status === 'failed' || status === 'skipped';
  /** @param {ScopeState} scope */
  const isOver = ({ phase }) => phase === 'ended';
  /** @param {ScopeState | undefined} scope */
  const outwards = (scope) => {
    const chain = [];
    for (let at = scope; at !== undefined; at = at.around) chain.push(at);
    return chain;
  };

  /** @param {StepState} step */
  function skip(step) {
    if (step.status === 'pending' || step.status === 'ready') step.status = 'skipped';
  }

  /** @param {ScopeState} scope */
  function cut(scope) {
    if (scope.isCut || isOver(scope)) return;
    scope.isCut = true;
    scope.steps.forEach(skip);
    scope.inner.forEach(cut);
  }

  /** @type {(scope: ScopeState, fault: string) => void} */
  function raise(scope, fault) {
    if (scope.isCut || scope.raised !== undefined) return;
    scope.raised = fault;
    scope.steps.forEach(skip);
    scope.inner.forEach(cut);
  }

  /** @param {StepState} step */
  function pass(step) {
    step.passes = true;
    for (const target of step.tests.filter(({ status }) => status === 'pending')) {
      try {
        if (!holds({ step: target.id, link: step.id })) target.unmet.add(step.id);
      } catch {
        target.unmet.add(step.id);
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
    for (const scope of around) scope.isMarred = true;
    if (!step.isHandled) pass(step);
  }

  /** @type {(step: StepState) => boolean | undefined} Undefined while it is not known. */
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
    const counts = step.after.length > 0 || failures.length === 0;
    if (counts && step.atLeast !== undefined && step.after.filter(isTrue).length >= step.atLeast) return true;
    if (!step.after.every((id) => hasEnded(stepByID.get(id)))) return undefined;
    if (counts && step.atLeast === undefined && isTrue(step.join ?? { and: step.after })) return true;
    return failures.every(hasEnded) ? false : undefined;
  }

  /** @type {(step: StepState) => void} Filters a step that is ready, and does what needs no service. */
  function begin(step) {
    try {
      step.isFilteredOut = step.filteredWith?.some((id) => stepByID.get(id).isFilteredOut) || (step.filtered && !holds({ step: step.id }));
    } catch {
      return fail(step, 'failure');
    }
    if (step.isFilteredOut || (!step.works && step.raise === undefined)) return succeed(step);
    const handled = scopeByID.get(outwards(step.within).find((scope) => scope.handles !== undefined)?.handles);
    if (step.raise !== undefined) return fail(step, step.raise === '*' ? (handled?.raised ?? 'failure') : step.raise);
    step.status = 'running';
  }

  /** @type {(step: StepState) => void} Takes a pending step through its scope, join, waits and race, as far as it can go. */
  function decide(step) {
    if (step.within.phase !== 'open' || !step.ends.every(isOver)) return;
    if (step.ends.some((scope) => scope.isCut)) return skip(step);
    if (!step.isJoined) {
      const join = joinOf(step);
      if (join === undefined) return;
      if (step.isBroken) return fail(step, 'failure');
      if (!join) return step.joinFailure ? fail(step, 'joinFailure') : skip(step);
      step.isJoined = true;
    }
    if (!(step.wait ?? []).every((id) => stepByID.get(id).passes)) return;
    if (step.race !== undefined) steps.filter((rival) => rival !== step && rival.race === step.race).forEach(skip);
    step.status = 'ready';
    if (!step.works) begin(step);
  }

  /** @type {(scope: ScopeState) => void} Moves a scope on by one phase, if it can move. */
  function advance(scope) {
    if (scope.phase === 'closed' && !scope.isCut) {
      if (scope.handles !== undefined || scope.around?.phase !== 'open') return;
      const start = stepByID.get(scope.start);
      if (start === undefined || start.status === 'succeeded') {
        scope.phase = 'open';
        return;
      }
      if (!hasEnded(start)) return;
      cut(scope);
    }
    if (!scope.steps.every(hasEnded) || !scope.inner.every(isOver)) return;
    if (scope.handler !== undefined) {
      if (isOver(scope.handler)) scope.phase = 'ended';
      return;
    }
    const { handlers, around, raised } = scope;
    const isFaulted = raised !== undefined && !scope.isCut;
    if (isFaulted) scope.handler = handlers.find(({ fault }) => fault === raised) ?? handlers.find(({ fault }) => fault === undefined);
    handlers.filter((handler) => handler !== scope.handler).forEach(cut);
    scope.phase = scope.handler === undefined ? 'ended' : 'handling';
    if (scope.handler !== undefined) scope.handler.phase = 'open';
    else if (isFaulted && around !== undefined) raise(around, raised);
  }

  /** Makes one change at a time, scopes before steps and each in the plan's order, which decides races and which fault is first. */
  function settle() {
    /** @param {ScopeState} scope */
    const moves = (scope) => {
      const { phase, isCut } = scope;
      if (phase !== 'ended') advance(scope);
      return scope.phase !== phase || scope.isCut !== isCut;
    };
    /** @param {StepState} step */
    const isDecided = (step) => {
      if (step.status !== 'pending') return false;
      decide(step);
      return step.status !== 'pending';
    };
    while (moves(root) || scopes.some(moves) || steps.some(isDecided));
    steps.forEach(openGate);
  }

  /** @param {StepState} step */
  function openGate(step) {
    if (step.status !== 'pending' || step.isReleased) step.openGate?.();
  }

  /** @param {ScopeState} scope */
  function outcomeOf(scope) {
    if (scope.isMarred || scope.raised !== undefined) return 'faulted';
    if (!isOver(scope)) return 'blocked';
    return scope.isCut ? 'skipped' : 'completed';
  }

  if (plan.tested && !holds({})) cut(root);
  settle();
  return {
    /** @type {(position: number) => boolean} Whether the step's work is due. It is running then. */
    start(position) {
      const step = steps[position];
      if (step.status !== 'ready') return false;
      begin(step);
      if (!hasEnded(step)) return true;
      settle();
      return false;
    },
    /** @type {(position: number, fault?: string) => void} */
    end(position, fault) {
      if (fault === undefined) succeed(steps[position]);
      else fail(steps[position], fault);
      settle();
    },
    /** @type {(position: number) => Promise<unknown>} It is fulfilled when the step is no longer pending, or is released. */
    decision(position) {
      return new Promise((resolve) => {
        steps[position].openGate = resolve;
        openGate(steps[position]);
      });
    },
    /** @type {(positions: number[]) => void} Says that nothing is left that could decide these steps. */
    release(positions) {
      for (const position of positions) {
        steps[position].isReleased = true;
        openGate(steps[position]);
      }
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
