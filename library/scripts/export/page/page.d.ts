// What the page of tosca.visualize is given. Every text is masked and ready to show.

declare namespace Page {
  /** Many records, as one list for each key. A key that no record has is absent, and null means not set. */
  type Columns<T> = { [K in keyof T]?: (T[K] | null)[] };
  /** A name, its value, a remark such as the place in the source, and a description. */
  type Row = [string, string, (string | null)?, string?];
  type Section = [title: string, rows: Row[]];

  /** Each record also has, under the sheets' keys, the positions of its sheets. */
  interface VertexRecord extends Partial<SourceLocation> {
    id: string; kind: string; name?: string; type?: string; description?: string; part?: string; count?: number;
    /** For an allocated host, its provider's name. */
    provider?: string; provision?: boolean;
    /** How many of the next rows of those tables are its own. */
    edges: number; requirements: number;
  }
  interface EdgeRecord { kind: string; to: string; name?: string; type?: string; requirement?: number }
  interface RequirementRecord extends Partial<SourceLocation> { name: string; nodeTemplateName?: string }
  interface GraphData {
    /** Sections, of which many nodes share one list. */
    sheets: Section[][]; sheetKeys: string[];
    isResolved?: boolean;
    /** By the names of types. */
    machines: [string, boolean][]; traits: [string, { isHosting: boolean; isPlain: boolean }][];
    nodes: Columns<VertexRecord>; edges: Columns<EdgeRecord>; requirements: Columns<RequirementRecord>;
  }

  /** What only few steps have. */
  interface StepExtras extends Pick<Step, 'wait' | 'afterFailure' | 'atLeast' | 'race' | 'join' | 'filteredWith'> {
    action?: string; isTask: boolean; tests: string[]; rows: Row[];
  }
  type StepRecord = Omit<Step, 'after'> & Partial<SourceLocation>;
  interface PlanData {
    name: string; description?: string; needs: string[]; scopes: Scope[];
    steps: Columns<StepRecord>; after: { starts: number[]; items: number[] }; extras: Record<number, StepExtras>;
  }

  interface Problem { code: string; message: string; place?: string; hint?: string; notes: string[] }
  interface Omission { what: string; problems: Problem[] }

  interface Difference { path: string; old?: string; new?: string; reads?: string; files?: { name: string; old: string; new: string }[] }
  interface NodeChange extends Subject { action: string; reason?: string; values: Difference[]; connects: Subject[]; disconnects: Subject[] }
  interface Changes {
    old: GraphData; inputs: Difference[]; outputs: Difference[]; nodes: NodeChange[];
    others: { kind: string; name: string; action: string }[];
  }

  interface Instance extends Subject { name: string; state: string; rows: Row[] }
  interface StepRun { id: string; status: string; cause?: string; started?: string; seconds?: number; attempts?: number; log?: string }
  interface Status {
    workflow: string; title: string; status: string; isPast: boolean; sections: Section[];
    outputs: Row[]; hosts: Row[]; instances: Instance[]; steps: Columns<StepRun>;
  }

  interface Model {
    name: string; description?: string; inputs: Row[]; outputs: Row[]; metadata: Row[];
    parts: { name: string; description?: string; implementation?: string }[];
    graph: GraphData; plans: PlanData[]; omissions: Omission[]; changes?: Changes; status?: Status;
  }
}
