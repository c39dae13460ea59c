package export_test

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// No BPEL engine is packaged, so this follows the standard for the activities that the export uses.

type operation struct {
	position int
	holds    bool
	fault    string
}

type interpreter struct {
	t          *testing.T
	operations map[string]operation
	// values has links and variables, with 1 for true. A link that is absent is undecided.
	values  map[string]int
	ended   map[*element]bool
	chosen  map[*element]*element
	faults  map[*element]string
	events  []event
	changes int
}

// interpret returns the work that was done, and whether the process answered that nothing faulted.
func interpret(t *testing.T, process, wsdl *element, s scenario) ([]event, bool) {
	t.Helper()
	in := &interpreter{t: t, operations: operationsOf(wsdl, s), values: map[string]int{},
		ended: map[*element]bool{}, chosen: map[*element]*element{}, faults: map[*element]string{}}
	for _, variable := range process.all("variable") {
		for _, from := range variable.all("from") {
			in.values[variable.get("name")] = in.evaluate(from.Text)
		}
	}
	main := process.Children[len(process.Children)-1]
	for before := -1; before != in.changes; {
		before = in.changes
		if fault := in.advance(main); fault != "" {
			t.Errorf("%s: the process ends with the fault %s", s.name, fault)
			break
		}
	}
	return in.events, in.ended[main] && in.values["outcome.faulted"] == 0
}

func (e *element) child(name string) *element {
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			return child
		}
	}
	return &element{}
}

func (e *element) activities() []*element {
	return slices.DeleteFunc(slices.Clone(e.Children), func(child *element) bool {
		return slices.Contains([]string{"targets", "sources", "links", "condition", "else", "faultHandlers"}, child.XMLName.Local)
	})
}

// eliminate makes the undecided links that start within an element false.
func (in *interpreter) eliminate(e *element) {
	for _, source := range e.all("source") {
		in.values[source.get("linkName")] += 0
	}
	in.changes++
}

// advance runs an activity as far as it can go now, and returns the fault that it raises.
func (in *interpreter) advance(e *element) string {
	if in.ended[e] {
		return ""
	}
	var names []string
	for _, target := range e.child("targets").all("target") {
		if _, isDecided := in.values[target.get("linkName")]; !isDecided {
			return ""
		}
		names = append(names, "$"+target.get("linkName"))
	}
	join := e.child("targets").child("joinCondition").Text
	if join == "" {
		join = strings.Join(names, " or ")
	}
	if len(names) > 0 && in.evaluate(join) == 0 {
		for _, at := range append([]*element{e}, e.around()...) {
			if setting := at.get("suppressJoinFailure"); setting == "no" {
				return "bpel:joinFailure"
			} else if setting == "yes" {
				break
			}
		}
	} else if isDone, fault := in.perform(e); !isDone {
		return fault
	} else {
		for _, source := range e.child("sources").Children {
			in.values[source.get("linkName")] = in.evaluate(source.child("transitionCondition").Text)
		}
	}
	in.ended[e] = true
	in.eliminate(e)
	return ""
}

func (in *interpreter) perform(e *element) (isDone bool, fault string) {
	switch kind := e.XMLName.Local; kind {
	case "sequence", "flow":
		isDone = true
		// Going backwards through a flow shows up an order that only the listing gave.
		activities := e.activities()
		if kind == "flow" {
			slices.Reverse(activities)
		}
		for _, activity := range activities {
			fault = in.advance(activity)
			if isDone = isDone && in.ended[activity]; fault != "" || !isDone && kind == "sequence" {
				return false, fault
			}
		}
		return isDone, ""
	case "scope":
		return in.performScope(e)
	case "if":
		if in.chosen[e] == nil {
			in.chosen[e] = append(e.child("else").Children, &element{XMLName: xml.Name{Local: "empty"}})[0]
			if in.evaluate(e.child("condition").Text) != 0 {
				in.chosen[e] = e.activities()[0]
			}
		}
		fault = in.advance(in.chosen[e])
		return in.ended[in.chosen[e]], fault
	case "while":
		return in.evaluate(e.child("condition").Text) == 0, ""
	case "assign":
		to := e.child("copy").child("to")
		in.values[strings.TrimSuffix(to.get("variable")+"."+to.get("part"), ".")] = in.evaluate(e.child("copy").child("from").Text)
	case "invoke":
		return in.invoke(e)
	case "throw":
		return false, e.get("faultName")
	case "rethrow":
		return false, in.faults[e.around()[slices.IndexFunc(e.around(), func(at *element) bool { return at.XMLName.Local == "faultHandlers" })+1]]
	case "empty", "receive", "reply":
	default:
		in.t.Fatalf("unknown activity %s", kind)
	}
	return true, ""
}

func (in *interpreter) invoke(e *element) (isDone bool, fault string) {
	o, isDeclared := in.operations[e.get("operation")]
	if !isDeclared {
		in.t.Fatalf("the WSDL has no operation %s", e.get("operation"))
	}
	if o.position < 0 {
		in.values[e.get("outputVariable")+".holds"] = number(o.holds)
		return true, ""
	}
	in.events = append(in.events, event{o.position, true}, event{o.position, false})
	if o.fault != "" {
		return false, "tns:" + o.fault
	}
	return true, ""
}

func (in *interpreter) performScope(e *element) (isDone bool, fault string) {
	if body := e.activities()[0]; in.chosen[e] == nil {
		if fault = in.advance(body); fault == "" {
			return in.ended[body], ""
		}
		in.eliminate(body)
		for _, handler := range e.child("faultHandlers").Children {
			if name := handler.get("faultName"); in.chosen[e] == nil && (name == fault || name == "") {
				in.chosen[e], in.faults[e] = handler.Children[0], fault
			} else {
				in.eliminate(handler)
			}
		}
		if in.chosen[e] == nil {
			return false, fault
		}
	}
	fault = in.advance(in.chosen[e])
	return in.ended[in.chosen[e]], fault
}

func number(truth bool) int {
	if truth {
		return 1
	}
	return 0
}

var innermost = regexp.MustCompile(`(not|number|true|false)?\(([^()]*)\)`)

// evaluate knows XPath's numbers, truth values and variables. No text is true.
func (in *interpreter) evaluate(text string) int {
	for strings.Contains(text, "(") {
		text = innermost.ReplaceAllStringFunc(text, func(call string) string {
			parts := innermost.FindStringSubmatch(call)
			value := in.evaluate(parts[2])
			if parts[1] == "not" || parts[1] == "false" {
				value = number(value == 0)
			}
			return strconv.Itoa(value)
		})
	}
	for _, operator := range []string{" or ", " and ", " = ", " >= ", " + "} {
		if left, right, found := strings.Cut(text, operator); found {
			a, b := in.evaluate(left), in.evaluate(right)
			return map[string]int{" or ": number(a+b > 0), " and ": number(a*b > 0), " = ": number(a == b), " >= ": number(a >= b), " + ": a + b}[operator]
		}
	}
	value, err := strconv.Atoi(text)
	if name, isVariable := strings.CutPrefix(text, "$"); isVariable {
		if value, isVariable = in.values[name]; !isVariable {
			in.t.Fatalf("%s is not set", text)
		}
	} else if text == "" {
		return 1
	} else if err != nil {
		in.t.Fatal(err)
	}
	return value
}
