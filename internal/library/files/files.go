// Package files is where the public package library leaves its embedded files.
package files

import "embed"

// FS holds the folders profiles and scripts, for whoever also imports the public package library.
var FS embed.FS
