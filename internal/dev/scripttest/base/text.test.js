const { counted, show, showPath, unicodeEscape } = require('tosca.base.text');

module.exports = {
  'counted has a plural'({ equal }) {
    equal([0, 1, 2].map((count) => counted(count, 'host')), ['0 hosts', '1 host', '2 hosts']);
  },
  'show writes a value as a user would'({ equal }) {
    equal(['a"', 1.5, 7n, null, [1], { a: 1 }, { $originalString: '4 GB' }].map(show), ['"a\\""', '1.5', '7', 'null', 'a list', 'a map', '4 GB']);
  },
  'showPath marks positions'({ equal }) {
    equal([showPath(['hosts', 2, 'name']), showPath([0, 'name']), showPath([])], ['hosts[2].name', '[0].name', '']);
  },
  'unicodeEscape has four digits'({ equal }) {
    equal(['\0', '\u2028'].map(unicodeEscape), ['\\u0000', '\\u2028']);
  },
};
