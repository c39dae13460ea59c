package decompile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// consolidatedMark tells the planner that a workflow's order was verified in
// its parts, and is not held to the relationships between them.
const consolidatedMark = "partitura.consolidated"

// A step that only synchronizes is replaced by direct links, unless that makes more than this many.
const mostDirectLinks = 1000

func hasAction(step *data.Map) bool {
	return step.Has(graph.StateKey) || step.Has(graph.OperationKey) || step.Has(graph.DelegateKey)
}

func stepsOf(plan *data.Map) []*data.Map {
	steps := make([]*data.Map, len(graph.Steps(plan)))
	for i, step := range graph.Steps(plan) {
		steps[i] = asMap(step)
	}
	return steps
}

// unsayable describes the first step that an imperative workflow cannot have, or returns "".
func unsayable(plan *data.Map) string {
	handlers := map[any]bool{}
	for _, scope := range data.ListAt(plan, graph.ScopesKey) {
		handlers[graph.ID(asMap(scope))] = asMap(scope).Has(graph.HandlesKey)
	}
	for _, step := range stepsOf(plan) {
		for _, key := range []string{"task", "raise", "race", "when", "atLeast", "joinFailure"} {
			if step.Has(key) {
				return fmt.Sprintf("the step %q with %q", step.Get(graph.IDKey), key)
			}
		}
		isOwnTest := func(test any) bool {
			return asMap(test).Has(graph.ConditionKey) && !asMap(test).Has(graph.NotKey) && hasAction(step) && subjectOf(asMap(test)) == subjectOf(step)
		}
		switch {
		case handlers[data.StringAt(step, graph.ScopeKey)], step.Has(graph.AfterFailureKey) && !hasAction(step):
			return fmt.Sprintf("the step %q that handles a fault", step.Get(graph.IDKey))
		case !isConjunction(step.Get(graph.JoinKey)):
			return fmt.Sprintf("the step %q with a join condition", step.Get(graph.IDKey))
		case slices.ContainsFunc(data.ListAt(step, graph.FilterKey), func(test any) bool { return !isOwnTest(test) }):
			return fmt.Sprintf("the step %q with a condition on something else", step.Get(graph.IDKey))
		case slices.ContainsFunc(data.ListAt(step, graph.CopyKey), func(c any) bool { return asMap(c).Has(graph.ExpressionKey) }):
			return fmt.Sprintf("the step %q with an expression", step.Get(graph.IDKey))
		}
	}
	return ""
}

func isConjunction(join any) bool {
	if m, ok := join.(*data.Map); ok {
		return m.Has(graph.AndKey) && !slices.ContainsFunc(data.ListAt(m, graph.AndKey), func(operand any) bool { return !isConjunction(operand) })
	}
	return join != false
}

// subjectOf tells apart what steps or tests are about.
func subjectOf(step *data.Map) string {
	return fmt.Sprintf("%q %v %q %q %v", data.StringAt(step, graph.NodeKey), step.Get(graph.InstanceKey),
		data.StringAt(step, graph.RequirementKey), data.StringAt(step, graph.TargetKey), step.Get(graph.TargetInstanceKey))
}

// chain is steps of a plan that follow each other on one subject: one step of a workflow.
type chain struct {
	name                 string
	steps                []*data.Map
	onSuccess, onFailure []any
}

func chainsOf(steps []*data.Map) (chains []*chain) {
	followers, mayFail := map[string]int{}, map[string]bool{}
	for _, step := range steps {
		for _, id := range data.ListAt(step, graph.AfterKey) {
			followers[asString(id)]++
		}
		for _, id := range data.ListAt(step, graph.AfterFailureKey) {
			mayFail[asString(id)] = true
		}
	}
	kept := predecessors(steps, func(step *data.Map, before int) bool {
		return hasAction(step) || before > 1 && before*followers[graph.ID(step)] > mostDirectLinks
	})
	clear(followers)
	for _, before := range kept.All() {
		for _, id := range before {
			followers[id]++
		}
	}
	chainOf, taken := map[string]*chain{}, map[string]bool{}
	for _, step := range steps {
		id := graph.ID(step)
		before, isKept := kept.Lookup(id)
		if !isKept {
			continue
		}
		if len(before) == 1 && followers[before[0]] == 1 && mayFail[id] == mayFail[before[0]] && continues(chainOf[before[0]], step, mayFail[id]) {
			chainOf[id] = chainOf[before[0]]
			chainOf[id].steps = append(chainOf[id].steps, step)
			continue
		}
		c := &chain{name: stepName(step, taken), steps: []*data.Map{step}}
		chains, chainOf[id] = append(chains, c), c
		for _, earlier := range before {
			chainOf[earlier].onSuccess = append(chainOf[earlier].onSuccess, c.name)
		}
		for _, earlier := range data.ListAt(step, graph.AfterFailureKey) {
			if failing := chainOf[asString(earlier)]; failing != nil {
				failing.onFailure = append(failing.onFailure, c.name)
			}
		}
	}
	return chains
}

