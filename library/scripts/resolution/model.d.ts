// What the modules of the resolver share. docs/resolution.md explains the rules.

import type { Region } from './space';

export type { Topology } from './topology';

export interface Node {
  id: string;
  name: string;
  vertex: Vertex<NodeTemplate>;
  template: NodeTemplate;
  type: string;
  part: string | undefined;
  /** Its place among all vertexes. */
  order: number;
  /** How many edges it had before resolution. */
  ownEdges: number;
  /** Whether it has a count, and so its instances an index. */
  counted: boolean;
  instances: Instance[];
  /** By capability, one for each instance. */
  slots: Map<string, Slot[]> | undefined;
  /** What a substitution mapping exposes. */
  exposed: { requirements: Set<string>; capabilities: Set<string> } | undefined;
}

export interface Instance {
  node: Node;
  index: number | undefined;
  groups: Group[];
}

/** One capability of one instance. */
export interface Slot {
  target: Instance;
  /** Empty on a node without capabilities. */
  name: string;
  /** How many relationships it must have, would like, and can take. */
  least: number;
  sought: number;
  most: number;
  /** The allocation whose size lowered `most`. */
  limitedBy?: Amount;
  /** Whether allocations of unequal size may meet here. */
  uneven?: boolean;
  /** The least that any relationship to it allocates. */
  smallest?: Amount[];
  capacities?: Map<string, Amount | undefined>;
  /** How many relationships the search has put here, which the flow must leave alone. */
  taken: number;
}

/** A requirement, read once for all that are equal. */
export interface Shape {
  name: string;
  targetName: string | undefined;
  targetIndex: Value | undefined;
  nodeType: string | undefined;
  capabilityName: string | undefined;
  capabilityType: string | undefined;
  relationship: Relationship | undefined;
  /** Equal for shapes that the type rules treat alike. */
  typeKey: string;
  count: Value | undefined;
  optional: boolean;
  implicit: boolean;
  exposed: boolean;
  directives: string[] | undefined;
  part: string | undefined;
  clauses: Clause[] | undefined;
  /** Whether its filter may depend on its source. */
  personal: boolean;
  allocation: Named<Value> | undefined;
  /** Whether it asks for one relationship, and of its target only the right types. */
  plain: boolean;
  /** Its shape for each of its relationships, if that depends on $relationship_index. */
  indexed: ((index: number) => Shape) | undefined;
  /** The properties of its edges, by position and capability, which equal edges share. */
  edges: Map<string, RelationshipEdge>;
}

/** A property of a candidate. */
export interface Subject {
  /** A capability's name or type, or empty for the targeted one; none for the node's own property. */
  capability: string | undefined;
  property: string;
}

/** What a filter asks of one property, or one CONDITION list. */
export interface Clause extends Subject {
  validators: Value[];
  /** The calls in it that do not depend on the candidate. */
  reads: Value[];
  /** Whether it may depend on its source in a way that `reads` does not show. */
  personal: boolean;
  key: string;
}

/** An instance's requirements of one name. They get distinct targets. */
export interface Group {
  source: Instance;
  name: string;
  demands: Demand[];
  /** Targets that its requirements name, and which are therefore not chosen again. */
  reserved: Set<Instance> | undefined;
  /** Whether its relationships were known before anything was chosen. */
  settled: boolean;
  /** How many relationships its requirements ask for. */
  size: number;
}

/** 0: required. 1: sought, with a warning if unmet. 2: optional. */
export type Rank = number;

/** One requirement of one instance. */
export interface Demand {
  source: Instance;
  group: Group;
  shape: Shape;
  /** In the node's `requirements`. */
  position: number;
  count: number;
  rank: Rank;
  /** The one instance that it names. */
  pin: Instance | undefined;
  /** Whether its targets must differ from those of its group. */
  distinct: boolean;
  options: Options;
  allocation: Allocation | undefined;
  chosen: Slot[];
}

/** Candidates in source order. Equal demands share one. */
export interface Options {
  slots: Slot[];
  /** The slots whose filter waits for a relationship, or true for all. */
  doubtful?: Set<Slot> | true;
  /** An input or attribute without which the filter cannot be told. */
  lacks?: Unknown;
  /** Where set, the candidates are those in it, and reading `slots` is costly. */
  region?: Region;
}

/** A number, or a quantity of the data type `type` in its canonical unit. */
export interface Amount { property: string; size: number; text: string; type: string | undefined }
export interface Allocation { amounts: Amount[]; key: string }

/** The capabilities that the type rules allow, or else the rule that forbids the node. */
export interface Fit { capabilities: string[]; miss?: Miss }

/** Why a candidate was dropped. The more rules it passed first, the nearer the miss. */
export interface Miss { reason: string; nearness: number }

/** Nothing is set if the candidate passes. */
export interface Judgement { miss?: Miss; unknown?: Unknown }
