// Package library holds the normative TOSCA types and the JavaScript that ship
// with the programs, and looks them up. It may change between releases.
package library

import "embed"

//go:embed profiles scripts
var files embed.FS
