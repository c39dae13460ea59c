// The plan model. docs/plans.md gives its meaning.

/** What a step or a test is about: a node instance, or one of its relationships. */
interface Subject {
  node?: string; instance?: number; installation?: string;
  requirement?: string; edge?: number;
  target?: string; targetInstance?: number; targetInstallation?: string;
}

interface Test extends Subject {
  condition?: Value;
  expression?: string; language?: string;
  not?: boolean;
  location?: SourceLocation;
}

type Join = string | boolean | { and?: Join[]; or?: Join[]; not?: Join };

interface Task { name: string; kind?: string; reads?: string[]; writes?: string[]; attributes?: Named<string>; outputs?: Operation['outputs']; timeout?: number }

interface Copy { to: string; from?: string; value?: Value; expression?: string; language?: string }

interface Step extends Subject {
  id: string;
  group?: string; old?: boolean; clout?: string;

  state?: string; operation?: string; delegate?: string; task?: Task; copy?: Copy[]; raise?: string;
  host?: string; hostInstance?: number; provider?: string;
  inputs?: Named<Value>; workflowInputs?: Named<Value>; patience?: number;
  notification?: boolean; code?: Partial<Operation>; scale?: Scaling;

  after: string[]; when?: Named<Test[]>;
  join?: Join; atLeast?: number; joinFailure?: boolean;
  afterFailure?: string[]; wait?: string[]; race?: string;
  filter?: Test[]; filteredWith?: string[];
  scope?: string;

  origin?: string; location?: SourceLocation;
}

interface Scope {
  id: string; parent?: string; participant?: string;
  start?: string; end?: string;
  handles?: string; fault?: string;
  inputs?: Named<string>; carryOn?: boolean;
}

interface Change extends Subject { action: string; reason?: string; resembles?: string; watched?: string[] }

interface Scaling { node: string; input: string; count: number; least: number; most: number }

interface Spared { node: string; instance: number; like: number; targets?: { edge: number; targetInstance: number }[] }

interface Plan {
  name: string; description?: string; features?: string[];
  inputs?: Named<any>; outputs?: Named<Value>; preconditions?: Test[]; carryOn?: boolean;
  changes?: Change[]; spares?: Spared[];
  triggers?: { policy: string; trigger: string; reason?: string; step?: string }[]; plannedWith?: string[];
  scopes?: Scope[]; steps: Step[];
  location?: SourceLocation;
  options?: Named<string>; previous?: Clout;
}
