// Package consolidation has no code but the tests of the script tosca.consolidate.
package consolidation
