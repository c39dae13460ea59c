package parser

import (
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/model/values"
	"github.com/partitura/partitura/normal"
)

// This file reads the small shapes that the grammar is made of. Each reader
// takes nil for an absent node, and reads a faulty one as absent.

// rangeOf is the place of n for the Clout, which has none for the normative types.
func (f *file) rangeOf(n *node) diag.Range {
	if f.source == nil {
		return diag.Range{}
	}
	return n.Range()
}

func isEmpty(n *node) bool {
	return n.Kind == yamltree.Null || !n.IsScalar() && n.Len() == 0
}

// is reports whether n is a collection of the given kind, and complains if it is something else.
func (f *file) is(n *node, kind yamltree.Kind, what string) bool {
	switch {
	case n == nil:
		return false
	case n.Kind == kind:
		return true
	case isEmpty(n):
		spelling := map[yamltree.Kind]string{yamltree.List: "[]", yamltree.Map: "{}"}[kind]
		f.bendf(n, diag.CodeEmptySection, "%s is empty, and should be %s", what, kind).Hint = "write " + spelling
	default:
		f.wrongShape(n, what, kind.String())
	}
	return false
}

func (f *file) wrongShape(n *node, what, wanted string) *reported {
	return f.errorf(n, diag.CodeWrongShape, "%s must be %s, not %s", what, wanted, n.Kind)
}

// isText reports whether n can stand for a string, and complains if it cannot.
func (f *file) isText(n *node, what string) bool {
	switch {
	case n == nil:
		return false
	case n.Kind == yamltree.String:
		return true
	case !n.IsScalar() || n.Kind == yamltree.Null || !f.dialect.lenient && !f.quirks.Has(quirk.LooseStrings):
		f.wrongShape(n, what, "a string")
		return false
	case !f.quirks.Has(quirk.LooseStrings):
		f.warnf(n, diag.CodeNonStandard, "%s should be a string, not %s", what, n.Kind).Hint = fmt.Sprintf("write %q", n.Text)
	}
	return true
}

func (f *file) text(n *node, what string) string {
	if !f.isText(n, what) {
		return ""
	}
	return n.Text
}

// isName reports whether n can name something, and complains if it cannot.
func (f *file) isName(n *node, what string) bool {
	if isPlainName(n) {
		return true
	}
	if !f.isText(n, what) {
		return false
	}
	if n.Text == "" {
		f.errorf(n, diag.CodeWrongShape, "%s is empty", what)
	}
	return n.Text != ""
}

// isNameIn is isName for a key of the map that what names.
func (f *file) isNameIn(key *node, what string) bool {
	return isPlainName(key) || !f.isLeftEmpty(key, "a name in "+what) && f.isName(key, "a name in "+what)
}

// isLeftEmpty warns of a name that an import leaves empty, where the thing can go without it.
func (f *file) isLeftEmpty(n *node, what string) bool {
	if n == nil || !f.isImport && !f.isSDC() || n.Kind != yamltree.Null && (n.Kind != yamltree.String || n.Text != "") {
		return false
	}
	f.warnf(n, diag.CodeEmptySection, "%s is empty, and is left out", what)
	return true
}

func isPlainName(n *node) bool {
	return n != nil && n.Kind == yamltree.String && n.Text != ""
}

func (f *file) flag(n *node, what string) (value, ok bool) {
	if n == nil {
		return false, false
	}
	plain, _ := values.Plain(f.forValues().readLiteral(n, builtin("boolean"), what))
	value, ok = plain.(bool)
	return value, ok
}

// count reads an integer that is not negative.
func (f *file) count(n *node, what string) (int, bool) {
	if n == nil {
		return 0, false
	}
	if n.Kind != yamltree.Int && (!f.isImport || yamltree.KindOf(n.Text) != yamltree.Int) {
		f.wrongShape(n, what, "an integer")
		return 0, false
	}
	number, ok := n.Int()
	if ok || n.Quoted {
		plain, _ := values.Plain(f.forValues().readLiteral(n, builtin("integer"), what))
		number, ok = plain.(int64)
	}
	if !ok || number < 0 || number > math.MaxInt32 {
		f.errorf(n, diag.CodeInvalidValue, "%s must be between 0 and the limit of %d, not %s", what, math.MaxInt32, n.Text)
		return 0, false
	}
	return int(number), true
}

