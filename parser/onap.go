package parser

import (
	"slices"
	"strings"
	"unicode"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/model/values"
)

// This file reads the archives of ONAP's designer, SDC, under the quirk "onap".

// allowedBySDC are the faults that SDC does not look for, and so its archives have.
func allowedBySDC() diag.Allowed {
	return diag.Allowed{
		diag.CodeBadRefinement, diag.CodeConstraint, diag.CodeDuplicateKey, diag.CodeDuplicateName, diag.CodeInvalidArgument, diag.CodeMissingProperty,
		diag.CodeUnknownCapability, diag.CodeUnknownKey, diag.CodeUnknownProperty, diag.CodeUnknownRequirement, diag.CodeWrongType,
	}
}

func (r *run) isSDC() bool {
	return r.quirks.Has(quirk.ONAP)
}

// isLeftOut reads a part that SDC passes on unchecked, and reports whether the caller is to do without it for its faults.
func (r *run) isLeftOut(read func()) bool {
	before := len(r.problems)
	read()
	return r.isSDC() && r.excusesAll(before, "that is left out")
}

// isSDCPrimitive reports whether a data type is one that SDC builds in and declares too. Its json is any value.
func (f *file) isSDCPrimitive(name string) bool {
	return f.isSDC() && (name == "json" || f.dialect.hasBuiltin(name))
}

// isBlank reports whether n stands for no value. SDC writes {} for that, whatever the type.
func (f *file) isBlank(n *node, s *values.Schema) bool {
	isEmptyMap := n.Kind == yamltree.Map && n.Len() == 0
	return f.dialect.lenient && values.IsBlank(n, s) || f.isSDC() && isEmptyMap && s.Type != nil && s.Type.Kind != values.Map
}

// standIn returns the root of a family in place of a type that SDC's catalogue has and the archive lacks.
func (f *file) standIn(family family, name *node) *entityType {
	if !f.isSDC() || f.topology != nil && !strings.HasPrefix(name.Text, "org.openecomp.") && !strings.HasPrefix(name.Text, "org.onap.") {
		return nil
	}
	root := f.normative.types[family]["tosca:Root"]
	if root != nil {
		f.warnf(name, diag.CodeUnknownType, "unknown %s, which is read as %q", named(family.String(), name.Text), root.name)
		root.link()
	}
	return root
}

// flatName returns the member that a name means. SDC names a member after the path to the
// node that it comes from, and leaves steps of that path out where it refers to it.
func flatName[T any](r *run, members *data.Ordered[T], name *node) *node {
	if !r.isSDC() || members.Has(name.Text) {
		return name
	}
	steps := strings.Split(name.Text, ".")
	var found []string
	for candidate := range members.All() {
		if strings.HasSuffix(candidate, "."+steps[len(steps)-1]) && hasSteps(strings.Split(candidate, "."), steps) {
			found = append(found, candidate)
		}
	}
	if len(found) != 1 {
		return name
	}
	return textAt(name, found[0])
}

// hasSteps reports whether all the steps are in path, in their order.
func hasSteps(path, steps []string) bool {
	for _, step := range steps {
		i := slices.Index(path, step)
		if i < 0 {
			return false
		}
		path = path[i+1:]
	}
	return true
}

// flatNode returns the node that a mapping means by its name in lower case, without spaces and dashes.
func (f topologyReader) flatNode(name *node) *node {
	if !f.isSDC() || f.topology.nodes.Has(name.Text) {
		return name
	}
	flatten := func(text string) string {
		return strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return unicode.ToLower(c)
			}
			return -1
		}, text)
	}
	wanted := flatten(name.Text)
	found := slices.DeleteFunc(slices.Clone(f.topology.nodes.Keys()), func(other string) bool { return flatten(other) != wanted })
	if len(found) != 1 {
		return name
	}
	return textAt(name, found[0])
}

// declareForeignInputs declares the inputs of an inner template that SDC copies calls of into the outer one.
func (f topologyReader) declareForeignInputs() {
	if !f.isSDC() {
		return
	}
	f.markReached()
	for _, call := range f.inputCalls {
		if name := call.name; !f.topology.inputs.Has(name.Text) && (call.unit == nil || call.unit.isReached) {
			f.warnf(name, diag.CodeUnknownInput, "unknown %s, which is read as an optional one", named("input", name.Text))
			f.topology.inputs.Set(name.Text, &values.Definition{Range: name.Range()})
		}
	}
}

// inputCall is a get_input, with the unit that it stands in.
type inputCall struct {
	name *node
	unit *unit
}
