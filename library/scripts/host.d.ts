// The host API: all that a script can see and do. Stored Clouts call it for
// ever, so nothing here may change its meaning. docs/clout-format.md describes the data.

type Plain = null | boolean | number | bigint | string | Plain[] | { [key: string]: Plain };
type Named<T> = { [name: string]: T };

interface SourceLocation { url: string; row: number; column: number }
interface Call extends Partial<SourceLocation> { name: string; arguments: Value[] }
interface Value { $primitive?: Plain; $list?: Value[]; $map?: Value[]; $functionCall?: Call; $sealed?: string; $key?: Value }

interface Typed { type?: string; types: Named<{ parent?: string }> }
interface Filter {
  nodeTemplatePropertyValidators: Named<Value[]>;
  capabilityPropertyValidators: Named<Named<Value[]>>;
}
interface FileReference {
  sourcePath?: string; digest?: string; repository?: string; credential?: Value; artifact?: string; type?: string;
  folder?: boolean; checksumAlgorithm?: string; checksum?: string; properties?: Named<Value>;
}
interface Operation {
  description?: string; implementation?: string; dependencies: string[]; companions?: string[]; files: Named<FileReference>;
  inputs: Named<Value>; outputs: Named<(string | number)[]>; timeout?: number; host?: string; location?: SourceLocation;
}
interface Interface extends Typed { inputs: Named<Value>; operations: Named<Operation>; notifications: Named<Operation> }
interface Artifact extends Typed, FileReference {
  description?: string; properties: Named<Value>; filename: string; targetPath?: string; version?: string;
  /** Where a call names the file, in place of `filename`. */
  file?: Value;
  location?: SourceLocation;
}
interface Capability extends Typed {
  properties: Named<Value>; attributes: Named<Value>;
  minRelationshipCount?: number; maxRelationshipCount?: number; softMinimum?: boolean; exposed?: boolean; directives?: string[];
  validSourceTypes: string[]; validRelationshipTypes: string[]; location?: SourceLocation;
}
interface Relationship extends Typed {
  description?: string; metadata: Named<Plain>;
  properties: Named<Value>; attributes: Named<Value>; interfaces: Named<Interface>;
}
interface Requirement extends Filter {
  name: string; nodeTemplateName?: string; targetIndex?: Value; nodeTypeName?: string;
  capabilityName?: string; capabilityTypeName?: string; count?: Value; optional?: boolean; implicit?: boolean;
  allocation: Named<Value>; directives: string[]; relationship?: Relationship; location?: SourceLocation;
  part?: string; exposed?: boolean;
}
interface NodeTemplate extends Typed, Filter {
  name: string; description?: string; metadata: Named<Plain>; directives: string[]; count?: Value; minCount?: number; maxCount?: number;
  properties: Named<Value>; attributes: Named<Value>; capabilities: Named<Capability>; requirements: Requirement[];
  interfaces: Named<Interface>; artifacts: Named<Artifact>; location?: SourceLocation;
  instances?: { index: number }[]; part?: string;
  /** The Compute whose scalable capability has given it its count. */
  scaledWith?: string;
  /** On a SubstitutedNode: the filter of its implementation. */
  substitution?: Filter & { location?: SourceLocation };
  /** The node that it is bound to, of another part or of the Clout that was given as `document`. */
  selected?: { node: string; index?: number; document?: string; available?: Named<Named<Value>> };
  /** On the node of one copy of an implementation: the node with the count. */
  instanceOf?: string;
}
interface RelationshipEdge extends Relationship {
  name: string; requirement: number; capability: string; sourceIndex?: number; targetIndex?: number;
  via?: { vertex: string; capability: string };
}

interface Marks { puccini: { version: string; kind: string }; partitura?: { derived?: string; installations?: number } }
interface Edge<P = any> { metadata: Marks; properties: P; targetID: string }
interface Vertex<P = any> { metadata: Marks; properties: P; edgesOut: Edge[] }
interface Clout {
  version: string;
  metadata: { partitura: { format: number; stages?: string[]; coerced?: boolean }; puccini: { version: string; scriptlets: Named<any> } };
  properties: {
    tosca: {
      description?: string; metadata: Named<Plain>; inputs: Named<Value>; outputs: Named<Value>;
      definitions: Named<Named<any>>; files: Named<{ text?: string; base64?: string }>;
      /** The substitution templates of its archive. */
      implementations?: Named<Clout>;
      /** What the last allocation was made from. */
      allocation?: any;
      /** What the Clout was joined from. */
      composition: import('./composition/model').Composition;
    };
  };
  vertexes: Named<Vertex>;
}