// bounds reads [min, max], where max may be UNBOUNDED.
func (f *file) bounds(n *node, what string) (normal.Bounds, bool) {
	if n == nil {
		return normal.Bounds{}, false
	}
	if n.Kind == yamltree.Int && f.dialect.lenient {
		f.warnf(n, diag.CodeNonStandard, "%s should be a range", what).Hint = fmt.Sprintf("write [%s, %[1]s]", n.Text)
		exactly, ok := f.count(n, what)
		return normal.Bounds{Min: exactly, Max: exactly}, ok
	}
	if n.Kind != yamltree.List || n.Len() != 2 {
		f.errorf(n, diag.CodeWrongShape, "%s must be a list of a minimum and a maximum", what)
		return normal.Bounds{}, false
	}
	least, leastOK := f.count(n.Items[0], "the minimum in "+what)
	most, mostOK := normal.Unbounded, true
	if last := n.Items[1]; last.Text != "UNBOUNDED" && strings.EqualFold(last.Text, "UNBOUNDED") {
		problem := f.wrongShape(last, "the maximum in "+what, "an integer")
		problem.Hint = `did you mean "UNBOUNDED"?`
		if problem.Severity = f.bendSeverity(); problem.Severity == diag.Warning {
			problem.Code, problem.Message, problem.Hint = diag.CodeNonStandard, "the maximum in "+what+" should be in upper case", "write UNBOUNDED"
		}
	} else if last.Text != "UNBOUNDED" {
		most, mostOK = f.count(n.Items[1], "the maximum in "+what)
	}
	if leastOK && mostOK && most != normal.Unbounded && least > most {
		f.errorf(n, diag.CodeInvalidValue, "the minimum in %s is above its maximum", what)
		return normal.Bounds{}, false
	}
	return normal.Bounds{Min: least, Max: most}, leastOK && mostOK
}

func (f *file) list(n *node, what string) []*node {
	if !f.is(n, yamltree.List, what) {
		return nil
	}
	return n.Items
}

// names reads a list of names. The result is nil only if there is no list.
func (f *file) names(n *node, what string) []*node {
	if n != nil && n.Kind == yamltree.String {
		f.bendf(n, diag.CodeWrongShape, "%s should be a list", what).Hint = fmt.Sprintf("write [%s]", n.Text)
		return []*node{n}
	}
	if !f.is(n, yamltree.List, what) {
		return nil
	}
	names := make([]*node, 0, n.Len())
	for _, item := range n.Items {
		if f.isName(item, "an entry of "+what) {
			names = append(names, item)
		}
	}
	return names
}

func texts(nodes []*node) []string {
	var list []string
	for _, n := range nodes {
		list = append(list, n.Text)
	}
	return list
}

// entries yields the entries of a map whose keys the user chooses.
func (f *file) entries(n *node, what string) iter.Seq2[*node, *node] {
	return func(yield func(name, body *node) bool) {
		if !f.is(n, yamltree.Map, what) {
			return
		}
		for name, body := range n.Entries() {
			if f.isNameIn(name, what) && !yield(name, body) {
				return
			}
		}
	}
}

// sequence yields the entries of a list of maps with one key each.
func (f *file) sequence(n *node, what string) iter.Seq2[*node, *node] {
	return func(yield func(name, body *node) bool) {
		if n != nil && n.Kind == yamltree.Map && n.Len() > 0 {
			f.bendf(n, diag.CodeWrongShape, "%s should be a list, not a map", what).Hint = `start each entry with "- "`
			f.entries(n, what)(yield)
			return
		}
		for _, item := range f.list(n, what) {
			if name, body, ok := f.soleEntry(item, what); ok && !yield(name, body) {
				return
			}
		}
	}
}

// soleEntry reads one item of a list of maps with one key each.
func (f *file) soleEntry(item *node, list string) (name, body *node, ok bool) {
	if item.Kind == yamltree.Map && item.Len() == 1 {
		return item.Items[0], item.Items[1], f.isNameIn(item.Items[0], list)
	}
	problem := f.errorf(item, diag.CodeWrongShape, "each entry of %s must be a map with one key", list)
	if item.Kind == yamltree.Map && item.Len() > 1 {
		problem.Hint = fmt.Sprintf("indent %q further if it belongs to %q", item.Items[2].Text, item.Items[0].Text)
	}
	return nil, nil, false
}

// listOrMap is like sequence, where both forms are accepted without a word.
func (f *file) listOrMap(n *node, what string) iter.Seq2[*node, *node] {
	if n != nil && n.Kind == yamltree.Map {
		return f.entries(n, what)
	}
	return f.sequence(n, what)
}

// mapOrOldList is like entries, for a map that the 1.x texts also describe as a list.
func (f *file) mapOrOldList(n *node, what string) iter.Seq2[*node, *node] {
	if f.dialect.lenient {
		return f.listOrMap(n, what)
	}
	return f.entries(n, what)
}

// metadata reads the key of that name.
func (m *fields) metadata(in versions) *data.Map {
	n := m.harmless("metadata", in)
	if n == nil {
		return nil
	}
	var metadata *data.Map
	m.file.aside(func() { metadata = m.file.readMetadata(n, m.section("metadata")) })
	return metadata
}

func (f *file) readMetadata(n *node, what string) *data.Map {
	metadata := &data.Map{}
	for key, value := range f.entries(n, what) {
		if isScriptKey(key.Text) {
			continue
		}
		if f.dialect.textMetadata && value.IsScalar() {
			metadata.Set(key.Text, value.Text)
			continue
		}
		if f.dialect.textMetadata {
			f.warnf(value, diag.CodeNonStandard, "%q in %s should be a string, not %s", key.Text, what, value.Kind)
		}
		plain, problems := yamltree.Data(value)
		f.problems = append(f.problems, problems...)
		metadata.Set(key.Text, plain)
	}
	return metadata
}

func showBounds(b normal.Bounds) string {
	if b.Max == normal.Unbounded {
		return fmt.Sprintf("[%d, UNBOUNDED]", b.Min)
	}
	return fmt.Sprintf("[%d, %d]", b.Min, b.Max)
}
