// What the planner's modules hand to each other.

declare namespace Planning {
  type Draft = InstanceType<typeof import('./draft').Draft>;
  type Order = InstanceType<typeof import('./order').Order>;
  type Timeline = InstanceType<typeof import('./verification/timeline').Timeline>;
  type LifecycleCheck = InstanceType<typeof import('./verification/lifecycle').LifecycleCheck>;
  type WrittenInstall = InstanceType<typeof import('./updating/written').WrittenInstall>;
  type Review = InstanceType<typeof import('./verification/review').Review>;

  /** The positions that one is linked to. A list of one may be a bare number. */
  type Links = number | number[];

  /** For some keys of steps, the value at each position of a draft. */
  type Columns = { id: any[]; state: any[] } & Named<any[] | undefined>;
  /** Makes a step of each row: its object, if it has one, with its cells. In `after`, one ID may stand for a list. */
  type Lister = (rows: number[], steps: (Step | undefined)[], columns: Named<any[] | undefined>) => Step[];

  /** An operation that has an implementation. */
  interface Implemented {
    interfaceName: string; name: string; fullName: string;
    /** Every name that its interface answers to. */
    aliases: string[];
    host?: string;
    /** OpenTofu applies it. */
    isModule?: boolean;
  }

  interface Node {
    name: string; vertexes: Named<Vertex>; vertexID: string;
    readonly properties: NodeTemplate & { workflows?: Named<NodeWorkflow> };
    /** Its own, and whether it or its type has any. */
    workflows?: Named<NodeWorkflow>; hasWorkflows: boolean;
    /** Nodes with equal interfaces share one list. */
    operations: Implemented[];
    traits: Traits; isDelegate: boolean; isConcurrent?: boolean; units: Unit[];
    recipes?: Map<string, Recipe | undefined>;
  }

  /** What follows from a node's type alone. */
  interface Traits { isCompute: boolean; isSupplied: boolean; isNormative: boolean; workflows: Map<string, NodeWorkflow> }

  /** What has a lifecycle of its own: a node, an instance of one, or an installation of that. */
  interface Unit {
    id: string; node: Node; instance: number | undefined; installation?: string;
    outgoing: Link[]; hostedOn?: Unit;
    /** The host that it is installed on, or once it is known the host of what runs in it. */
    machine?: Host;
    /** The instance that a spare copies. */
    like?: Unit;
    /** In a record: the Clout that describes it, and what is known of it. One that is gone has only the first. */
    origin?: Topology; record?: Recorded;
  }

  interface Host {
    id: string; name: string; instance?: number; unit?: Unit;
    provider?: Unit; provision?: boolean; concurrent?: boolean;
  }

  /** A Relationship edge. */
  interface Relation {
    name: string; capability?: string; node: Node; position: number;
    readonly edge: Edge; readonly properties: RelationshipEdge & { workflows?: Named<Weaving> };
    workflows?: Named<Weaving>; hasWorkflows: boolean;
    traits: RelationTraits; operations: Implemented[]; isHosting: boolean;
  }
  interface RelationTraits { isHosting: boolean; isPlain: boolean; connects: boolean; attaches: boolean; workflows: Map<string, Weaving> }

  /** A relationship between two units. */
  interface Link {
    relation: Relation; source: Unit; target: Unit;
    /** In a record: its Clout, whether it may be missing, when it last ran an operation, and whether it orders nothing. */
    origin?: Topology; presence?: 'absent' | 'unsure'; at?: number; isLoose?: boolean;
    /** The same relationship in the new Clout, if that asks nothing else of what has run. */
    successor?: Link;
    /** Its target has been restarted, and it has not heard of that. */
    owesNotice?: boolean;
  }

  interface Topology { root: Clout; document?: string; nodes: Map<string, Node>; units: Unit[]; parts?: Map<string, Unit[]>; isRecord?: boolean; origins?: Map<string, Topology>; madeHosts?: MadeHost[] }

  interface Options { concurrent: boolean; woven: boolean; batch?: number; surge?: number; patience: number; given: Named<string>; args: Named<string> }

  /** One workflow, and the units that it is planned for. */
  interface Request { name: string; kind: string; part?: string; topology: Topology; units: Unit[]; options: Options }

  interface OperationName { interface: string; operation: string; inputs?: Named<Value> }
  interface Invocation { workflow: string; inputs?: Named<Value> }
  interface Activity {
    setNodeState?: string; callOperation?: OperationName; delegate?: Invocation; inline?: Invocation; location?: SourceLocation;
  }
  interface NodeWorkflow {
    steps?: { name: string; activities?: Activity[]; onSuccess?: string[]; location?: SourceLocation }[];
    barriers?: string[]; location?: SourceLocation;
  }
  interface WeavingEntry { before?: string; after?: string; wait?: string; callOperation?: OperationName; location?: SourceLocation }
  interface Weaving { sourceWeaving?: WeavingEntry[]; targetWeaving?: WeavingEntry[]; location?: SourceLocation }

