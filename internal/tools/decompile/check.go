package decompile

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/model/graph"
)

// mostDifferences bounds the report on an archive that is far from its Clout.
const mostDifferences = 10

// check compiles what w wrote, and reports how that departs from the Clout.
func (p *packer) check(ctx context.Context, w *writer) diag.Problems {
	var packed bytes.Buffer
	if err := csar.Write(&packed, csar.Tar, w.files.files, csar.Meta{Entry: Entry}); err != nil {
		return diag.Problems{{Code: diag.CodeArchive, Message: err.Error()}}
	}
	isResolved := graph.HasStage(w.root, graph.Resolve)
	options := compiler.Options{Stdin: &packed, Offline: true, Unresolved: !isResolved, Timeout: p.options.Timeout, Allow: p.options.Allow}
	compiled, problems := compiler.Compile(ctx, "-", options)
	if compiled == nil {
		return uncompiled(w.version, problems)
	}
	root := (*data.Map)(compiled)
	faults := p.topologyDifferences(w, root)
	if faults == nil {
		faults = append(p.valueDifferences(w, root), p.orderDifferences(w, root)...)
	}
	return slices.Concat(faults[:min(len(faults), mostDifferences)], definitionDifferences(w, root), p.allowedFaults(problems))
}

// allowedFaults returns a warning for each code that the archive may not compile without.
func (p *packer) allowedFaults(problems diag.Problems) diag.Problems {
	var found problemSet
	for _, code := range p.options.Allow {
		if i := slices.IndexFunc(problems, func(problem diag.Problem) bool { return problem.Code == code }); i >= 0 {
			found.add(code, diag.Range{}, "compile the archive with --allow %s: %s", code, problems[i].Message)
		}
	}
	return found.problems
}

func uncompiled(v version, problems diag.Problems) (faults diag.Problems) {
	for _, problem := range problems {
		if problem.Severity == diag.Error && len(faults) < mostDifferences {
			fault := refusal(diag.Range{}, "the Clout cannot be expressed in %s: %s", v, problem.Message)
			if strings.Contains(problem.Hint, "--allow "+problem.Code) {
				fault.Hint = "--allow " + problem.Code + " writes the archive with this fault"
			}
			if line := strings.TrimSpace(problem.Excerpt); line != "" {
				fault.Notes = []diag.Note{{Message: "the template would read: " + line}}
			}
			faults = append(faults, fault)
		}
	}
	return faults
}

func (p *packer) topologyDifferences(w *writer, compiled *data.Map) (faults diag.Problems) {
	compare := func(what string, at diag.Range, wanted, got any) {
		if path, differs := (comparer{writer: w}).difference(wanted, got); differs {
			faults = append(faults, refusal(at, "%s cannot be expressed in %s: it would compile to another %s", what, w.version, strings.TrimPrefix(path, ".")))
		}
	}
	parameters := func(root *data.Map) *data.Map {
		return copyKeys(&data.Map{}, graph.Topology(root), "inputs", "outputs")
	}
	compare("the topology", diag.Range{}, parameters(w.root), parameters(compiled))
	for id, vertex := range members(w.root, "vertexes") {
		compare(id, graph.Location(graph.Properties(vertex)), withEdges(vertex), withEdges(graph.Vertex(compiled, id)))
	}
	return faults
}

// withEdges returns the properties of a vertex, and its edges as one more.
func withEdges(vertex *data.Map) *data.Map {
	own := graph.Properties(vertex)
	edges := each(vertex, "edgesOut", func(edge *data.Map) any { return with(without(edge, "metadata"), "kind", graph.Kind(edge)) })
	if graph.Kind(vertex) == graph.WorkflowActivity {
		// Its edge only says whether the workflow that it names is a written one.
		edges = nil
	}
	return with(own, "edges", edges)
}

// valueDifferences evaluates both sides, where calls were replaced or could now read other nodes.
func (p *packer) valueDifferences(w *writer, compiled *data.Map) (faults diag.Problems) {
	if !isComposed(p.root) || !graph.HasStage(p.root, graph.Resolve) {
		return nil
	}
	wanted, _ := p.run(p.root, "tosca.coerce", nil)
	if wanted == nil {
		// It waits for inputs.
		return nil
	}
	got, problems := p.run(compiled, "tosca.coerce", nil)
	if got == nil {
		return uncompiled(w.version, problems)
	}
	compare := func(what string, wanted, got *data.Map) {
		for name, value := range wanted.All() {
			if _, differs := (comparer{writer: w}).difference(value, got.Get(name)); differs && !calls(value) {
				faults = append(faults, refusal(diag.Range{}, "%s %q would have another value in %s", what, name, w.version))
			}
		}
	}
	before, after := (*data.Map)(wanted.Clout), (*data.Map)(got.Clout)
	compare("the output", graph.Outputs(graph.Topology(before)), graph.Outputs(graph.Topology(after)))
	for id, vertex := range graph.Vertexes(before, graph.NodeTemplate) {
		compare("in "+id+" the property", data.MapAt(vertex, graph.PropertiesKey, graph.PropertiesKey), data.MapAt(graph.Vertex(after, id), graph.PropertiesKey, graph.PropertiesKey))
	}
	return faults
}

func (p *packer) orderDifferences(w *writer, compiled *data.Map) (faults diag.Problems) {
	for _, workflow := range p.plans {
		if workflow.unsayable != "" {
			continue
		}
		plan, _, fault := p.run.plan(compiled, workflow.name)
		if plan != nil {
			fault = orderDifference(workflow.plan, plan)
		}
		if fault != "" {
			faults = append(faults, refusal(graph.Location(workflow.plan), "workflow %q cannot be expressed in %s: %s", workflow.name, w.version, fault))
		}
	}
	return faults
}

// definitionDifferences are warnings: the topology has been found the same, but may take other inputs.
func definitionDifferences(w *writer, compiled *data.Map) diag.Problems {
	var found problemSet
	for section, definitions := range members(graph.Topology(w.root), "definitions") {
		for name, wanted := range definitions.All() {
			got := data.MapAt(graph.Definitions(compiled), section, cmp.Or(w.renamed[section+" "+name], w.rename(name)))
			if got == nil {
				// Nothing in the archive uses it.
				continue
			}
			if section == "inputs" {
				wanted, got = without(asMap(wanted), "default"), without(got, "default")
			}
			if path, differs := (comparer{writer: w, skipsProse: true}).difference(wanted, got); differs {
				found.add(diag.CodeInexactPackage, diag.Range{}, "in %s the definition of %q has another %s", w.version, name, strings.TrimPrefix(path, "."))
			}
		}
	}
	return found.problems
}
