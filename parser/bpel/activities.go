package bpel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
)

var activityKinds = []string{
	"assign", "compensate", "compensateScope", "empty", "exit", "extensionActivity", "flow", "forEach", "if", "invoke", "opaqueActivity",
	"pick", "receive", "repeatUntil", "reply", "rethrow", "scope", "sequence", "throw", "validate", "wait", "while",
}

// otherElements can stand beside the activities in an element.
var otherElements = []string{
	"compensationHandler", "completionCondition", "condition", "correlationSets", "correlations", "documentation", "else", "elseif",
	"eventHandlers", "extensions", "faultHandlers", "finalCounterValue", "for", "fromParts", "import", "links", "messageExchanges",
	"partnerLinks", "repeatEvery", "sources", "startCounterValue", "targets", "terminationHandler", "until", "variables",
}

// ActivitiesIn returns the activities that stand directly in e.
func ActivitiesIn(e *xmltree.Element) []*xmltree.Element {
	return slices.DeleteFunc(slices.Clone(e.Children), func(child *xmltree.Element) bool { return !slices.Contains(activityKinds, child.Name.Local) })
}

// readActivities reads those directly in e. Elements of other namespaces are extensions.
func (r *reader) readActivities(e *xmltree.Element, around surroundings) (activities []any) {
	for _, child := range e.Children {
		name := child.Name.Local
		isBPEL := child.Name.Space == e.Name.Space || child.Name.Space == "" || strings.HasPrefix(child.Name.Space, bpelNamespaces)
		if slices.Contains(activityKinds, name) {
			activities = append(activities, r.readActivity(child, around))
		} else if isBPEL && !slices.Contains(otherElements, name) {
			r.Unknown(child, diag.CodeUnknownActivity, fmt.Sprintf("%q is not an activity of WS-BPEL 2.0", name), name, func() []string { return activityKinds })
		}
	}
	return activities
}

// readBody reads the one activity in e.
func (r *reader) readBody(e *xmltree.Element, around surroundings) []any {
	activities := r.readActivities(e, around)
	if len(activities) > 1 {
		r.Warnf(e, diag.CodeNonStandard, "the %s has %d activities, which are read as a sequence", e.Name.Local, len(activities))
	}
	return activities
}

func (r *reader) readActivity(e *xmltree.Element, around surroundings) *data.Map {
	if setting := e.Attribute("suppressJoinFailure"); setting != "" {
		around.suppressJoinFailure = setting == "yes"
	}
	kind := e.Name.Local
	activity := r.newActivity(e, kind)
	linked := activity
	if kind == "invoke" {
		// Handlers in an invoke stand for a scope around it, which has its links.
		if handlers := r.readHandlers(e, around); len(handlers) > 0 {
			linked = data.NewMap(graph.KindKey, "scope", graph.LocationKey, Location(e), graph.ActivitiesKey, []any{activity}, graph.HandlersKey, handlers)
		}
	}
	if kind == "extensionActivity" && len(e.Children) == 1 {
		data.Put(activity, graph.NameKey, e.Children[0].Attribute("name"))
		r.readLinks(e.Children[0], linked, around)
	}
	r.readLinks(e, linked, around)

	switch kind {
	case "sequence":
		data.Put(activity, graph.ActivitiesKey, r.readActivities(e, around))
	case "flow":
		r.readFlow(e, activity, around)
	case "scope":
		r.readScope(e, activity, around)
	case "if":
		r.readIf(e, activity, around)
	case "pick":
		r.readPick(e, activity, around)
	case "forEach", "while", "repeatUntil":
		r.readLoop(e, activity, around)
	default:
		r.readBasic(e, activity, around)
	}
	return linked
}

func (r *reader) readBasic(e *xmltree.Element, activity *data.Map, around surroundings) {
	var reads, writes []string
	switch e.Name.Local {
	case "empty", "exit", "rethrow":
		return
	case "throw":
		if e.Attribute("faultName") == "" {
			r.Warnf(e, diag.CodeMissingKey, "the throw has no faultName, so only a catchAll takes its fault")
		}
		activity.Set(graph.FaultKey, cmp.Or(xmltree.LocalName(e.Attribute("faultName")), opaque))
		data.Put(activity, graph.ReadsKey, r.use(e, around, e.Attribute("faultVariable")))
		return
	case "invoke":
		reads, writes = []string{e.Attribute("inputVariable")}, []string{e.Attribute("outputVariable")}
		data.Put(activity, graph.WaitsKey, writes[0] != "" || e.First("fromParts") != nil)
	case "receive", "onMessage":
		writes = []string{e.Attribute("variable")}
		data.Put(activity, graph.CreatesKey, e.Attribute("createInstance") == "yes")
	case "reply":
		reads = []string{e.Attribute("variable")}
		data.Put(activity, graph.FaultKey, xmltree.LocalName(e.Attribute("faultName")))
	case "validate":
		reads = strings.Fields(e.Attribute("variables"))
	case "assign":
		reads, writes = r.readAssign(e, activity)
	case "extensionActivity":
		if call := RESTCall(e); call != nil {
			data.Put(activity, graph.NameKey, cmp.Or(data.StringAt(activity, graph.NameKey), call.Name.Local))
			reads, writes = RESTVariables(call)
		}
	}
	if e.First("toParts") != nil || e.First("fromParts") != nil {
		r.Recoverf(e, diag.CodeLeftOut, "the plan leaves out the data of toParts and fromParts: it passes whole variables")
	}
	data.Put(activity, graph.ReadsKey, r.use(e, around, reads...))
	data.Put(activity, graph.WritesKey, r.use(e, around, writes...))
	attributes := attributesOf(e)
	if e.Name.Local == "assign" && !activity.Has(graph.CopiesKey) || e.Name.Local == "extensionActivity" {
		attributes.Set(graph.SourceKey, string(e.Source))
	}
	for _, timer := range []string{"for", "until"} {
		data.Put(attributes, timer, e.First(timer).Content())
	}
	data.Put(activity, graph.AttributesKey, attributes)
}

