package parser

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

// This file keeps what a definition inherits true to a narrower type.

type writtenDefault struct {
	file *file
	node *node
	// isBareInput is set on an operation's input that a TOSCA 2.0 type gives in the short notation, which fixes it.
	isBareInput bool
}

func hasSameShape(a, b *values.Definition) bool {
	return a.Type == b.Type && a.Key == b.Key && a.Entry == b.Entry
}

// inheritDefault reads the inherited default again if d narrows its type, which may have other defaults for its fields.
func (f valueReader) inheritDefault(d, inherited *values.Definition) {
	if calls := f.reach.calls[inherited]; calls != nil {
		f.reach.calls[d] = calls
	}
	written, _ := d.Written.(*writtenDefault)
	if written == nil || written.node.IsScalar() || hasSameShape(d, inherited) {
		return
	}
	var value *values.Value
	original := d.Default
	d.Default = func() *values.Value {
		if value != nil {
			return value
		}
		if value = original(); value.Len() > 0 && values.IsValid(value) {
			if narrower := written.file.forValues().try(written.node, &d.Schema); narrower != nil {
				value = narrower
			}
		}
		return value
	}
}

// checkInheritedDefault drops a default that a refinement's type or constraints
// rule out, so that templates must give a value which fits.
func (f valueReader) checkInheritedDefault(d, inherited *values.Definition, at diag.Range, what string) {
	if d.Default().Len() == 0 {
		d.Default, d.Required, d.Fixed, f.reach.lost[d] = nil, false, false, f.reach.lost[inherited]
		return
	}
	if inherited.Default == nil {
		// It was dropped after d was copied.
		d.Default = nil
		return
	}
	plain, ok := values.Plain(d.Default())
	if !ok || hasSameShape(d, inherited) && len(d.Validators) == len(inherited.Validators) {
		return
	}
	if _, err := values.Conform(plain, &d.Schema, f.testLiteral); err != nil {
		f.warnf(nil, diag.CodeConstraint, "the inherited default of %s no longer applies: %v", what, err).Range = at
		d.Default = nil
	}
}

// narrowest returns the schema of the values that fit both. Where their types are unrelated, it has that of a.
func narrowest(a, b *values.Schema) *values.Schema {
	switch {
	case a == nil:
		return b
	case b == nil || a == b:
		return a
	}
	both := *a
	if a.Type == nil || b.Type.DerivesFrom(a.Type) {
		both.Type = b.Type
	}
	both.Key, both.Entry = narrowest(a.Key, b.Key), narrowest(a.Entry, b.Entry)
	for _, validator := range b.Validators {
		if !slices.Contains(a.Validators, validator) {
			both.Validators = append(slices.Clip(both.Validators), validator)
		}
	}
	return &both
}

// mergeDefinitions joins a refinement of old with the one that a derived type has made.
func (f valueReader) mergeDefinitions(refined, old, derived *values.Definition) *values.Definition {
	d, giver := *refined, refined
	d.Schema = *narrowest(&refined.Schema, &derived.Schema)
	d.Required = d.Required || derived.Required && !old.Required
	if refined.Written == old.Written || derived.Fixed && !refined.Fixed {
		giver = derived
	}
	if u := f.reach.schemas[refined]; u != nil {
		f.reach.schemas[&d] = u
	}
	if d.Default, d.Written, d.Fixed = giver.Default, giver.Written, giver.Fixed; d.Default != nil {
		f.settle()
		f.inheritDefault(&d, giver)
		f.checkInheritedDefault(&d, giver, d.Range, "this definition")
	}
	return &d
}

func (f valueReader) rebaseDefinitions(refined, oldBase, newBase *definitions) *definitions {
	return rebase(refined, oldBase, newBase, f.mergeDefinitions)
}

// rebase moves refinements from one type's members to a derived type's, and merges those that both refine.
func rebase[T any](refined, oldBase, newBase *data.Ordered[*T], merge func(refined, old, derived *T) *T) *data.Ordered[*T] {
	if refined == oldBase {
		return newBase
	}
	merged := newBase.Clone()
	for name, member := range refined.All() {
		switch old, derived := oldBase.Get(name), newBase.Get(name); {
		case member == old:
		case old == nil || derived == nil || derived == old:
			merged.Set(name, member)
		default:
			merged.Set(name, merge(member, old, derived))
		}
	}
	return merged
}