/** Where a value stands, which decides what SELF, SOURCE, TARGET, HOST and $node_index mean. */
interface Site {
  /** For `evaluate`: the name of the document that the value stands in, which is a Clout, as it was given. */
  document?: string;
  /** The ID of the vertex; none for the topology itself. */
  vertex?: string;
  /** The instance, on a node with a count. */
  index?: number;
  /** A Relationship edge from that vertex, which is then SELF. It need not be in the graph. */
  edge?: Edge<RelationshipEdge>;
  /** A workflow's inputs, which get_input sees before the topology's. */
  inputs?: Named<Plain>;
  /** For `evaluate`: each secret that the value reads is masked, and so is what is made from it. This needs no key. */
  masked?: boolean;
}

interface MaskOptions {
  /** False masks by names alone, and searches for no secret's text. */
  search?: boolean;
  /** With `search: false`: the data is a map of the topology's inputs or outputs. */
  section?: 'inputs' | 'outputs';
}

/** What a value waits for. */
interface Unknown {
  reason: 'input' | 'relationship' | 'attribute';
  /** The input, requirement or attribute. */
  name: string;
  /** The vertex and instance that have the requirement or attribute. */
  vertex?: string;
  index?: number;
  /** Set if it reads an input whose key is absent: a digest of all that the value is made from. */
  sealed?: string;
}

interface Problem {
  severity?: 'error' | 'warning';
  code: string;
  message: string;
  location?: SourceLocation;
  hint?: string;
  /** Says that the script goes on after this error, so that `--allow CODE` may make it a warning. */
  recoverable?: boolean;
  notes?: { message: string; location?: SourceLocation }[];
}

/** Exactly one key is set. */
interface Evaluation { value?: Plain; unknown?: Unknown; problem?: Problem }

/** Nothing is set if all validators hold. */
interface Verdict {
  /** What the first broken validator asks for, such as "at least 4 GB". */
  needs?: string;
  /** The value that broke it, as a user would write it. */
  actual?: string;
  unknown?: Unknown;
  problem?: Problem;
}

interface AttributeRead { vertex: string; index: number; capability?: string; requirement?: string; name: string }

/** An array, of which only the entries and the length are used. */
interface Column<T> { [row: number]: T; length: number }

/** A negative or absent entry names no row. */
type RowNumbers = Column<number> | Int32Array;

/** Gives each row a text, or none, as in `{ all: [names, ' is a ', types] }`. Each comment tells the text of row N. */
type Pattern =
  /** It is always that. */
  | string | number
  /** It is entry N. If that is undefined or null, the row has none. */
  | Column<string | number | undefined> | Int32Array
  /** It is N. */
  | { row: true }
  /** It joins their texts. If one has none, the row has none. */
  | { all: Pattern[] }
  /** It is that of the first that has one. */
  | { first: Pattern[] }
  /** It is that of row `at[N]` of `of`. If that number is negative or absent, the row has none. */
  | { of: Pattern; at: RowNumbers }
  /** It joins the texts of each row R of `of` for which `owners[R]` is N. */
  | { of: Pattern; owners: RowNumbers }
  /** It is that of `of`, passed through `escape` if it has a character that is not among the ASCII ones in `plain`. */
  | { of: Pattern; plain: string; escape: (text: string) => string };

declare module 'partitura' {
  /**
   * The Clout, as a view. Writes change the script's result and nothing else. What is assigned is
   * copied, so read it back to change it further. Omitted collections read as empty. A map has no
   * inherited members, so any name is a plain key. Assigning undefined deletes a key.
   */
  export const clout: Clout;
  /** The arguments given with -a. */
  export const args: Named<string>;
  /** The documents given with --with, as views. */
  export const documents: Named<any>;

