// Package resolution_test tests the script tosca.resolve.
package resolution_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
)

// absent stands for a number that is not written.
const absent = -1

// A problem is a small topology, in terms that owe nothing to the resolver's.
type problem []node

type node struct {
	// typeName is empty for a type of its own.
	typeName          string
	count, zone, size int
	capabilities      []capability
	requirements      []requirement
}

type capability struct {
	kind              int
	least, most, room int
	soft              bool
}

type requirement struct {
	name             string
	kind, count      int
	optional         bool
	target, index    int
	zone, size, load int
	spelling         int
	// besideOwn asks for the zone of the source's first target of that name.
	besideOwn string
	// viaTheirs asks that the candidate's first target of that name is in zone 0.
	viaTheirs string
}

func (n node) instances() int {
	if n.count == absent {
		return 1
	}
	return n.count
}

func (p problem) pins(r requirement) bool {
	return r.target != absent && (r.index != absent || p[r.target].count == absent)
}

// A generator makes problems. Without tangled, a flow alone can solve them.
type generator struct {
	*rand.Rand
	tangled bool
}

// sometimes returns a number from low to high in percent of all cases.
func (g generator) sometimes(percent, low, high int) int {
	if g.IntN(100) >= percent {
		return absent
	}
	return low + g.IntN(high-low+1)
}

func (g generator) problem(relationships int) problem {
	p := make(problem, 3+g.IntN(3))
	for i := range p {
		p[i] = node{count: g.sometimes(20, 0, 3), zone: g.IntN(2), size: g.IntN(3)}
		for len(p[i].capabilities) == 0 || g.tangled && len(p[i].capabilities) < 2 && g.IntN(4) == 0 {
			p[i].capabilities = append(p[i].capabilities, g.capability())
		}
	}
	// Some problems are mostly about packing equal capabilities.
	packs := g.tangled && g.IntN(4) == 0
	if packs {
		p = problem{{count: 2 + g.IntN(2), capabilities: []capability{{most: g.sometimes(30, 2, 3), room: 4 + g.IntN(3)}}}, {count: absent}, {count: absent}}
	}
	for range 2 * relationships {
		source := &p[g.IntN(len(p))]
		r := g.requirement(p, source)
		if packs {
			r.kind, r.zone, r.size, r.load, r.besideOwn, r.viaTheirs = 0, absent, absent, 1+g.IntN(4), "", ""
		}
		if cost := r.count * source.instances(); cost <= relationships {
			relationships -= cost
			source.requirements = append(source.requirements, r)
		}
	}
	return p
}

func (g generator) capability() capability {
	c := capability{kind: g.IntN(8) / 7, least: max(g.sometimes(25, 1, 2), 0), most: g.sometimes(70, 1, 2), room: 2 + g.IntN(4)}
	c.soft = c.least == 1 && g.IntN(2) == 0
	if c.most != absent {
		c.most = max(c.most, c.least)
	}
	return c
}

func (g generator) requirement(p problem, source *node) requirement {
	names := []string{"p", "q"}
	r := requirement{
		name: names[g.IntN(2)], kind: g.IntN(15) / 14, count: 1 + g.IntN(5)/4, optional: g.IntN(4) == 0,
		target: g.sometimes(15, 0, len(p)-1), index: absent,
		zone: g.sometimes(20, 0, 1), size: g.sometimes(25, 0, 2), spelling: g.IntN(4), load: absent,
	}
	if r.target != absent && p[r.target].count != absent {
		r.index = g.sometimes(50, 0, 1)
	}
	// An optional requirement shares no named target with another, which would leave its distinctness open to argument.
	shared := slices.ContainsFunc(source.requirements, func(other requirement) bool {
		return other.name == r.name && other.target == r.target && (other.optional || r.optional)
	})
	if p.pins(r) && (shared || r.optional && r.count > 1) {
		r.target, r.index = absent, absent
	}
	if g.tangled {
		r.load = g.sometimes(45, 1, 3)
		if len(source.requirements) > 0 && g.IntN(3) == 0 {
			r.besideOwn = source.requirements[0].name
		}
		if g.IntN(8) == 0 {
			r.viaTheirs = names[g.IntN(2)]
		}
	}
	return r
}

type object = map[string]any

func primitive(datum any) object { return object{"$primitive": datum} }

func call(name string, arguments ...any) object {
	values := make([]any, len(arguments))
	for i, argument := range arguments {
		if values[i] = argument; !isObject(argument) {
			values[i] = primitive(argument)
		}
	}
	return object{"$functionCall": object{"name": "tosca." + name, "arguments": values}}
}

