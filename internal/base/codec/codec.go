// Package codec reads and writes plain data (see package data) as YAML, JSON
// and CBOR. The three are interchangeable: keys keep their order, and numbers
// their kind and all their bits.
//
// Libraries parse all three, and encode CBOR. The layout of YAML and JSON is our
// own: it keeps short collections on one line, and is on the path of every compile.
package codec

// The names of the formats.
const (
	YAML = "yaml"
	JSON = "json"
	CBOR = "cbor"
)

const (
	// MaxDepth is how deeply collections may nest.
	MaxDepth = 1000
	// MaxSize is the size in bytes of the largest file that is read.
	MaxSize int64 = 2 << 30
)
