const { addTo, extended, filled, groupBy, sortedBy } = require('tosca.base.lists');

module.exports = {
  'addTo starts a list, and then extends it'({ equal }) {
    const lists = new Map();
    addTo(lists, 'a', 1);
    addTo(lists, undefined, 2);
    addTo(lists, 'a', 3);
    equal(lists, new Map([['a', [1, 3]], [undefined, [2]]]));
  },
  'filled gives a list of its own, of any length'({ equal }) {
    filled(3, 1).push(2);
    equal([filled(0, 1), filled(2, 'a'), filled(4, undefined)], [[], ['a', 'a'], [undefined, undefined, undefined, undefined]]);
  },
  'extended adds to a copy'({ equal }) {
    const list = [1, 2];
    equal([extended(list, 0, 7), extended(list, 3, 7), list], [[1, 2], [1, 2, 7, 7, 7], [1, 2]]);
  },
  'groupBy keeps the order of groups and of items'({ equal }) {
    equal(groupBy([3, 2, 5, 4], (n) => n % 2), new Map([[1, [3, 5]], [0, [2, 4]]]));
    equal(groupBy([], String), new Map());
  },
  'sortedBy is stable, and leaves its input alone'({ equal }) {
    const items = ['b1', 'a2', 'b0', 'a1', 'B'];
    equal(sortedBy(items, (item) => item[0]), ['B', 'a2', 'a1', 'b1', 'b0']);
    equal(items[0], 'b1');
    equal(sortedBy(new Set(['y', 'x']), String), ['x', 'y']);
  },
};