func isObject(datum any) bool {
	_, ok := datum.(object)
	return ok
}

func typed(name string, members object) object {
	members["type"], members["types"] = name, object{name: object{}}
	return members
}

func setIfPresent(in object, key string, number int, value any) {
	if number != absent {
		in[key] = value
	}
}

// clout writes the problem as a Clout, since no one version of TOSCA can say all of it.
// Names sort as the nodes do, so JSON keeps their order.
func (p problem) clout() []byte {
	vertexes, nodeTypes, capabilityTypes := object{}, object{}, object{}
	for i, n := range p {
		name := fmt.Sprint("n", i)
		nodeTypes[cmp.Or(n.typeName, "TypeOf"+name)] = object{}
		for _, c := range n.capabilities {
			capabilityTypes[fmt.Sprint("Kind", c.kind)] = object{}
		}
		for _, r := range n.requirements {
			capabilityTypes[fmt.Sprint("Kind", r.kind)] = object{}
		}
		vertexes["node:"+name] = object{
			"metadata":   object{"puccini": object{"version": "1.0", "kind": "NodeTemplate"}},
			"properties": n.template(name),
			"edgesOut":   []any{},
		}
	}
	definitions := object{"nodes": nodeTypes, "capabilities": capabilityTypes}
	text, err := json.Marshal(object{
		"version":    "1.0",
		"metadata":   object{"partitura": object{"format": 1}, "puccini": object{"version": "1.0"}},
		"properties": object{"tosca": object{"inputs": object{}, "outputs": object{}, "definitions": definitions}},
		"vertexes":   vertexes,
	})
	if err != nil {
		panic(err)
	}
	return text
}

func (n node) template(name string) object {
	capabilities, requirements := object{}, []any{}
	for i, c := range n.capabilities {
		written := object{"properties": object{"room": primitive(c.room)}}
		if c.least > 0 {
			written["minRelationshipCount"], written["softMinimum"] = c.least, c.soft
		}
		setIfPresent(written, "maxRelationshipCount", c.most, c.most)
		capabilities[fmt.Sprint("c", i)] = typed(fmt.Sprint("Kind", c.kind), written)
	}
	for _, r := range n.requirements {
		requirements = append(requirements, r.written())
	}
	template := object{
		"name": name, "capabilities": capabilities, "requirements": requirements,
		"properties": object{"zone": primitive(fmt.Sprint("z", n.zone)), "size": primitive(n.size)},
	}
	setIfPresent(template, "count", n.count, primitive(n.count))
	return typed(cmp.Or(n.typeName, "TypeOf"+name), template)
}

func (r requirement) written() object {
	filter := object{}
	var conditions []any
	// Several ways to say "at least", as each takes another path through the indexes.
	switch size := call("function.get_property", "SELF", "TARGET", "size"); {
	case r.size == absent:
	case r.spelling == 0:
		filter["size"] = []any{call("validation.greater_or_equal", r.size)}
	case r.spelling == 1:
		filter["size"] = []any{call("validation.greater_than", r.size-1), call("validation.less_than", 5)}
	case r.spelling == 2:
		filter["size"] = []any{call("validation.in_range", r.size, 4)}
	default:
		conditions = append(conditions, call("function.and", call("function.less_or_equal", r.size, size), call("function.less_than", size, 5)))
	}
	var zone []any
	if r.zone != absent {
		zone = append(zone, call("validation.equal", fmt.Sprint("z", r.zone)))
	}
	if r.besideOwn != "" {
		zone = append(zone, call("validation.equal", call("function.get_property", "SELF", "RELATIONSHIP", r.besideOwn, 0, "TARGET", "zone")))
	}
	if zone != nil {
		filter["zone"] = zone
	}
	if r.viaTheirs != "" {
		theirs := call("function.get_property", "SELF", "TARGET", "RELATIONSHIP", r.viaTheirs, 0, "TARGET", "zone")
		conditions = append(conditions, call("function.equal", theirs, "z0"))
	}
	if conditions != nil {
		filter["$node_filter"] = conditions
	}
	written := object{"name": r.name, "capabilityTypeName": fmt.Sprint("Kind", r.kind), "optional": r.optional, "nodeTemplatePropertyValidators": filter}
	if r.count != 1 {
		written["count"] = primitive(r.count)
	}
	setIfPresent(written, "nodeTemplateName", r.target, fmt.Sprint("n", r.target))
	setIfPresent(written, "targetIndex", r.index, primitive(r.index))
	setIfPresent(written, "allocation", r.load, object{"room": primitive(r.load)})
	return written
}
