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
	return printable(data.StringAt(m, "requirement")) + " -> " + instanceName(m, "target", "targetInstance", "targetInstallation")
}

func hostOf(step *data.Map) string {
	if provider := data.StringAt(step, "provider"); provider != "" {
		return printable(provider + "/" + data.StringAt(step, "host"))
	}
	return instanceName(step, "host", "hostInstance", "")
}

// actionOf returns what a step does, or "" for one that only synchronizes and is not worth a row.
func actionOf(step *data.Map, hasNotes bool) string {
	var action string
	switch {
	case step.Has("state"):
		action = printable(data.StringAt(step, "state"))
	case step.Has("operation"):
		action = printable(data.StringAt(step, "operation")) + "(" + showEntries(data.MapAt(step, "inputs")) + ")"
	case step.Has("delegate"):
		action = "delegate " + printable(data.StringAt(step, "delegate"))
	case step.Has("task"):
		action = "task " + printable(data.StringAt(data.MapAt(step, "task"), "name"))
	case step.Has("raise"):
		action = "raise " + printable(data.StringAt(step, "raise"))
	case step.Has("copy"):
		action = copyOf(step)
	case hasNotes || step.Has("origin") && !step.Has("join"):
		action = "step " + stepName(step)
	}
	if step.Has("requirement") && action != "" {
		action += " of " + linkOf(step)
	}
	return action
}

// copyOf names a message's buffer, which starts with its sender's ID, by what it carries.
func copyOf(step *data.Map) string {
	verb, names := "set ", []string{}
	for copied := range mapsAt(step, "copy") {
		name, isBuffer := strings.CutPrefix(data.StringAt(copied, "to"), data.StringAt(step, "id")+">")
		if names = append(names, printable(name)); isBuffer {
			verb = "send "
		}
	}
	return verb + strings.Join(names, ", ")
}

func stepName(step *data.Map) string {
	return printable(cmp.Or(data.StringAt(step, "origin"), data.StringAt(step, "id")))
}

// notesOn says when a step runs, where that is not simply after the others.
func (l *layout) notesOn(step *data.Map) (notes []string) {
	if step.Has("afterFailure") {
		var names []string
		for _, id := range data.ListAt(step, "afterFailure") {
			names = append(names, stepName(l.steps[l.positions[values.Text(id)]]))
		}
		notes = append(notes, "if "+strings.Join(slices.Compact(names), " or ")+" fails")
	} else if step.Has("origin") && len(data.ListAt(step, "after")) == 0 && step.Get("join") == false {
		notes = append(notes, "never")
	}
	if needed, ok := data.IntAt(step, "atLeast"); ok {
		notes = append(notes, fmt.Sprintf("after %d of %d", needed, len(data.ListAt(step, "after"))))
	}
	subject := subjectOf(step)
	for id := range data.MapAt(step, "when").All() {
		for test := range mapsAt(data.MapAt(step, "when"), id) {
			notes = append(notes, "if "+showTest(test, subject))
		}
	}
	for test := range mapsAt(step, "filter") {
		notes = append(notes, "if "+showTest(test, subject))
	}
	if step.Has("race") {
		notes = append(notes, "if it is first")
	}
	if scope := l.scopes[data.StringAt(step, "scope")]; scope.Has("handles") {
		notes = append(notes, "on the fault "+printable(cmp.Or(data.StringAt(scope, "fault"), "*")))
	}
	if step.Has("group") {
		notes = append(notes, "for group "+printable(data.StringAt(step, "group")))
	}
	return notes
}

// showTest names the test's subject unless it is the given one.
func showTest(test *data.Map, known string) string {
	text := printable(data.StringAt(test, "expression"))
	if test.Has("condition") {
		text = showValue(test.Get("condition"))
	}
	if data.BoolAt(test, "not") {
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
	for _, key := range []string{values.PrimitiveKey, "$list", "$originalString"} {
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
	if call := data.MapAt(m, values.CallKey); call != nil {
		return showCall(call)
	}
	return "{" + showEntries(m) + "}"
}

func showCall(call *data.Map) string {
	name, arguments := data.StringAt(call, "name"), data.ListAt(call, "arguments")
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