// continues reports whether step can be a further activity of c.
func continues(c *chain, step *data.Map, mayFail bool) bool {
	first := c.steps[0]
	sharesFilter := slices.Contains(data.ListAt(step, graph.FilteredWithKey), any(graph.ID(first)))
	return !mayFail && hasAction(first) && subjectOf(first) == subjectOf(step) && !step.Has(graph.AfterFailureKey) &&
		!step.Has(graph.FilterKey) && first.Has(graph.FilterKey) == sharesFilter && !step.Has(graph.RequirementKey) &&
		!first.Has(graph.GroupKey) && !step.Has(graph.GroupKey) && !isOnOrchestrator(first) && !isOnOrchestrator(step)
}

func isOnOrchestrator(step *data.Map) bool {
	return step.Has(graph.OperationKey) && !step.Has(graph.HostKey)
}

func stepName(step *data.Map, taken map[string]bool) string {
	name := data.StringAt(step, graph.NodeKey)
	if index, ok := data.IntAt(step, graph.InstanceKey); ok {
		name += fmt.Sprint("_", index)
	}
	for _, key := range []string{"requirement", "state", "operation", "delegate"} {
		if word := data.StringAt(step, key); word != "" {
			name += "_" + word[strings.LastIndexByte(word, '.')+1:]
		}
	}
	name = cmp.Or(name, "join")
	for base, n := name, 2; taken[name]; n++ {
		name = fmt.Sprint(base, "_", n)
	}
	taken[name] = true
	return name
}

// imperative writes one plan as a workflow.
type imperative struct {
	*writer
	scopes map[string]*data.Map
	// variables holds what the copies put in each.
	variables map[string]*data.Map
	// hosts gives the host of each node that has an operation in the plan.
	hosts map[string]string
	// isolates is set where the plan keeps a failure to one of several participants.
	isolates bool
}

func (w *writer) plannedWorkflow(p *plannedWorkflow) *data.Map {
	m := w.workflowHead(with(p.plan, "metadata", data.NewMap(consolidatedMark, "true")))
	if p.unsayable != "" {
		return with(without(m, "metadata"), "implementation", p.bpmnPath)
	}
	i := &imperative{writer: w, scopes: map[string]*data.Map{}, variables: map[string]*data.Map{}, hosts: map[string]string{}}
	i.read(p.plan)
	w.putPreconditions(m, each(p.plan, "preconditions", func(test *data.Map) any {
		precondition := data.NewMap("condition", []any{test.Get(graph.ConditionKey)})
		if test.Has(graph.NodeKey) {
			precondition.Set("target", graph.NodeID(data.StringAt(test, graph.NodeKey)))
		}
		data.Put(precondition, "relationship", test.Get(graph.RequirementKey))
		return precondition
	}))
	steps := &data.Map{}
	chains := chainsOf(stepsOf(p.plan))
	handler := i.isolateFailures(chains, p)
	for _, c := range chains {
		steps.Set(c.name, i.step(c))
	}
	if handler != "" {
		steps.Set(handler, data.NewMap("join", "all"))
	}
	data.Put(m, "steps", steps)
	return m
}

func (i *imperative) read(plan *data.Map) {
	var participants []string
	for _, item := range data.ListAt(plan, graph.ScopesKey) {
		i.scopes[graph.ID(asMap(item))] = asMap(item)
		if name := data.StringAt(asMap(item), graph.ParticipantKey); name != "" {
			participants = append(participants, name)
		}
	}
	for name := range members(plan, "inputs") {
		i.variables[name] = data.NewMap(graph.CallKey, data.NewMap("name", values.FunctionPrefix+"get_input", "arguments", []any{values.NewPrimitive(name)}))
	}
	sendsData := false
	for _, step := range stepsOf(plan) {
		if step.Has(graph.HostKey) && !step.Has(graph.RequirementKey) {
			i.hosts[data.StringAt(step, graph.NodeKey)] = data.StringAt(step, graph.HostKey)
		}
		for _, item := range data.ListAt(step, graph.CopyKey) {
			to, from := data.StringAt(asMap(item), graph.ToKey), data.StringAt(asMap(item), graph.FromKey)
			value := asMap(i.bound(asMap(item).Get(graph.ValueKey), step))
			i.variables[to], sendsData = cmp.Or(value, i.variables[from], i.variables[to]), sendsData || value != nil
		}
	}
	i.isolates = len(participants) > 1
	if sendsData && i.sendsWhatMayChange(plan) {
		i.warnings.add(diag.CodeInexactPackage, i.at, "in the archive the data of a message of %s is read when it is used, and not when it is sent", i.owner)
	}
}

