// What the modules that join Clouts share. docs/merging.md and docs/substitution.md give the rules.

/** A Clout on its way into the one that the script runs on. */
export interface Part {
  /** The prefix of its names, without the slash. */
  name: string;
  /** As it was given. */
  source: Clout;
  /** A private copy without derived data, which is changed in place. Its vertexes move to the result. */
  clout: Clout;
  /** Its Substitution vertex, which does not go into the result. */
  mapping: Vertex | undefined;
  /** The IDs of its vertexes in the result, and of the nodes among them. */
  vertexes: string[];
  nodes: string[];
  /** Gives one of its names the prefix. */
  qualify: (name: string) => string;
  /** Tells the IDs of the vertexes that have yet to move. */
  has: (id: string) => boolean;
}

/** Gives the name that a type, a function or a script has in the result. */
export type Rename = (family: string, name: string) => string;

/** A requirement that leads from one part to another. */
export interface Connection {
  source: string;
  requirement: string;
  /** In the source's `requirements`. */
  position: number;
  target: string;
  written?: boolean;
  location?: SourceLocation;
}

export interface Message {
  name?: string;
  from: string;
  to: string;
  after?: string;
  before?: string;
  data?: Named<string>;
  race?: string;
  reply?: { after?: string; data?: Named<string> };
  location?: SourceLocation;
}

export interface Choreography {
  /** Its participants are Process vertexes, and its messages name their activities. */
  imported?: boolean;
  participants: Named<string>;
  messages: Message[];
  inputs?: string[];
  /** In an imported one: the participants that have an instance for each round of another's loops. */
  sets?: Named<{ participant: string; loops: string[] }>;
  location?: SourceLocation;
}

export interface PartRecord {
  description?: string;
  metadata?: Named<Plain>;
  inputs: string[];
  outputs: string[];
  /** Where the part implements the node of its name: the name of the document that it came from. */
  implementation?: string;
  /** Those that its archive brought. */
  implementations?: Named<Clout>;
}

/** `properties.tosca.composition` */
export interface Composition {
  parts: Named<PartRecord>; connections: Connection[]; choreographies: Named<Choreography>; patterns: Patterns;
  /** By the name of the VNF. */
  flavours: Named<Flavour[]>;
  /** The vertexes that resolution changed for the selected flavours, as they were before. */
  unflavoured: Named<Vertex>;
}

/** A deployment flavour of a VNF, or the fault that keeps it from being selected. */
export interface Flavour { id?: string; clout?: Clout; fault?: { code: string; message: string; hint?: string; location?: SourceLocation } }

/** What resolution has put aside or changed, to make the copies of implementations. */
export interface Patterns { vertexes: Named<Vertex>; inputs: Named<Value>; definitions: Named<any>; parts: Named<PartRecord>; copies: string[] }

/** An instance of a node that a stand-in may be bound to. */
export interface Match { seeker: string; template: NodeTemplate; node: NodeTemplate; index: number | undefined }

/** A Clout that is offered as the implementation of a node type. */
export interface Implementation {
  name: string; clout: Clout; mapping: Vertex; size: number;
  /** Where an archive brought it: the prefix of the nodes that it is for. */
  scope?: string;
  /** In the catalogue's `all`. */
  position: number;
}

/** `byType` has each implementation under its type, and under each ancestor of that. */
export interface Catalogue { all: Implementation[]; byType: Map<string, Implementation[]> }
