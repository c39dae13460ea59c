package tofu

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// ToscaVariable describes the node to a module that declares it.
const ToscaVariable = "tosca"

// MachineOutput is an optional output of a module, which changes exactly when the machine is another.
const MachineOutput = "machine_id"

// What a plan does to a resource.
const (
	Create  = "create"
	Update  = "update"
	Replace = "replace"
	Delete  = "destroy"
	Forget  = "forget"
)

// Change is what a plan does to one resource.
type Change struct {
	Address string `json:"address"`
	Action  string `json:"action"`
	// Attributes are those that differ.
	Attributes []Attribute `json:"attributes,omitempty"`
	// IsTainted says that it is replaced because its creation did not finish, and IsLost that it was deleted by other means.
	IsTainted bool `json:"isTainted,omitempty"`
	IsLost    bool `json:"isLost,omitempty"`
}

// Attribute has Values, the old and the new, unless they are unknown, large or sensitive.
type Attribute struct {
	Name   string `json:"name"`
	Values []any  `json:"values,omitempty"`
}

// Deletes reports whether the resource is destroyed or replaced.
func (c Change) Deletes() bool {
	return c.Action == Replace || c.Action == Delete
}

// Summary names a few changes.
func Summary(changes []Change) string {
	const shown = 5
	var parts []string
	for _, change := range changes[:min(len(changes), shown)] {
		parts = append(parts, change.Action+" "+change.Address)
	}
	if len(changes) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(changes)-shown))
	}
	return strings.Join(parts, ", ")
}

// Verdict is what a plan says.
type Verdict struct {
	Changes []Change `json:"changes,omitempty"`
	// ChangedOutputs has those that may get another value.
	ChangedOutputs []string `json:"changedOutputs,omitempty"`
	// If the module makes a machine, ReplacesMachine says that the plan puts another in its place, and LacksMachine that it is gone already.
	ReplacesMachine bool `json:"replacesMachine,omitempty"`
	LacksMachine    bool `json:"lacksMachine,omitempty"`
	// ReadsTosca says that the module declares that variable.
	ReadsTosca bool `json:"readsTosca,omitempty"`
}

// plan is the part of "tofu show -json" that is read.
type plan struct {
	Resources     []resourceChange  `json:"resource_changes"`
	Drift         []resourceChange  `json:"resource_drift"`
	Outputs       map[string]change `json:"output_changes"`
	Configuration struct {
		Root struct {
			Variables map[string]json.RawMessage `json:"variables"`
		} `json:"root_module"`
	} `json:"configuration"`
}

type resourceChange struct {
	Address, Mode string
	Reason        string `json:"action_reason"`
	Change        change
}

type change struct {
	Actions         []string
	Before, After   any
	Unknown         any `json:"after_unknown"`
	SensitiveBefore any `json:"before_sensitive"`
	SensitiveAfter  any `json:"after_sensitive"`
}

func (c change) action() string {
	creates, deletes := slices.Contains(c.Actions, "create"), slices.Contains(c.Actions, "delete")
	switch {
	case creates && deletes:
		return Replace
	case creates:
		return Create
	case deletes:
		return Delete
	case slices.Contains(c.Actions, Update):
		return Update
	case slices.Contains(c.Actions, Forget):
		return Forget
	}
	return ""
}

// isMarked reports whether a tree of marks has one that is true.
func isMarked(marks any) bool {
	switch marks := marks.(type) {
	case []any:
		return slices.ContainsFunc(marks, isMarked)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(marks)), isMarked)
	}
	return marks == true
}

// attributes gives values only where nothing is sensitive, as a provider may copy a secret into an attribute that has no mark.
func (c change) attributes(hasSecrets bool) (differing []Attribute) {
	before, _ := c.Before.(map[string]any)
	after, _ := c.After.(map[string]any)
	unknown, _ := c.Unknown.(map[string]any)
	hasSecrets = hasSecrets || isMarked(c.SensitiveBefore) || isMarked(c.SensitiveAfter)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before == nil || reflect.DeepEqual(before[name], after[name]) {
			continue
		}
		attribute := Attribute{Name: name}
		if !hasSecrets && !isMarked(unknown[name]) && isShort(before[name]) && isShort(after[name]) {
			attribute.Values = []any{before[name], after[name]}
		}
		differing = append(differing, attribute)
	}
	return differing
}

func isShort(value any) bool {
	const longest = 60
	switch value := value.(type) {
	case []any, map[string]any:
		return false
	case string:
		return len(value) <= longest
	}
	return true
}

func (p *plan) declares(variable string) bool {
	_, ok := p.Configuration.Root.Variables[variable]
	return ok
}

// hasState reports whether the state that the plan started from has a resource.
func (p *plan) hasState() bool {
	return len(p.Drift) > 0 || slices.ContainsFunc(p.Resources, func(r resourceChange) bool { return r.Change.Before != nil })
}

func (p *plan) hasSecretOutput() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.Outputs)), func(c change) bool { return isMarked(c.SensitiveBefore) || isMarked(c.SensitiveAfter) })
}

func (p *plan) verdict() Verdict {
	v, lost := Verdict{ReadsTosca: p.declares(ToscaVariable)}, map[string]bool{}
	for _, resource := range p.Drift {
		lost[resource.Address] = resource.Change.action() == Delete
	}
	var replaces, deletes, recreates bool
	for _, resource := range p.Resources {
		c := Change{Address: resource.Address, Action: resource.Change.action(), IsTainted: resource.Reason == "replace_because_tainted"}
		if c.Action == "" || resource.Mode != "managed" {
			continue
		}
		c.IsLost, c.Attributes = lost[c.Address], resource.Change.attributes(p.hasSecretOutput())
		replaces, deletes, recreates = replaces || c.Action == Replace, deletes || c.Deletes(), recreates || c.IsLost
		v.Changes = append(v.Changes, c)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Outputs)) {
		if p.Outputs[name].action() != "" {
			v.ChangedOutputs = append(v.ChangedOutputs, name)
		}
	}
	// A plan does not say which resource is the machine. With no word from the module, any replacement may be of that.
	isAnother := slices.ContainsFunc(v.ChangedOutputs, func(name string) bool { return slices.Contains([]string{"ssh", "host_key", "address"}, name) })
	if id := p.Outputs[MachineOutput]; id.Before != nil {
		isAnother, replaces = id.action() != "", false
	}
	v.LacksMachine = isAnother && recreates
	v.ReplacesMachine = !v.LacksMachine && (replaces || isAnother && deletes)
	return v
}
