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

func instanceName(m *data.Map, nameKey, indexKey, installationKey string) string {
	name := data.StringAt(m, nameKey)
	if index, ok := data.IntAt(m, indexKey); ok {
		name += "[" + strconv.Itoa(index) + "]"
	}
	if installation := data.StringAt(m, installationKey); installation != "" {
		name += "@" + installation
	}
	return Printable(name)
}

// Subject names the instance that a step, a test or a change is about, or is "".
func Subject(m *data.Map) string {
	return instanceName(m, "node", "instance", "installation")
}

// Link names a relationship by its requirement and its target.
func Link(m *data.Map) string {
	return Printable(data.StringAt(m, graph.RequirementKey)) + " -> " + instanceName(m, "target", "targetInstance", "targetInstallation")
}

// Host names where a step runs, or is "".
func Host(step *data.Map) string {
	if provider := data.StringAt(step, graph.ProviderKey); provider != "" {
		return Printable(provider + "/" + data.StringAt(step, graph.HostKey))
	}
	return instanceName(step, "host", "hostInstance", "")
}

// Action returns what a step does, or "" for one that only synchronizes and is not worth a row.
func Action(step *data.Map, hasNotes bool) string {
	var action string
	switch {
	case step.Has(graph.StateKey):
		action = Printable(data.StringAt(step, graph.StateKey))
	case step.Has(graph.OperationKey):
		action = Printable(data.StringAt(step, graph.OperationKey)) + "(" + showEntries(graph.Inputs(step)) + ")"
	case step.Has(graph.DelegateKey):
		action = "delegate " + Printable(data.StringAt(step, graph.DelegateKey))
	case step.Has(graph.TaskKey):
		action = "task " + Printable(graph.Name(data.MapAt(step, graph.TaskKey)))
	case step.Has(graph.RaiseKey):
		action = "raise " + Printable(data.StringAt(step, graph.RaiseKey))
	case step.Has(graph.CopyKey):
		action = copyOf(step)
	case hasNotes || step.Has(graph.OriginKey) && !step.Has(graph.JoinKey):
		action = "step " + StepName(step)
	}
	if step.Has(graph.RequirementKey) && action != "" {
		action += " of " + Link(step)
	}
	return action
}

// copyOf names a message's buffer, which starts with its sender's ID, by what it carries.
func copyOf(step *data.Map) string {
	verb, names := "set ", []string{}
	for copied := range MapsAt(step, "copy") {
		name, isBuffer := strings.CutPrefix(data.StringAt(copied, graph.ToKey), graph.ID(step)+">")
		if names = append(names, Printable(name)); isBuffer {
			verb = "send "
		}
	}
	return verb + strings.Join(names, ", ")
}

// StepName is what a workflow calls a step, or else its ID.
func StepName(step *data.Map) string {
	return Printable(cmp.Or(data.StringAt(step, graph.OriginKey), graph.ID(step)))
}

// Test names the test's subject unless it is the given one.
func Test(test *data.Map, known string) string {
	text := Printable(data.StringAt(test, graph.ExpressionKey))
	if test.Has(graph.ConditionKey) {
		text = Value(test.Get(graph.ConditionKey))
	}
	if data.BoolAt(test, graph.NotKey) {
		text = "not " + text
	}
	if subject := Subject(test); subject != "" && subject != known {
		return subject + ": " + text
	}
	return text
}

func showEntries(entries *data.Map) string {
	var parts []string
	for name, value := range entries.All() {
		parts = append(parts, Printable(name)+": "+Value(value))
	}
	return strings.Join(parts, ", ")
}

func showValues(list []any, separator string) string {
	parts := make([]string, len(list))
	for i, item := range list {
		parts[i] = Value(item)
	}
	return strings.Join(parts, separator)
}

// Value writes a VALUE or plain data on one line.
func Value(datum any) string {
	switch datum := datum.(type) {
	case nil:
		return "null"
	case string:
		if datum == "" || strings.ContainsAny(datum, ",()[]{}\"") || strings.TrimSpace(datum) != datum {
			return strconv.Quote(datum)
		}
		return Printable(datum)
	case []any:
		return "[" + showValues(datum, ", ") + "]"
	case *data.Map:
		return showMap(datum)
	}
	return values.Text(datum)
}

func showMap(m *data.Map) string {
	for _, key := range []string{graph.PrimitiveKey, "$list", "$originalString"} {
		if m.Has(key) {
			return Value(m.Get(key))
		}
	}
	if m.Has("$map") {
		entries := &data.Map{}
		for entry := range MapsAt(m, "$map") {
			entries.Set(Value(entry.Get("$key")), entry)
		}
		m = entries
	}
	if call := data.MapAt(m, graph.CallKey); call != nil {
		return showCall(call)
	}
	return "{" + showEntries(m) + "}"
}

func showCall(call *data.Map) string {
	name, arguments := graph.Name(call), data.ListAt(call, graph.ArgumentsKey)
	name = name[strings.LastIndexByte(name, '.')+1:]
	operators := map[string]string{
		"equal": " = ", "greater_than": " > ", "greater_or_equal": " >= ", "less_than": " < ", "less_or_equal": " <= ", "valid_values": " in ",
	}
	switch {
	case name == "get_attribute" && len(arguments) > 1 && Value(arguments[0]) == "SELF":
		return showValues(arguments[1:], ".")
	case operators[name] != "" && len(arguments) == 2:
		return showValues(arguments, operators[name])
	case name == "and" || name == "or":
		return "(" + showValues(arguments, " "+name+" ") + ")"
	}
	return Printable(name) + "(" + showValues(arguments, ", ") + ")"
}
