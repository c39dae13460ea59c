const { notesOn, showLoop, suggestion, suggestOrList } = require('tosca.base.problems');

const numbers = (count) => Array.from({ length: count }, (_, at) => `${at}`);

module.exports = {
  'a problem is reported once for each place'({ equal, reportedBy }) {
    const problems = reportedBy(() => {
      const { reportOnce, warnOnce } = require('tosca.base.problems');
      for (const row of [1, 1, 2]) reportOnce({ code: 'limit', message: 'a', location: { url: 'f', row, column: 1 } });
      warnOnce({ code: 'limit', message: 'b' });
      warnOnce({ code: 'limit', message: 'b' });
    });
    equal(problems.map(({ severity, message, location }) => `${severity} ${message} ${location?.row}`).sort(), ['error a 1', 'error a 2', 'warning b undefined']);
  },
  'watchErrors sees a repeated error, and no warning'({ equal, reportedBy }) {
    const problems = reportedBy(() => {
      const { reportOnce, warnOnce, watchErrors } = require('tosca.base.problems');
      reportOnce({ code: 'limit', message: 'a' });
      const failed = watchErrors();
      warnOnce({ code: 'limit', message: 'b' });
      const afterWarning = failed();
      reportOnce({ code: 'limit', message: 'a' });
      warnOnce({ code: 'limit', message: `${afterWarning} ${failed()}` });
    });
    equal(problems.map(({ message }) => message).sort(), ['a', 'b', 'false true']);
  },
  'hints name the nearest word, or else the choice'({ equal }) {
    equal(suggestion('instal', new Set(['install'])), 'did you mean "install"?');
    equal(suggestion('backup', ['install']), undefined);
    equal(suggestOrList('instal', ['install'], 'plans'), 'did you mean "install"?');
    equal(suggestOrList('backup', ['install', 'scale'], 'plans'), 'the plans are: install, scale');
    equal(suggestOrList('backup', [], 'plans'), 'it has no plans');
    equal(suggestOrList('backup', numbers(21), 'plans').endsWith('18, 19, ...'), true);
  },
  'long lists are cut'({ equal }) {
    const note = (message) => ({ message });
    equal(notesOn(numbers(20), note).at(-1), note('19'));
    equal(notesOn(numbers(23), note).slice(19), [note('19'), note('and 3 more')]);
    equal(notesOn(numbers(2), note, { most: 1, noun: 'target' }), [note('0'), note('and 1 more target')]);
    equal(showLoop(['a', 'b']), 'a -> b -> a');
    equal(showLoop(numbers(22)).endsWith('19 -> (2 more) -> 0'), true);
  },
};
