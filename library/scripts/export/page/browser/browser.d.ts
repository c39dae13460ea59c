// What the page makes of its model, and draws.

declare namespace Page {
  type Child = string | globalThis.Node | null | undefined | false;
  type Point = [x: number, y: number];
  interface Size { width: number; height: number }
  interface Box extends Size { x: number; y: number }
  /** A verdict on something, as a colour and in words. */
  interface Mark { tone: string; label: string }

  /** What the address says. Without a view it means the topology. */
  interface Place { view?: string; select?: string; host?: string; stages?: string; search?: string }

  /** Something that can be found and selected. */
  interface Item {
    key: string; title: string; subtitle: string; isLink?: boolean;
    /** The values that a search looks at. */
    rows: () => Row[];
    describe: () => Child[];
    /** The keys of what is shown in full together with it. */
    neighbours?: () => string[];
    /** The keys of the longest chain through it. */
    chain?: () => string[];
  }
  interface View {
    name?: string; label: string;
    items: () => Map<string, Item>;
    describe: () => Child[];
    /** Returns the present drawing of this view if that serves the place. */
    draw: (place: Place, present?: Drawing) => Drawing;
  }

  interface Shape { key: string; box: Box; element: SVGElement; isHolder?: boolean }
  interface Arrow { key: string; from: string; to: string; points: Point[]; element: SVGElement }
  interface Drawing extends Size {
    /** A diagram, or the table of an overview. */
    element: SVGElement | HTMLElement;
    shapes: Shape[]; arrows: Arrow[];
    /** The classes of a sample, and their meaning. */
    legend: [string, string][];
    notice: Child[];
    /** It first shows at this scale or more, even if it then does not fit. */
    leastScale: number;
    chain?: string[];
    /** The key of what is brought into view while nothing is selected. */
    trouble?: string;
  }

  interface Entity { key: string; name: string; type: string; kind: string; place?: string; count?: number; sections: Section[]; mark?: Mark }
  interface Node extends Entity {
    description?: string; part?: string; host?: Node; outgoing: Link[]; incoming: Link[];
    /** What its problems, its changes or its deployment add to its panel, and to what a search looks at. */
    reports: (() => Child[])[]; reported: Row[];
  }
  interface Link extends Entity { from: Node; to: Node }
  interface Graph {
    nodes: Map<string, Node>; links: Map<string, Link>;
    reports: (() => Child[])[]; legend: [string, string][];
    /** The gist of the reports. */
    summary?: string;
  }

  interface PlanStep extends StepRecord { extras?: StepExtras; run?: StepRun; position: number; sources: number[] }
  /** A row may wait for only a part of another: up to the step at the position `until`. */
  interface Wait { kind: 'plain' | 'message' | 'failure'; until: number }
  /** A piece of work with the states around it, or a run of states: a row of clout plan. */
  interface PlanRow {
    subject: string; steps: PlanStep[]; work?: PlanStep; notes: string[];
    /** A row that only synchronizes is not shown. */
    isShown: boolean; isRecovery: boolean; stage: number;
    before: Map<PlanRow, Wait>; after: Set<PlanRow>;
  }
  /** A row that is shown. */
  interface Task { key: string; row: PlanRow; title: string; action: string; host: string; kind: string; mark?: Mark }
}
