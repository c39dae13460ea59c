// Puts an arrow's label where it covers no name and no other label.
'use strict';

const { svg } = require('./elements');
const { CELL, USES } = require('./grid');

/**
 * @param {InstanceType<typeof import('./grid').Grid>} grid
 * @param {number} middle
 * @param {number} reach How many cells the label takes on each side.
 * @param {Set<number>} own The cells of its arrow.
 * @returns {number} How much it would be in the way there.
 */
function obstructionAt({ uses, owners }, middle, reach, own) {
  let cost = 0;
  for (let cell = middle - reach; cell <= middle + reach; cell++) {
    if (uses[cell] & (USES.name | USES.label)) return Infinity;
    if (owners[cell] !== owners[middle]) cost += 2;
    if (uses[cell] !== 0 && !own.has(cell)) cost += 12;
    // A label on a corner hides where its arrow goes.
    else if (uses[cell] === (USES.across | USES.upright)) cost += 4;
  }
  return cost;
}

/**
 * @param {InstanceType<typeof import('./grid').Grid>} grid
 * @param {number[]} cells Those of the arrow, in order.
 * @param {string} text
 * @param {number} width
 * @returns {SVGElement[]} Nothing where there is no room. The arrow's tooltip and panel still say it.
 */
function placeLabel(grid, cells, text, width) {
  const reach = Math.ceil((width / CELL - 1) / 2);
  const own = new Set(cells);
  const tips = [cells[0], cells[cells.length - 1]];
  let best = { cost: Infinity, middle: 0 };
  cells.forEach((cell, at) => {
    for (const shift of [0, -grid.columns, grid.columns, reach + 1, -reach - 1]) {
      const middle = cell + shift;
      const hidesTip = tips.some((tip) => Math.abs(tip - middle) <= reach);
      const cost = obstructionAt(grid, middle, reach, own) + (shift === 0 ? 0 : 6) + (hidesTip ? 30 : 0) + Math.abs(at - (cells.length - 1) / 2) / cells.length;
      if (cost < best.cost) best = { cost, middle };
    }
  });
  if (best.cost === Infinity) return [];
  // A label is a little higher than a cell.
  for (const row of [-grid.columns, 0, grid.columns]) {
    for (let cell = best.middle - reach; cell <= best.middle + reach; cell++) grid.uses[cell + row] |= USES.label;
  }
  const [x, y] = grid.middleOf(best.middle);
  return [svg('rect', { x: x - width / 2, y: y - 8, width, height: 16, rx: 8 }), svg('text', { x, y: y + 4 }, [text])];
}

module.exports = { obstructionAt, placeLabel };