func attributesOf(e *xmltree.Element) *data.Map {
	attributes := &data.Map{}
	for _, attribute := range e.Attributes {
		if name := attribute.Name; name.Space == "" && !slices.Contains([]string{"name", "xmlns", "suppressJoinFailure"}, name.Local) {
			attributes.Set(name.Local, attribute.Value)
		}
	}
	return attributes
}

func (r *reader) readIf(e *xmltree.Element, activity *data.Map, around surroundings) {
	var branches []any
	for _, holder := range slices.Concat([]*xmltree.Element{e}, slices.Collect(e.All("elseif")), slices.Collect(e.First("else").All())) {
		branch := data.NewMap(graph.KindKey, "case")
		if holder.Name.Local != "else" {
			branch.Set(graph.ConditionKey, r.condition(holder))
		}
		data.Put(branch, graph.ActivitiesKey, r.readBody(holder, around))
		branches = append(branches, branch)
	}
	if len(slices.Collect(e.All("else"))) > 1 {
		r.Errorf(e, diag.CodeSyntax, "the if has more than one else")
	}
	activity.Set(graph.ActivitiesKey, branches)
}

func (r *reader) condition(holder *xmltree.Element) *data.Map {
	condition := holder.First("condition")
	if condition == nil {
		r.Warnf(holder, diag.CodeMissingKey, "the %s has no condition, so it is read as opaque", holder.Name.Local)
	}
	return r.expression(condition)
}

func (r *reader) readPick(e *xmltree.Element, activity *data.Map, around surroundings) {
	var branches []any
	for _, child := range slices.Concat(slices.Collect(e.All("onMessage")), slices.Collect(e.All("onAlarm"))) {
		branch := r.newActivity(child, child.Name.Local)
		r.readBasic(child, branch, around)
		data.Put(branch, graph.CreatesKey, e.Attribute("createInstance") == "yes" && child.Name.Local == "onMessage")
		data.Put(branch, graph.ActivitiesKey, r.readBody(child, around))
		branches = append(branches, branch)
	}
	if len(branches) == 0 {
		r.Errorf(e, diag.CodeMissingKey, "the pick needs an onMessage")
	}
	data.Put(activity, graph.ActivitiesKey, branches)
}

func (r *reader) readLoop(e *xmltree.Element, loop *data.Map, around surroundings) {
	inside := around.within("loop", false)
	rounds, known := 0, false
	if e.Name.Local == "forEach" {
		rounds, known = r.readCounter(e, loop)
		inside.variables = inside.variables.with(e.Attribute("counterName"))
	} else {
		loop.Set(graph.ConditionKey, r.condition(e))
	}
	for _, name := range []string{graph.Name(loop), graph.ID(loop)} {
		if name == "" {
			continue
		}
		if r.Loops[name] = true; e.Name.Local == "forEach" {
			r.process.ForEach[name] = loop
		}
		if given, ok := r.Rounds[name]; ok && known && given != rounds {
			r.Errorf(e, diag.CodeInvalidArgument, "--rounds gives loop %q %d rounds, and its counter gives it %d", name, given, rounds)
		} else if ok {
			rounds, known = given, true
		}
	}
	if known && e.First("completionCondition", "branches") != nil {
		r.Warnf(e, diag.CodeUnsupported, "a forEach with a completionCondition cannot be unrolled")
		known = false
	}
	if start := e.First("startCounterValue"); known && start.Content() != "" {
		if _, isNumber := wholeNumber(start.Content()); !isNumber {
			r.Warnf(start, diag.CodeUnsupported, "the counter's first value is not a number, so the plan counts from 1")
		}
	}
	inside.inTask = around.inTask || !known
	data.Put(loop, graph.ActivitiesKey, r.readBody(e, inside))
	if known {
		loop.Set(graph.RoundsKey, int64(rounds))
	} else if !around.inTask {
		data.Put(loop, graph.ReadsKey, around.variables.visible(variablesIn(loop, "reads")))
		data.Put(loop, graph.WritesKey, around.variables.visible(variablesIn(loop, "writes")))
		loop.Set(graph.AttributesKey, data.NewMap(graph.SourceKey, string(e.Source)))
	}
}

// readCounter returns the rounds of a forEach, if its counter's bounds are numbers.
func (r *reader) readCounter(e *xmltree.Element, loop *data.Map) (rounds int, known bool) {
	data.Put(loop, graph.CounterKey, e.Attribute("counterName"))
	data.Put(loop, graph.ParallelKey, e.Attribute("parallel") == "yes")
	first, hasFirst := wholeNumber(cmp.Or(e.First("startCounterValue").Content(), "1"))
	last, hasLast := wholeNumber(e.First("finalCounterValue").Content())
	if hasFirst && first != 1 {
		loop.Set("first", int64(first))
	}
	if !hasFirst || !hasLast {
		return 0, false
	}
	if last-first >= MaxRounds {
		r.Errorf(e, diag.CodeLimit, "the forEach has too many rounds: the limit is %d", MaxRounds)
	}
	return max(0, last-first+1), true
}

// wholeNumber reads 3, '3' and number(3).
func wholeNumber(text string) (int, bool) {
	if inner, ok := strings.CutPrefix(text, "number("); ok {
		text = strings.TrimSuffix(inner, ")")
	}
	number, err := strconv.ParseUint(strings.Trim(text, `"' `), 10, 31)
	return int(number), err == nil
}
