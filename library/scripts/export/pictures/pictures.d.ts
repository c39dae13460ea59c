// A drawing, before it is put into a language.

declare namespace Pictures {
  interface Shape {
    form: 'box' | 'rounded' | 'diamond' | 'dot' | 'note' | 'machine';
    title: string; lines: string[];
    /** Shapes with the same tone get the same colour. */
    tone?: string; frame?: Frame;
  }
  interface Arrow { from: Shape; to: Shape; label?: string; style: 'plain' | 'bold' | 'dashed' | 'failure' }
  interface Frame { title: string; parent?: Frame }
  interface Picture { title: string; shapes: Shape[]; arrows: Arrow[]; frames: Frame[] }
}
