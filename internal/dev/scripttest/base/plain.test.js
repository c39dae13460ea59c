const { compareText, isInteger, isMap, own, sortOf } = require('tosca.base.plain');

module.exports = {
  'kinds of data'({ equal }) {
    equal([{}, [], null, 'a'].map(isMap), [true, false, false, false]);
    equal([1, 2n ** 60n, 1.5, '1', Number.NaN].map(isInteger), [true, true, false, false, false]);
    equal([1, 1n, 'a', true].map(sortOf), ['number', 'number', 'string', 'boolean']);
  },
  'own ignores what objects inherit'({ equal }) {
    equal([own({ a: 1 }, 'a'), own({}, 'constructor') === undefined, own(undefined, 'a') === undefined], [1, true, true]);
  },
  'compareText goes by code points'({ equal }) {
    equal(['\u{1F600}', '\uFFFD', 'ab', 'a', '', 'B'].sort(compareText), ['', 'B', 'a', 'ab', '\uFFFD', '\u{1F600}']);
    equal(compareText('a', 'a'), 0);
  },
};
