// Package decompile turns a Clout back into the files of a CSAR.
//
// A Clout with parts is flattened first. The flat Clout is written in each
// version of TOSCA, and a text counts only once it has been compiled and found
// to give the same topology and the same order of operations.
package decompile

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
)

// Options are the settings of Files. The zero value is ready to use.
type Options struct {
	// Folders are searched for the artifacts that are too large to travel in a Clout.
	Folders []fs.FS
	// Timeout limits each script that runs. Zero is the default limit.
	Timeout time.Duration
	// Allow has the codes of the ways in which the archive may differ from the Clout.
	Allow diag.Allowed
}

// packer holds what both versions of TOSCA are written from.
type packer struct {
	options Options
	run     runner
	// root is the Clout, resolved if it can be, and with no later stage.
	root *data.Map
	// plans are all that could be made, and fromPlans those that become imperative workflows.
	plans, fromPlans []*plannedWorkflow
	warnings         problemSet
}

// Files returns the files of an archive whose template is Entry. They are nil if any problem is an error.
func Files(ctx context.Context, c *clout.Clout, options Options) ([]csar.File, diag.Problems) {
	if graph.IsCoerced((*data.Map)(c)) {
		return nil, diag.Problems{{
			Code:    diag.CodeCoercedClout,
			Message: "a coerced Clout cannot be packaged: its calls have been replaced by their values",
			Hint:    "compile it without --coerce",
		}}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p := &packer{options: options, run: newRunner(ctx, stop, options)}
	files, problems := p.pack(ctx, (*data.Map)(c))
	if timeout, ok := errors.AsType[diag.Problems](context.Cause(ctx)); ok {
		return nil, timeout
	}
	if ctx.Err() != nil {
		return nil, diag.Problems{{Code: diag.CodeCanceled, Message: "packaging was stopped: " + context.Cause(ctx).Error()}}
	}
	for i, problem := range problems {
		if problem.Code == diag.CodeInexactPackage || problem.Code == diag.CodeLeftOut {
			problem.Severity = diag.Error
			problems[i] = options.Allow.Judge(problem)
		}
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return files, problems
}

func (p *packer) pack(ctx context.Context, root *data.Map) ([]csar.File, diag.Problems) {
	p.prepare(root)
	if failures := p.checkDirectives(); failures != nil {
		return nil, failures
	}
	names, replaced := workflowNames(p.root), map[string]bool{}
	if failures := p.planAll(p.root, names); failures != nil {
		return nil, failures
	}
	flattener := newFlattener(p.root, &p.warnings)
	for _, workflow := range p.fromPlans {
		replaced[workflow.name] = true
		workflow.plan = asMap(flattener.inlined(workflow.plan, site{}))
	}
	flat := flattener.flatten(replaced)
	if failures := flattener.failures.problems; failures != nil {
		for i := range failures {
			failures[i].Severity = diag.Error
		}
		return nil, failures
	}
	return p.writeBest(ctx, flat)
}

// prepare sets p.root, and warns of the secrets and the derived data that a template cannot hold.
func (p *packer) prepare(root *data.Map) {
	root, secrets := secret.Unbind(root)
	for _, name := range secrets {
		p.warnings.add(diag.CodeUnboundInput, diag.Range{}, "the value of the secret input %q is not in the archive: give it again to its Clout", name)
	}
	if topology := graph.Topology(root); topology.Has(graph.AllocationKey) {
		p.warnings.add(diag.CodeLeftOut, diag.Range{}, "the allocated hosts are not in the archive: allocate its Clout again")
		root = with(root, "properties", with(graph.Properties(root), "tosca", without(topology, "allocation")))
	}
	needsResolving := !graph.HasStage(root, graph.Resolve) || graph.HasStage(root, graph.Allocate)
	for id, vertex := range graph.Vertexes(root, graph.Plan) {
		needsResolving = true
		if plan := graph.Properties(vertex); plan.Has(graph.OptionsKey) || id == "plan:update" {
			p.warnings.add(diag.CodeLeftOut, diag.Range{}, "the stored plan %q is not in the archive, which has the plans of its workflows under the default options", strings.TrimPrefix(id, "plan:"))
		}
	}
	if p.root = root; !needsResolving {
		return
	}
	if result, _ := p.run(root, "tosca.resolve", nil); result != nil {
		p.root = (*data.Map)(result.Clout)
	}
}

// writeBest takes TOSCA 1.3 unless 2.0 says more of the Clout, or says it more exactly.
func (p *packer) writeBest(ctx context.Context, flat *data.Map) ([]csar.File, diag.Problems) {
	normative := readNormativeTypes(ctx)
	writers := []*writer{p.write(flat, v13, normative), nil}
	if len(writers[0].misfits.problems) > 0 {
		writers[1] = p.write(flat, v20, normative)
		slices.SortStableFunc(writers, func(a, b *writer) int { return len(a.misfits.problems) - len(b.misfits.problems) })
	}
	var failures diag.Problems
	for _, w := range writers {
		if w == nil {
			w = p.write(flat, v20, normative)
		}
		faults := p.check(ctx, w)
		if !faults.HasErrors() {
			return w.files.files, slices.Concat(p.warnings.problems, w.misfits.problems, w.warnings.problems, faults)
		}
		faults = slices.DeleteFunc(faults, func(fault diag.Problem) bool { return fault.Severity != diag.Error })
		failures = slices.Concat(failures, w.misfits.problems, faults)
	}
	return nil, failures
}

func (p *packer) write(flat *data.Map, v version, normative *normativeTypes) *writer {
	w := &writer{
		version: v, root: flat, definitions: graph.Definitions(flat), normative: normative,
		files: newArchive(p.options.Folders), renamed: map[string]string{}, repositories: &data.Map{},
	}
	for _, workflow := range p.plans {
		if workflow.bpmn != nil {
			w.files.place(workflow.bpmn, digestOf(workflow.bpmn), workflow.bpmnPath)
		}
	}
	w.write(p.fromPlans)
	return w
}
