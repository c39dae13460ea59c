// Imported processes. docs/bpel4chor.md describes them.

import { Participant } from '../model';

export interface Expression { expression: string; language: string }

/** The properties of a Process vertex, or an activity, a branch or a handler in them. */
export interface Activity {
  kind: string; name?: string; id?: string; location?: SourceLocation;
  attributes?: Named<string>; reads?: string[]; writes?: string[];
  targets?: string[]; join?: Join; joinFailure?: boolean;
  sources?: { link: string; condition?: Expression }[];
  links?: string[]; variables?: Named<string>;
  activities?: Activity[]; handlers?: Activity[];
  condition?: Expression;
  creates?: boolean; waits?: boolean; fault?: string;
  copies?: { from: string; to: string }[];
  rounds?: number; first?: number; counter?: string; parallel?: boolean;
}

export interface Variable { name: string; type?: string }

/** Where an activity begins or ends. It is reached if all steps in `gate` succeed, once those in `order` have ended too. */
export interface Point { gate: string[]; order: string[] }

/** One round of an unrolled loop. `set` is the set whose members the loop goes through. */
export interface Round { loop: Activity; round: number; set?: string }

/** What lies around an activity. */
export interface Context {
  scope: string;
  variables: Map<string, Variable>;
  /** The ID of the step that stands for each control link. */
  links: Map<string, string>;
  rounds: Round[];
  /** How many of `rounds` it can be left out of, and still happen in a later one. */
  irregular: number;
  /** Whether a control link can be false in the innermost loop around it, or else in its process. */
  hasDeadPaths: boolean;
  /** Whether a handler would take a fault of any name. */
  isCaught: boolean;
}

/** One copy of an activity that a message link names. */
export interface Port {
  activity: Activity;
  owner: Participant;
  step: Step;
  context: Context;
  /** Its place in each set: that of its participant, and those that the loops around it go through. */
  members: Map<string, number>;
}

/** What the choreography asks of a participant's process. */
export interface Role {
  /** The ID of each activity that message links name. */
  linked: Set<string>;
  /** The set that each loop, by its ID, goes through. */
  sets: Map<string, string>;
  /** Where it is a member of a set. */
  member?: [string, number];
}
