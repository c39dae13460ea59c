// Package values is TOSCA's type system for data: data types and schemas,
// reading literals by them, and the form that values take in a Clout.
package values

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
)

// Kind is the built-in type at the root of a data type.
type Kind uint8

// The kinds of data type. A Record is a data type with properties.
const (
	Record Kind = iota
	String
	Integer
	Float
	Boolean
	Null
	Bytes
	Timestamp
	Version
	Range
	Scalar
	List
	Map
)

// Type is a data type, built in or defined, with all that it inherits. Types
// may be recursive, and are not changed once their file is checked.
type Type struct {
	Name        string
	Kind        Kind
	Parent      *Type
	Description string
	Metadata    *data.Map
	// Fields are a Record's properties, inherited ones first.
	Fields *data.Ordered[*Definition]
	// Key and Entry describe the contents of a List or a Map. They may be nil.
	Key, Entry *Schema
	// Validators are those of the parent, then the type's own.
	Validators []*Value
	// Units is set on a Scalar.
	Units *Units
	// Comparer and Converter are the scripts that its metadata names, or that of its nearest ancestor.
	Comparer, Converter string
}

// Units is the table of a scalar type.
type Units struct {
	// Integral is set if a quantity is a whole number of canonical units.
	Integral bool
	// Number is the data type that the number before the unit must have, or nil.
	Number    *Type
	Canonical string
	// Multipliers gives each unit, with each prefix, in canonical units.
	Multipliers *data.Ordered[float64]
	// IgnoreCase is set where units match in any case, as most do in TOSCA 1.x.
	IgnoreCase bool
}

// Schema is a use of a data type, which may narrow it. A nil Schema, like a
// nil Type, accepts any value.
type Schema struct {
	Type        *Type
	Description string
	// Key and Entry, where set, take the place of the type's.
	Key, Entry *Schema
	// Validators apply on top of the type's.
	Validators []*Value
}

// Definition declares a property, an attribute or a parameter.
type Definition struct {
	Schema
	Required bool
	// Fixed is set if the default is the only value allowed.
	Fixed    bool
	Status   string
	Metadata *data.Map
	Range    diag.Range
	// Default returns the default value. It is nil if there is none, and a
	// function because defaults are read on first use: they may need others.
	Default func() *Value
	// Written is the parser's record of where the default stands, or nil.
	Written any
}