  /** Returns the place of a value in one of `documents`, or of the nearest value around it. */
  export function locate(document: string, path: (string | number)[]): SourceLocation | undefined;
  /** Evaluates a value. */
  export function evaluate(value: Value, site?: Site): Evaluation;
  /** Returns the attributes that a value reads, and the outputs of operations as INTERFACE.OPERATION.OUTPUT. */
  export function attributesRead(value: Value, site?: Site): AttributeRead[];
  /** Tests `subject`, evaluated at `subjectSite`, against validators evaluated at `site`. An absent subject is null. */
  export function validate(validators: Value[], site: Site, subject: Value | undefined, subjectSite?: Site): Verdict;
  /** Reports each value in the Clout that can be evaluated now and fails, or breaks its definition. */
  export function check(): void;
  /** Replaces each value with plain data, or reports why it cannot. */
  export function coerce(): void;
  /** Returns the outputs as plain data, or reports why it cannot. Nothing else is evaluated. */
  export function outputs(): Named<Plain>;
  /** Returns a view of the data that changes on its own. `copy({})` is a map that keeps any key in order. */
  export function copy<T>(data: T): T;
  /** Returns each map in a view that has the key, outer ones first. It is far quicker than a walk. */
  export function find(view: unknown, key: string): any[];
  /** Lets `edit` change each map in a view that has the key, inner ones first. It is quicker than `find` where there are many. */
  export function editEach(view: unknown, key: string, edit: (found: any) => void): void;
  /** Returns a text that is the same for equal data, wherever in the source it was written. */
  export function fingerprint(data: unknown): string;
  /**
   * Follows a path of keys, far quicker than views do. The step '*' gives an array, with what the rest of
   * the path finds in each entry. A map or list at the end comes as its fingerprint, less the key `without`.
   * Null, what is absent, and an array with nothing in it are undefined.
   */
  export function pluck(data: unknown, path: string[], without?: string): any;
  /** Returns each key that any map in a list has, in the order of their first use. */
  export function keysIn(list: unknown[]): string[];
  /**
   * Reads a table in one pass. Its rows are all that the path `rows` leads to, through any number of '*'. Each of
   * `paths` gives an array with what `pluck` finds in each row. A last step '#' gives the number of entries.
   */
  export function columns(data: unknown, rows: string[], paths: string[][]): any[][];
  /** The inverse of `columns`: sets what each path of keys leads to in each row, unless its cell is undefined. */
  export function setColumns(view: unknown, rows: string[], paths: string[][], cells: unknown[][]): void;
  /** Returns the first place in `list` of each text that is wanted, or -1. It is far quicker than a Map. */
  export function indexesIn(list: (string | undefined)[], wanted: (string | undefined)[]): number[];
  /** Returns the texts of a pattern's first rows, with undefined for a row that has none. */
  export function rows(pattern: Pattern, count: number): (string | undefined)[];
  /** Returns the places in `list` of the texts that are also earlier in it. */
  export function repeatsIn(list: (string | undefined)[]): number[];
  /** Returns the place of each map that is the first, or differs from the one before in a scalar of `keys`, and then the list's length. */
  export function runs(list: unknown[], keys: string[]): number[];
  /**
   * The inverse of `columns`: returns a view of a list with a map for each number in `rows`. That is a copy of its item of `bases`,
   * if it has one, with a key for each column that has a cell for it. In the columns named by `lists`, a scalar stands for a list of one.
   */
  export function table(rows: number[], bases: unknown[], columns: Named<unknown[] | undefined>, lists: string[]): any[];
  /**
   * Tells whether the properties of the vertexes at two sites are written alike, and each call in them has the same known result.
   * A site with a `position` means that edge of its vertex.
   */
  export function same(first: Named<Vertex>, second: Named<Vertex>, firstSite: Site & { position?: number }, secondSite: Site & { position?: number }): boolean;
  /** Puts `filler` in the place of each run of characters other than the ASCII ones in `kept`. It is far quicker than a pattern. */
  export function squeeze(text: string, kept: string, filler: string): string;
  /** Returns plain data or values with the secrets of the Clout, and of Clouts in `documents`, masked. */
  export function mask<T>(data: T, options?: MaskOptions): T;
  /** Returns a digest that only the holder of the user's key can make, or reports that there is no key. */
  export function keyedDigest(text: string): string;
  /** Returns the candidate that a misspelt word most likely means, if one is close. */
  export function nearest(word: string, candidates: string[]): string | undefined;
  /** Returns the words that `clout plan` has for each step's part. An action has no inputs, and a label is the subject and the action. */
  export function word(part: 'subject' | 'host' | 'action' | 'label', steps: Step[]): string[];
  /** The same for one step. It gives '' where there is no such part. */
  export function word(part: 'subject' | 'host' | 'action' | 'label', data: unknown): string;
  /** A value is masked as `mask` does it under that name, with no search. */
  export function word(part: 'value', data: unknown, name: string, section?: 'inputs' | 'outputs'): string;
  /** A test is not masked. Its subject is left out if it is `known`. */
  export function word(part: 'test', data: unknown, known: string): string;
  /** Reports a problem. The script goes on, but after an error the run has no result. */
  export function report(problem: Problem): void;
  /** Tells whether an error has been reported. */
  export function failed(): boolean;
  /** Tells whether a dotted name is, or is below, a script or a folder that the library puts in every Clout. */
  export function inLibrary(name: string): boolean;
  /** Runs another script on the same Clout. */
  export function run(script: string, args?: Named<string>): void;
  /** Like `run`, but returns the problems in place of reporting them. After an error the Clout is as it was. */
  export function attempt(script: string, args?: Named<string>): Problem[];
  /** Makes this the result in place of the Clout: a string as it is, other data in the chosen format. */
  export function output(data: unknown): void;
  /** Adds to the text that is the result, in place of the Clout. It starts anew after each call of `output`. */
  export function write(text: string): void;
  /** Writes the texts that `rows` would return. */
  export function writeRows(pattern: Pattern, count: number): void;
  /** Adds a file, under the -o folder, to the result. The Clout is then not written. */
  export function writeFile(path: string, content: string | { base64: string }, options?: { executable?: boolean }): void;
  /** Returns data as YAML or JSON text. */
  export function stringify(data: unknown, format: 'yaml' | 'json'): string;

  /** YAML for Kubernetes: block style, each scalar on one line, and no entry for an empty list. */
  export function manifest(data: unknown): string;
}