  /** A node's own workflow: events in an order that can be run, and where its states are set. */
  interface Recipe {
    events: Event[]; isSequence: boolean; states: Map<string, number>; barriers: string[]; location?: SourceLocation;
    /** The numbers of all events, of those that follow none, and of those that none follows. */
    offsets: number[]; beginnings: number[]; ends: number[];
    /** The `state` of each event. */
    stateOf: (string | undefined)[];
    /** What `blanksFor` copies. */
    blanks: undefined[];
    /** What `dutiesOf` has found so far. */
    duties: Map<Implemented[], Duties>;
  }
  /** For nodes with the same operations: what each event calls, if they implement that, and the events that call or delegate. */
  interface Duties { calls: (Implemented | undefined)[]; work: number[] }
  interface Event {
    state?: string; call?: OperationName; delegate?: string; location?: SourceLocation;
    before: number[]; next: number[];
    /** In a recipe made from a written install, the step to copy. */
    step?: Step;
  }

  /** A recipe placed in a draft, each event at its offset from `start`. `barriers` has the points at which all instances have reached a state. */
  interface Life { recipe: Recipe; start: number; offsets: number[]; barriers?: Map<string, number> }

  /** How a plan takes one unit through its recipe: `found` has the steps of each event. */
  interface Course {
    recipe: Recipe; found: (Links | undefined)[];
    /** The operations of relationships around each event. */
    woven?: ({ before: number[]; after: number[] } | undefined)[];
  }
  /** Two steps that a plan does not put in the order that it should. */
  interface Breach { earlier: number; later: number }

  /** A weaving entry, ready for use. */
  interface Thread {
    onTarget: boolean; state: string; isAfter: boolean; wait?: string;
    call?: OperationName; runsOnTarget: boolean;
    /** Threads with the same slot keep their order. */
    slot: string; location?: SourceLocation;
  }
  interface Pattern { threads: Thread[]; joins: Thread[]; isWritten: boolean }

  /** A value that two Clouts disagree on. `reads` is set where it only changes because that node is replaced. */
  interface Difference { path: string[]; old?: unknown; new?: unknown; reads?: string; masked?: () => unknown[]; requirement?: string; sides?: [Side, Side] }
  /** A node's or a relationship's properties, and their Clout. */
  interface Side { entity: any; root: Clout }

  /** What an update does to one unit. */
  interface Fate {
    old?: Unit; unit?: Unit;
    action: 'add' | 'remove' | 'replace' | 'reconfigure' | 'keep'; reason?: string; differences: Difference[];
    /** Its relationships: those that go, those that come, and those that stay, as pairs of old and new. */
    dropped: Link[]; added: Link[]; kept: [Link, Link][];
    /** The replaced units whose attributes it is configured with. */
    awaits: Unit[];
    round: number;
    /** The new Clout asks nothing else of what has run, and `successor` is its unit where that is not `unit`. */
    isAsDeployed?: boolean; successor?: Unit;
    /** Its module gets values that OpenTofu has not planned with. */
    isUnforeseen?: boolean;
    /** It is only healed, and others read these attributes and outputs, which that may change. */
    watched?: Set<string>;
  }
  interface Comparison { fates: Fate[]; ofOld: Map<Unit, Fate>; ofNew: Map<Unit, Fate>; madeHosts?: MadeHost[] }

  /** The document "record". internal/run/deployment/record.go explains its keys. */
  interface DeploymentRecord { command: string; deployed: string; instances: Recorded[]; hosts?: MadeHost[]; subject?: CommandSubject }
  /** What a call, a check or a notification is given. `now` is in milliseconds. */
  interface CommandSubject { names: string[]; operation: string; now: number }
  interface Recorded extends Subject {
    clout: string; settled?: string; stage: string; complete?: boolean; fault?: string; failedCheck?: boolean;
    host?: { name: string }; made?: number; read?: number; up?: number; addressed?: number; unread?: string[]; altered?: boolean;
    spare?: Omit<Spared, 'node' | 'instance'>; links?: RecordedLink[];
    /** What the operator, or a tool that made it, has decided. */
    order?: Ruling;
    module?: { readsTosca?: boolean };
  }
  interface Ruling { action: 'replace' | 'keep' | 'adjust' | ''; reason: string; isJudged?: boolean; changes?: string[] }
  /** An allocated host that OpenTofu has made. */
  interface MadeHost { id: string; name: string; provider: string; order?: Ruling }
  interface RecordedLink extends Subject { clout: string; stage: 'adding' | 'added' | 'removing' | 'removed'; at: number }

  /** What a written step acts on. */
  interface Target { unit: Unit; link?: Link }
}
