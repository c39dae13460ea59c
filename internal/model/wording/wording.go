// Package wording puts the steps, tests and values of a plan into words, for the commands and the exporters alike.
// It masks no secrets.
package wording

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// MapsAt yields the maps in the list at a key.
func MapsAt(m *data.Map, key string) iter.Seq[*data.Map] {
	return func(yield func(*data.Map) bool) {
		for _, item := range data.ListAt(m, key) {
			if item, ok := item.(*data.Map); ok && !yield(item) {
				return
			}
		}
	}
}

// Printable quotes a name that would move the cursor or break the line.
func Printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// Words has a method for each part of a plan. Its two values differ in how they write a user's name.
type Words struct {
	name func(string) string
}

var (
	// Terminal quotes the names that are not printable.
	Terminal = Words{Printable}
	// Verbatim is for exporters, as each escapes text in its own format's way.
	Verbatim = Words{func(name string) string { return name }}
)

func (w Words) instanceName(m *data.Map, nameKey, indexKey, installationKey string) string {
	name := data.StringAt(m, nameKey)
	if index, ok := data.IntAt(m, indexKey); ok {
		name += "[" + strconv.Itoa(index) + "]"
	}
	if installation := data.StringAt(m, installationKey); installation != "" {
		name += "@" + installation
	}
	return w.name(name)
}

// Subject names the instance that a step, a test or a change is about, or is "".
func (w Words) Subject(m *data.Map) string {
	return w.instanceName(m, graph.NodeKey, graph.InstanceKey, graph.InstallationKey)
}

// Link names a relationship by its requirement and its target.
func (w Words) Link(m *data.Map) string {
	return w.name(data.StringAt(m, graph.RequirementKey)) + " -> " + w.instanceName(m, graph.TargetKey, graph.TargetInstanceKey, graph.TargetInstallationKey)
}

// Host names where a step runs, or is "".
func (w Words) Host(step *data.Map) string {
	if provider := data.StringAt(step, graph.ProviderKey); provider != "" {
		return w.name(provider + "/" + data.StringAt(step, graph.HostKey))
	}
	return w.instanceName(step, graph.HostKey, graph.HostInstanceKey, "")
}

// Action returns what a step does, or "" for one that only synchronizes and is not worth a row.
func (w Words) Action(step *data.Map, hasNotes bool) string {
	var action string
	switch {
	case step.Has(graph.StateKey):
		action = w.name(data.StringAt(step, graph.StateKey))
	case step.Has(graph.OperationKey):
		action = w.name(data.StringAt(step, graph.OperationKey)) + "(" + w.showEntries(graph.Inputs(step)) + ")"
	case step.Has(graph.DelegateKey):
		action = "delegate " + w.name(data.StringAt(step, graph.DelegateKey))
	case step.Has(graph.TaskKey):
		action = "task " + w.name(graph.Name(data.MapAt(step, graph.TaskKey)))
	case step.Has(graph.RaiseKey):
		action = "raise " + w.name(data.StringAt(step, graph.RaiseKey))
	case step.Has(graph.CopyKey):
		action = w.copyOf(step)
	case hasNotes || step.Has(graph.OriginKey) && !step.Has(graph.JoinKey):
		action = "step " + w.StepName(step)
	}
	if step.Has(graph.RequirementKey) && action != "" {
		action += " of " + w.Link(step)
	}
	return action
}

// copyOf names a message's buffer, which starts with its sender's ID, by what it carries.
func (w Words) copyOf(step *data.Map) string {
	verb, names := "set ", []string{}
	for copied := range MapsAt(step, graph.CopyKey) {
		name, isBuffer := strings.CutPrefix(data.StringAt(copied, graph.ToKey), graph.ID(step)+">")
		if names = append(names, w.name(name)); isBuffer {
			verb = "send "
		}
	}
	return verb + strings.Join(names, ", ")
}

// StepName is what a workflow calls a step, or else its ID.
func (w Words) StepName(step *data.Map) string {
	return w.name(cmp.Or(data.StringAt(step, graph.OriginKey), graph.ID(step)))
}

// Test names the test's subject unless it is the given one.
func (w Words) Test(test *data.Map, known string) string {
	text := w.name(data.StringAt(test, graph.ExpressionKey))
	if test.Has(graph.ConditionKey) {
		text = w.Value(test.Get(graph.ConditionKey))
	}
	if data.BoolAt(test, graph.NotKey) {
		text = "not " + text
	}
	if subject := w.Subject(test); subject != "" && subject != known {
		return subject + ": " + text
	}
	return text
}

func (w Words) showEntries(entries *data.Map) string {
	var parts []string
	for name, value := range entries.All() {
		parts = append(parts, w.name(name)+": "+w.Value(value))
	}
	return strings.Join(parts, ", ")
}

func (w Words) showValues(list []any, separator string) string {
	parts := make([]string, len(list))
	for i, item := range list {
		parts[i] = w.Value(item)
	}
	return strings.Join(parts, separator)
}

// Value writes a VALUE or plain data on one line.
func (w Words) Value(datum any) string {
	switch datum := datum.(type) {
	case nil:
		return "null"
	case string:
		if datum == "" || strings.ContainsAny(datum, ",()[]{}\"") || strings.TrimSpace(datum) != datum {
			return strconv.Quote(datum)
		}
		return w.name(datum)
	case []any:
		return "[" + w.showValues(datum, ", ") + "]"
	case *data.Map:
		return w.showMap(datum)
	}
	return values.Text(datum)
}

func (w Words) showMap(m *data.Map) string {
	for _, key := range []string{graph.PrimitiveKey, graph.ListKey, values.OriginalKey} {
		if m.Has(key) {
			return w.Value(m.Get(key))
		}
	}
	if m.Has(graph.MapKey) {
		entries := &data.Map{}
		for entry := range MapsAt(m, graph.MapKey) {
			entries.Set(w.Value(entry.Get(graph.EntryKey)), entry)
		}
		m = entries
	}
	if call := data.MapAt(m, graph.CallKey); call != nil {
		return w.showCall(call)
	}
	return "{" + w.showEntries(m) + "}"
}

func (w Words) showCall(call *data.Map) string {
	name, arguments := graph.Name(call), data.ListAt(call, graph.ArgumentsKey)
	name = name[strings.LastIndexByte(name, '.')+1:]
	operators := map[string]string{
		"equal": " = ", "greater_than": " > ", "greater_or_equal": " >= ", "less_than": " < ", "less_or_equal": " <= ", "valid_values": " in ",
	}
	switch {
	case name == "get_attribute" && len(arguments) > 1 && w.Value(arguments[0]) == "SELF":
		return w.showValues(arguments[1:], ".")
	case operators[name] != "" && len(arguments) == 2:
		return w.showValues(arguments, operators[name])
	case name == "and" || name == "or":
		return "(" + w.showValues(arguments, " "+name+" ") + ")"
	}
	return w.name(name) + "(" + w.showValues(arguments, ", ") + ")"
}
