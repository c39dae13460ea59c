// Follows the text of a file of tests, and runs each function that the file exports.
{
  const host = require('partitura');
  const text = (value) =>
    JSON.stringify(value, (_, part) => (part instanceof Map ? { map: [...part] } : typeof part === 'bigint' ? `${part}n` : part));
  const fail = (message) => host.report({ code: 'script-error', message });

  // Runs a function as a script of its own, with fresh modules, and returns what that reports.
  const reportedBy = (body) => {
    host.clout.metadata.puccini.scriptlets.attempted = `(${body})()`;
    return host.attempt('attempted');
  };

  if (Object.keys(module.exports).length === 0) fail('the file has no tests');
  for (const [name, test] of Object.entries(module.exports)) {
    const equal = (got, want) => text(got) === text(want) || fail(`${name}: got ${text(got)}, want ${text(want)}`);
    test({ equal, reportedBy });
  }
}
