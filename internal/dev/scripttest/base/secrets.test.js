const { concealed, isSecretName } = require('tosca.base.secrets');

module.exports = {
  'concealed masks by the name, and by those inside'({ equal }) {
    equal(concealed('password', 'abc'), '********');
    equal(concealed('login', { user: 'abc', ssh_key: 'abc' }), { user: 'abc', ssh_key: '********' });
    equal(concealed('url', 'https://bob:abc@host'), 'https://bob:********@host');
  },
  'the name of an output must end in the secret word'({ equal }) {
    equal(['token1_output', 'api_token'].map((name) => concealed(name, 'abc', 'outputs')), ['abc', '********']);
  },
  'isSecretName spares what is only about a secret'({ equal }) {
    equal(['dbPassword', 'password_file', 'port'].map(isSecretName), [true, false, false]);
  },
};
