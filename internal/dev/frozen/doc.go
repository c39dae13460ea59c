// Package frozen holds only tests. They keep the two promises of a release:
// what programs were written against stays, and what users stored still opens.
package frozen
