const { known } = require('tosca.base.known');

module.exports = {
  'a known value needs no description'({ equal }) {
    equal(known({ $functionCall: { name: 'tosca.function.get_input', arguments: [{ $primitive: 'given' }] } }, {}), 3);
    equal(known({ $primitive: null }, {}), null);
  },
  'the report says what a value waits for'({ equal, reportedBy }) {
    const problems = reportedBy(() => {
      const base = require('tosca.base.known');
      const open = { $functionCall: { name: 'tosca.function.get_input', arguments: [{ $primitive: 'open' }] } };
      if (base.known(open, {}, () => ['the count', undefined]) !== undefined) throw new Error('it has a value');
      base.reportUnknown({ reason: 'attribute', name: 'ip' }, 'the filter');
      base.reportUnknown({ reason: 'relationship', name: 'host' }, 'the index');
    });
    equal(problems.map(({ code, message }) => `${code}: ${message}`).sort(), [
      'not-yet-known: the filter needs attribute "ip", which is only known at run time',
      'not-yet-known: the index needs the relationships of "host", which are chosen later',
      'unbound-input: the count needs input "open", which has no value',
    ]);
  },
};
