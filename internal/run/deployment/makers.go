package deployment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// This file finds what makes a node: its own create, a module of the inventory's, or nothing.

// PlainTypeName is the same for all the spellings of a normative type.
func PlainTypeName(name string) string {
	for _, prefix := range []string{"tosca::", "tosca:", "tosca.nodes.", "Storage.", "network."} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

func (t *topology) nodeOf(e Entity) *data.Map {
	return graph.Properties(graph.Vertex(t.root, e.Vertex))
}

// creationOf returns the full name of a node's create, if it implements one, and whether that is a module.
func (t *topology) creationOf(e Entity) (name string, isModule bool) {
	for interfaceName := range graph.Interfaces(t.nodeOf(e)).All() {
		o := t.operationOf(data.NewMap(graph.NodeKey, e.Name(), graph.OperationKey, interfaceName+".create"))
		if o.data.Has(graph.ImplementationKey) && o.isStandard() {
			return interfaceName + ".create", o.isModule()
		}
	}
	return "", false
}

// CreatesItself reports whether a Clout has such a node, and that implements create.
func CreatesItself(root *data.Map, node string) bool {
	creation, _ := (&topology{root: root}).creationOf(Entity{Vertex: graph.NodeID(node)})
	return creation != ""
}

// HasModules reports whether a module is the create of any node of a Clout.
func HasModules(root *data.Map) bool {
	for id := range graph.Vertexes(root, graph.NodeTemplate) {
		if _, isModule := (&topology{root: root}).creationOf(Entity{Vertex: id}); isModule {
			return true
		}
	}
	return false
}

func (o operation) isModule() bool {
	return KindOf(data.StringAt(o.data, graph.ImplementationKey), o.artifactType(), "") == executor.Module
}

// listedMaker returns the inventory's module for a node, by its name or its nearest type, or for an allocated host.
func (t *topology) listedMaker(e Entity) *inventory.Maker {
	makers, node := t.run.State.Hosts.Makers, t.nodeOf(e)
	host := e.Host()
	switch {
	case len(makers.Creates)+len(makers.Offerings) == 0 || makers.Bound[host.String()] || makers.Existing[e.Name()]:
		return nil
	case host.Provider != "":
		return makers.Offerings[host.Provider+"/"+data.StringAt(node, "offering")]
	}
	if creation, _ := t.creationOf(e); creation != "" {
		return nil
	}
	if maker := makers.Creates[e.Name()]; maker != nil {
		return maker
	}
	types, name := data.MapAt(node, graph.TypesKey), graph.TypeName(node)
	for range types.Len() {
		for _, spelling := range spellingsOf(name) {
			if maker := makers.Creates[spelling]; maker != nil {
				return maker
			}
		}
		name = data.StringAt(data.MapAt(types, name), graph.ParentKey)
	}
	return nil
}

func spellingsOf(typeName string) []string {
	spellings := []string{typeName}
	if strings.HasPrefix(typeName, "tosca::") {
		for _, prefix := range []string{"tosca.nodes.", "tosca:", ""} {
			for _, family := range []string{"", "Storage.", "network."} {
				spellings = append(spellings, prefix+family+PlainTypeName(typeName))
			}
		}
	}
	return spellings
}

// makerOf falls back on the module that has made an entity, which stays when the inventory no longer names it.
func (t *topology) makerOf(e Entity) *inventory.Maker {
	if maker := t.listedMaker(e); maker != nil {
		return maker
	}
	if fact, _ := t.run.State.Facts.Get(e); fact.Module != nil && fact.Module.Maker != nil && !fact.Module.IsDestroyed {
		if creation, _ := t.creationOf(e); creation == "" {
			return fact.Module.Maker
		}
	}
	return nil
}

// isMade reports whether a module makes an entity of this Clout.
func (t *topology) isMade(e Entity) bool {
	_, isModule := t.creationOf(e)
	return isModule || t.makerOf(e) != nil
}

// HasMaker reports whether the inventory names a module for an entity of the run's Clout.
func (r *Run) HasMaker(e Entity) bool {
	return graph.Vertex(r.current.root, e.Vertex) != nil && r.current.listedMaker(e) != nil
}

// resourceTypes are those of the delegates that are not hosts. Nothing shows whether they exist.
var resourceTypes = []string{"Abstract.Storage", "BlockStorage", "ObjectStorage", "Network", "Port", "LoadBalancer"}

// checkPretence reports the resources that the remaining steps would call started though nothing makes them.
func (r *Run) checkPretence() diag.Problems {
	var names []string
	var place diag.Range
	for i := range r.Plan.Steps {
		step := &r.Plan.Steps[i]
		if data.StringAt(step.Data, graph.DelegateKey) != Install || r.State.Record.IsDone(i) || r.State.Record.Status(i) == flow.Succeeded {
			continue
		}
		t, e := r.topologyOf(step.Data), subjectOf(step.Data)
		isResource := slices.ContainsFunc(data.MapAt(t.nodeOf(e), graph.TypesKey).Keys(), func(name string) bool {
			return strings.HasPrefix(name, "tosca::") && slices.Contains(resourceTypes, PlainTypeName(name))
		})
		if name := yamlWord(e.Name()); isResource && !t.isMade(e) && !r.State.Hosts.Makers.Existing[e.Name()] && !slices.Contains(names, name) {
			if names = append(names, name); len(names) == 1 {
				place = graph.Location(t.nodeOf(e))
			}
		}
	}
	if names == nil {
		return nil
	}
	problem := diag.Problem{
		Code: diag.CodeUnboundHost, Message: "nothing creates these nodes: " + strings.Join(names, ", "), Range: place,
		Notes: []diag.Note{
			{Message: "if they are made by other means, add  existing: [" + strings.Join(names, ", ") + "]"},
			{Message: "to make them with OpenTofu, add  creates: {" + strings.Join(names, ": {module: FOLDER}, ") + ": {module: FOLDER}}"},
		},
		Hint: "these lines go into the file given as --with inventory=FILE",
	}
	if r.options.Dry {
		problem.Severity = diag.Warning
	}
	return diag.Problems{problem}
}

func yamlWord(name string) string {
	if executor.VariableName(name) == strings.NewReplacer("-", "_", "/", "_", ".", "_").Replace(name) {
		return name
	}
	return fmt.Sprintf("%q", name)
}
