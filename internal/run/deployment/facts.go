package deployment

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// Entity is what can have attributes: an instance of a node or a group, one of
// its capabilities or relationships, or a plan's variable. It is the same in
// every Clout that has it.
type Entity struct {
	Vertex   string `json:"vertex,omitempty"`
	Instance int    `json:"instance,omitempty"`
	// With no Installation, an allocated instance has what any of its installations last set.
	Installation   string `json:"installation,omitempty"`
	Capability     string `json:"capability,omitempty"`
	Requirement    string `json:"requirement,omitempty"`
	Target         string `json:"target,omitempty"`
	TargetInstance int    `json:"targetInstance,omitempty"`
	Variable       string `json:"variable,omitempty"`
}

// Node returns the instance or installation that an entity is, or belongs to.
func (e Entity) Node() Entity {
	return Entity{Vertex: e.Vertex, Instance: e.Instance, Installation: e.Installation}
}

func (e Entity) anywhere() Entity {
	e.Installation = ""
	return e
}

func (e Entity) sortKey() string {
	return strings.Join([]string{e.Vertex, strconv.Itoa(e.Instance), e.Installation, e.Capability, e.Requirement, e.Target, strconv.Itoa(e.TargetInstance), e.Variable}, "\x00")
}

func instanceOf(subject *data.Map, nodeKey, instanceKey string) Entity {
	index, _ := data.IntAt(subject, instanceKey)
	return Entity{Vertex: graph.NodeID(data.StringAt(subject, nodeKey)), Instance: index}
}

// subjectOf returns the node or the relationship that a step or a test is about.
func subjectOf(subject *data.Map) Entity {
	e := instanceOf(subject, graph.NodeKey, graph.InstanceKey)
	e.Installation = data.StringAt(subject, graph.InstallationKey)
	if e.Requirement = data.StringAt(subject, graph.RequirementKey); e.Requirement != "" {
		target := instanceOf(subject, graph.TargetKey, graph.TargetInstanceKey)
		e.Target, e.TargetInstance = target.Vertex, target.Instance
	}
	return e
}

// Fact is what is known of an entity. A variable has the attribute "value".
type Fact struct {
	Of         Entity `json:"of"`
	Attributes Map    `json:"attributes,omitzero"`
	// Outputs has a map for each INTERFACE.OPERATION that has any.
	Outputs Map `json:"outputs,omitzero"`
	// Exposed is set on an instance once a secret has flowed to one of its operations.
	Exposed bool `json:"exposed,omitempty"`
	// Abandoned is set on an instance that --keep has left running, until it is made anew.
	Abandoned bool `json:"abandoned,omitempty"`
	// Deployed is the record of an instance that exists, and Links has those of a relationship.
	Deployed *Instance  `json:"deployed,omitempty"`
	Links    []Link     `json:"links,omitempty"`
	Module   *Workspace `json:"module,omitempty"`
	// Samples are those of an instance, by POLICY/TRIGGER.
	Samples map[string][]Sample `json:"samples,omitempty"`
}

// Facts is what runs have found out. The zero value is ready to use.
type Facts struct {
	known   map[Entity]*Fact
	changed []Entity
	pending map[Entity]bool
	// clock is the latest moment, or zero before that has been sought.
	clock int
}

// Get returns what is known of an entity, and whether a run has touched it.
func (f *Facts) Get(e Entity) (Fact, bool) {
	if fact := f.known[e]; fact != nil {
		return *fact, true
	}
	return Fact{Of: e}, false
}

// Put adds a fact that was stored.
func (f *Facts) Put(fact Fact) {
	if f.known == nil {
		f.known = map[Entity]*Fact{}
	}
	f.known[fact.Of] = &fact
}

// All returns the facts, in an order that depends on nothing else.
func (f *Facts) All() []Fact {
	byKey := make(map[string]*Fact, len(f.known))
	for e, fact := range f.known {
		byKey[e.sortKey()] = fact
	}
	all := make([]Fact, len(byKey))
	for i, key := range slices.Sorted(maps.Keys(byKey)) {
		all[i] = *byKey[key]
	}
	return all
}

// DropVariables forgets what belongs to one run.
func (f *Facts) DropVariables() {
	maps.DeleteFunc(f.known, func(e Entity, _ *Fact) bool { return e.Variable != "" })
}

func (f *Facts) attribute(e Entity, name string) (any, bool) {
	fact, _ := f.Get(e)
	return fact.Attributes.Lookup(name)
}

// State returns an entity's state, which is "initial" until a step sets it.
func (f *Facts) State(e Entity) string {
	state, _ := f.attribute(e, "state")
	if text, ok := state.(string); ok {
		return text
	}
	return "initial"
}

func (f *Facts) edit(e Entity) *Fact {
	if f.known[e] == nil {
		f.Put(Fact{Of: e})
	}
	if f.pending == nil {
		f.pending = map[Entity]bool{}
	}
	if !f.pending[e] {
		f.pending[e], f.changed = true, append(f.changed, e)
	}
	return f.known[e]
}

func (f *Facts) takeChanged() []Entity {
	changed := f.changed
	f.changed, f.pending = nil, nil
	return changed
}

// MarshalJSON writes a list.
func (f Facts) MarshalJSON() ([]byte, error) {
	return json.Marshal(f.All())
}

// UnmarshalJSON reads a list.
func (f *Facts) UnmarshalJSON(text []byte) error {
	var all []Fact
	err := json.Unmarshal(text, &all)
	for _, fact := range all {
		f.Put(fact)
	}
	return err
}
