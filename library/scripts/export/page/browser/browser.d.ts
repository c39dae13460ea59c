// What the page draws.

declare namespace Page {
  interface Box { x: number; y: number; width: number; height: number }
  /** Something that can be found and selected. */
  interface Item {
    title: string; subtitle: string; box: Box; element: SVGElement; lines: SVGElement[];
    words: string; describe: () => HTMLElement[];
  }
  interface Scene { width: number; height: number; element: SVGElement; items: Item[]; describe: () => HTMLElement[] }
  interface Navigation { select: (item: Item) => void; showNode: (node: number) => void }
}
