// Package library embeds the normative TOSCA types and the JavaScript that
// ship with Partitura. It exports nothing.
package library

import (
	"embed"

	"github.com/partitura/partitura/internal/library/files"
)

//go:embed profiles scripts
var embedded embed.FS

// Only a package in this folder can embed its files, and whatever it exported would be public.
func init() { files.FS = embedded } //nolint:gochecknoinits // one assignment
