// What the modules of consolidation hand to each other. docs/consolidation.md gives the meaning.

/** A participant's plan, with names that are unique in the choreography. Its sends and receives do nothing yet. */
export interface Participant {
  /** Its `participant` is the participant's name. */
  sphere: Scope;
  /** The scopes in the sphere, and the sphere's own handlers. */
  scopes: Scope[];
  steps: Step[];
}

/** A message link. Those with one `receive` compete, and a step that sends and receives is a synchronous call. */
export interface Link {
  name: string;
  from: Participant; send: Step;
  to: Participant; receive: Step;
  data: Copy[];
  /** It starts the receiver. */
  creates?: boolean;
  /** The links of the call that it answers. */
  answers?: Link[];
  /** The fault that it raises in the caller, at once. Its `data` then needs no buffer. */
  fault?: string;
  location?: SourceLocation;
}

/** A choreography with its loops unrolled and its instances made. */
export interface Flat {
  name: string;
  participants: Participant[];
  links: Link[];
  inputs?: Named<any>;
  outputs?: Named<Value>;
  location?: SourceLocation;
}

export type Workflow = ReturnType<typeof import('./workflow').takePart>;

/** Gives the plan of one part's workflow, which may be a choreography too. Undefined after reporting why. */
export type Planner = (workflow: string, location?: SourceLocation) => Plan | undefined;
