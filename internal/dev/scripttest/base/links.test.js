const { NO_LINKS, listOf, reversed, sort, withLink } = require('tosca.base.links');

module.exports = {
  'one link is a bare number'({ equal }) {
    equal([withLink(undefined, 0), withLink(NO_LINKS, 1), withLink(0, 1), withLink([0, 1], 2)], [0, 1, [0, 1], [0, 1, 2]]);
    equal([listOf(0), listOf([1, 2]), NO_LINKS], [[0], [1, 2], []]);
  },
  'reversed turns each link round'({ equal }) {
    equal(reversed([[], 0, [0, 1]]), [[1, 2], 2, []]);
  },
  'sort moves only what it must'({ equal }) {
    equal(sort([]), { order: [] });
    equal(sort([[], 0, [0, 1]]), { order: [0, 1, 2] });
    equal(sort([2, [], [3, 1], []]), { order: [3, 1, 2, 0] });
  },
  'sort gives a cycle without what leads to it'({ equal }) {
    equal(sort([1, 2, 3, 1]), { cycle: [3, 2, 1] });
    equal(sort([0]), { cycle: [0] });
  },
  'sort follows a chain that is deeper than the stack'({ equal }) {
    const { order } = sort(Array.from({ length: 5000 }, (_, at) => (at === 4999 ? [] : at + 1)));
    equal([order.length, order[0], order[4999]], [5000, 4999, 0]);
  },
};