// bound replaces, in v, each input that a message or an inlining gave to step.
func (i *imperative) bound(v any, step *data.Map) any {
	return rewrite(v, func(call *data.Map) *data.Map {
		name, arguments, _ := values.CallOf(call)
		if name != values.FunctionPrefix+"get_input" || len(arguments) == 0 {
			return call
		}
		input := literal(arguments[0])
		given := asMap(i.bound(data.MapAt(step, graph.WorkflowInputsKey).Get(input), without(step, "workflowInputs")))
		scope := i.scopes[data.StringAt(step, graph.ScopeKey)]
		for depth := 0; given == nil && scope != nil && depth < len(i.scopes); depth++ {
			if variable := data.StringAt(graph.Inputs(scope), input); variable != "" {
				given = i.variables[variable]
			}
			scope = i.scopes[data.StringAt(scope, graph.ParentKey)]
		}
		return cmp.Or(partOf(given, arguments[1:]), call)
	})
}

func (i *imperative) step(c *chain) *data.Map {
	first, m := c.steps[0], &data.Map{}
	data.Put(m, "target", cmp.Or(first.Get(graph.GroupKey), first.Get(graph.NodeKey)))
	data.Put(m, "target_relationship", first.Get(graph.RequirementKey))
	i.putIn(v13, m, "operation_host", i.operationHost(first))
	if index, ok := data.IntAt(first, graph.InstanceKey); ok {
		i.extension(`the key "instances"`)
		m.Set("instances", []any{int64(index)})
	}
	tests := each(first, "filter", func(test *data.Map) any { return i.bound(test.Get(graph.ConditionKey), first) })
	data.Put(m, "filter", i.stepFilter(data.NewMap("filter", tests)))
	if hasAction(first) {
		activities := make([]any, len(c.steps))
		for at, step := range c.steps {
			activities[at] = i.activity(i.activityOf(step))
		}
		m.Set("activities", activities)
	} else {
		m.Set("join", "all")
	}
	data.Put(m, "on_success", c.onSuccess)
	data.Put(m, "on_failure", c.onFailure)
	return m
}

func (i *imperative) operationHost(step *data.Map) string {
	host, source, target := data.StringAt(step, graph.HostKey), data.StringAt(step, graph.NodeKey), data.StringAt(step, graph.TargetKey)
	switch {
	case step.Has(graph.GroupKey):
		return source
	case isOnOrchestrator(step):
		return "ORCHESTRATOR"
	case target == "" || i.version == v20:
		return ""
	case host == cmp.Or(i.hosts[source], source):
		return "SOURCE"
	case host == cmp.Or(i.hosts[target], target):
		return "TARGET"
	}
	return ""
}

// activityOf returns a step's action as an ACTIVITY.
func (i *imperative) activityOf(step *data.Map) *data.Map {
	inputs := asMap(i.bound(step.Get(graph.InputsKey), step)).Clone()
	switch {
	case step.Has(graph.StateKey):
		return data.NewMap("setNodeState", step.Get(graph.StateKey))
	case step.Has(graph.DelegateKey):
		return data.NewMap("delegate", data.NewMap("workflow", step.Get(graph.DelegateKey), "inputs", inputs))
	}
	full := data.StringAt(step, graph.OperationKey)
	dot := max(0, strings.LastIndexByte(full, '.'))
	name, operation := full[:dot], strings.TrimPrefix(full[dot:], ".")
	own := data.MapAt(i.subject(step), graph.InterfacesKey, name)
	assigned := data.MapAt(own, graph.OperationsKey, operation)
	// The inputs that the template gives the operation may read a message too.
	for _, holder := range []*data.Map{assigned, own} {
		for input, v := range members(holder, "inputs") {
			isOverridden := inputs.Has(input) || holder == own && graph.Inputs(assigned).Has(input)
			if other := asMap(i.bound(v, step)); other != v && !isOverridden {
				inputs.Set(input, other)
			}
		}
	}
	return data.NewMap("callOperation", data.NewMap("interface", name, "operation", operation, "inputs", inputs))
}

// subject returns the node, the group or the relationship whose operation a step calls.
func (i *imperative) subject(step *data.Map) *data.Map {
	if group := data.StringAt(step, graph.GroupKey); group != "" {
		return graph.Properties(graph.Vertex(i.root, graph.GroupID(group)))
	}
	vertex := graph.Vertex(i.root, graph.NodeID(data.StringAt(step, graph.NodeKey)))
	if at, ok := data.IntAt(step, graph.EdgeKey); ok && at >= 0 && at < len(graph.EdgesOut(vertex)) {
		return graph.Properties(asMap(graph.EdgesOut(vertex)[at]))
	}
	return graph.Properties(vertex)
}
