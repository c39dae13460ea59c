// What the page of tosca.visualize is given. Every text is ready to show.

declare namespace Page {
  /** A name, its value, and a remark such as the place in the source. */
  type Row = [string, string, (string | null)?];
  interface Section { title: string; rows: Row[] }

  interface Entity { name: string; type: string; kind: string; place?: string; description?: string; sections: Section[] }
  interface Node extends Entity { count?: number; host?: number }
  interface Link extends Entity { from: number; to: number; count: number; isHosting: boolean }
  interface Step { id: string; subject: string; action: string; kind: string; terms: string[]; details: string[]; node?: number; place?: string; participant?: string }
  interface Point { position?: number; before: number[] }
  interface Plan { name: string; description?: string; needs: string[]; steps: Step[]; withStates: Point[]; withoutStates: Point[] }
  interface Model { topology: Entity; nodes: Node[]; links: Link[]; plans: Plan[] }
}
