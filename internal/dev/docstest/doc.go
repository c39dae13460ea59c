// Package docstest has no code but the tests of the README and the manual: their
// commands work, and their links lead somewhere.
//
// A page's shell blocks run in order, in a scratch copy of the examples: from the
// top of it, or from its own folder for a page in an example. A cd lasts to the end
// of the page. A block marked sh is a script. In one marked console a
// command follows "$ ", and any lines below it are what it must print, with "..."
// for lines that are left out.
//
// An HTML comment just before a block changes that:
//
//	<!-- tested by: .ci/install TestPush -->  it cannot run here; these files, tests or benchmarks run its like
//	<!-- file: ports.js -->                   it is saved under that name, for the commands below
//	<!-- exit status: 1 -->                   its last command ends so
//	<!-- ports: 8080 -->                      in it and below, free ports stand in for these
package docstest
