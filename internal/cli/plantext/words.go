package plantext

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

func mapsAt(m *data.Map, key string) iter.Seq[*data.Map] {
	return func(yield func(*data.Map) bool) {
		for _, item := range data.ListAt(m, key) {
			if item, ok := item.(*data.Map); ok && !yield(item) {
				return
			}
		}
	}
}

// printable quotes a name that would move the cursor or break the line.
func printable(name string) string {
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
	return printable(name)
}

func subjectOf(m *data.Map) string {
	return instanceName(m, "node", "instance", "installation")
}

func linkOf(m *data.Map) string {
	return printable(data.StringAt(m, graph.RequirementKey)) + " -> " + instanceName(m, "target", "targetInstance", "targetInstallation")
}

func hostOf(step *data.Map) string {
	if provider := data.StringAt(step, graph.ProviderKey); provider != "" {
		return printable(provider + "/" + data.StringAt(step, graph.HostKey))
	}
	return instanceName(step, "host", "hostInstance", "")
}

// actionOf returns what a step does, or "" for one that only synchronizes and is not worth a row.
func actionOf(step *data.Map, hasNotes bool) string {
	var action string
	switch {
	case step.Has(graph.StateKey):
		action = printable(data.StringAt(step, graph.StateKey))
	case step.Has(graph.OperationKey):
		action = printable(data.StringAt(step, graph.OperationKey)) + "(" + showEntries(graph.Inputs(step)) + ")"
	case step.Has(graph.DelegateKey):
		action = "delegate " + printable(data.StringAt(step, graph.DelegateKey))
	case step.Has(graph.TaskKey):
		action = "task " + printable(graph.Name(data.MapAt(step, graph.TaskKey)))
	case step.Has(graph.RaiseKey):
		action = "raise " + printable(data.StringAt(step, graph.RaiseKey))
	case step.Has(graph.CopyKey):
		action = copyOf(step)
	case hasNotes || step.Has(graph.OriginKey) && !step.Has(graph.JoinKey):
		action = "step " + stepName(step)
	}
	if step.Has(graph.RequirementKey) && action != "" {
		action += " of " + linkOf(step)
	}
	return action
}

// copyOf names a message's buffer, which starts with its sender's ID, by what it carries.
func copyOf(step *data.Map) string {
	verb, names := "set ", []string{}
	for copied := range mapsAt(step, "copy") {
		name, isBuffer := strings.CutPrefix(data.StringAt(copied, graph.ToKey), graph.ID(step)+">")
		if names = append(names, printable(name)); isBuffer {
			verb = "send "
		}
	}
	return verb + strings.Join(names, ", ")
}

func stepName(step *data.Map) string {
	return printable(cmp.Or(data.StringAt(step, graph.OriginKey), graph.ID(step)))
}

// notesOn says when a step runs, where that is not simply after the others.
func (l *layout) notesOn(step *data.Map) (notes []string) {
	if step.Has(graph.AfterFailureKey) {
		var names []string
		for _, id := range data.ListAt(step, graph.AfterFailureKey) {
			names = append(names, stepName(l.steps[l.positions[values.Text(id)]]))
		}
		notes = append(notes, "if "+strings.Join(slices.Compact(names), " or ")+" fails")
	} else if step.Has(graph.OriginKey) && len(data.ListAt(step, graph.AfterKey)) == 0 && step.Get(graph.JoinKey) == false {
		notes = append(notes, "never")
	}
	if needed, ok := data.IntAt(step, graph.AtLeastKey); ok {
		notes = append(notes, fmt.Sprintf("after %d of %d", needed, len(data.ListAt(step, graph.AfterKey))))
	}
	subject := subjectOf(step)
	for id := range data.MapAt(step, graph.WhenKey).All() {
		for test := range mapsAt(data.MapAt(step, graph.WhenKey), id) {
			notes = append(notes, "if "+showTest(test, subject))
		}
	}
	for test := range mapsAt(step, "filter") {
		notes = append(notes, "if "+showTest(test, subject))
	}
	if step.Has(graph.RaceKey) {
		notes = append(notes, "if it is first")
	}
	if scope := l.scopes[data.StringAt(step, graph.ScopeKey)]; scope.Has(graph.HandlesKey) {
		notes = append(notes, "on the fault "+printable(cmp.Or(data.StringAt(scope, graph.FaultKey), "*")))
	}
	if step.Has(graph.GroupKey) {
		notes = append(notes, "for group "+printable(data.StringAt(step, graph.GroupKey)))
	}
	return notes
}

// showTest names the test's subject unless it is the given one.
func showTest(test *data.Map, known string) string {
	text := printable(data.StringAt(test, graph.ExpressionKey))
	if test.Has(graph.ConditionKey) {
		text = showValue(test.Get(graph.ConditionKey))
	}
	if data.BoolAt(test, graph.NotKey) {
		text = "not " + text
	}
	if subject := subjectOf(test); subject != "" && subject != known {
		return subject + ": " + text
	}
	return text
}

func showEntries(entries *data.Map) string {
	var parts []string
	for name, value := range entries.All() {
		parts = append(parts, printable(name)+": "+showValue(value))
	}
	return strings.Join(parts, ", ")
}

func showValues(list []any, separator string) string {
	parts := make([]string, len(list))
	for i, item := range list {
		parts[i] = showValue(item)
	}
	return strings.Join(parts, separator)
}

// showValue writes a VALUE or plain data on one line.
func showValue(datum any) string {
	switch datum := datum.(type) {
	case nil:
		return "null"
	case string:
		if datum == "" || strings.ContainsAny(datum, ",()[]{}\"") || strings.TrimSpace(datum) != datum {
			return strconv.Quote(datum)
		}
		return printable(datum)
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
			return showValue(m.Get(key))
		}
	}
	if m.Has("$map") {
		entries := &data.Map{}
		for entry := range mapsAt(m, "$map") {
			entries.Set(showValue(entry.Get("$key")), entry)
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
	case name == "get_attribute" && len(arguments) > 1 && showValue(arguments[0]) == "SELF":
		return showValues(arguments[1:], ".")
	case operators[name] != "" && len(arguments) == 2:
		return showValues(arguments, operators[name])
	case name == "and" || name == "or":
		return "(" + showValues(arguments, " "+name+" ") + ")"
	}
	return printable(name) + "(" + showValues(arguments, ", ") + ")"
}
