const { entry, memoized } = require('tosca.base.tables');

module.exports = {
  'entry makes what is missing, from its key'({ equal }) {
    const table = new Map([['a', 0]]);
    equal([entry(table, 'a', () => 9), entry(table, 'bb', (key) => key.length)], [0, 2]);
    equal(table, new Map([['a', 0], ['bb', 2]]));
  },
  'memoized computes once, even an empty result'({ equal }) {
    const asked = [];
    const results = [undefined, null, 0, 'x'];
    const resultAt = memoized((at) => {
      asked.push(at);
      return results[at];
    });
    equal([0, 1, 2, 3, 0, 1, 2, 3].map((at) => resultAt(at) === results[at]), new Array(8).fill(true));
    equal(asked, [0, 1, 2, 3]);
  },
};
