package opentosca

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/csar"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/parser/bpel"
)

const (
	install   = "install"
	uninstall = "uninstall"
	// planMark is the metadata that says which plan a workflow came from.
	planMark = "opentosca.plan"
)

// containersOwn are the parameters by which OpenTOSCA's container and a plan find each other.
var containersOwn = []string{
	"instanceDataAPIUrl", "CorrelationID", "csarEntrypoint", "containerApiAddress", "planCallbackAddress_invoker",
	"OpenTOSCAContainerAPIServiceInstanceURL", "OpenTOSCAContainerAPIServiceInstanceID", "instanceId",
}

func isLifecycleWorkflow(name string) bool {
	return slices.Contains([]string{install, uninstall, "deploy", "undeploy"}, name)
}

func (t *translator) readPlans(service *element, workflows *data.Ordered[*node]) {
	for plan := range service.All("Plans", "Plan") {
		name := map[string]string{"BuildPlan": install, "TerminationPlan": uninstall}[path.Base(plan.Attribute("planType"))]
		if name == "" || workflows.Has(name) {
			name = unusedName(strings.ReplaceAll(cmp.Or(plan.Attribute("id"), plan.Attribute("name"), "plan"), "/", "_"), func(name string) bool { return workflows.Has(name) || isLifecycleWorkflow(name) })
		}
		m := mapOf("description", documentation(plan), "metadata", mapOf(planMark, cmp.Or(plan.Attribute("id"), name)))
		t.readPlan(plan, name, m)
		workflows.Set(name, placed(m, plan.At))
	}
}

func parametersOf(plan *element, kind string) []*element {
	return namedOnce(slices.Collect(plan.All(kind+"s", kind)))
}

// readPlan fills in a workflow: with steps where they can say the plan, else as a process, else as a file.
func (t *translator) readPlan(plan *element, name string, workflow *node) {
	ignoring := "--quirk " + quirk.IgnorePlans + " leaves the plans out, and generates install and uninstall"
	reference := plan.First("PlanModelReference")
	file := textAt(cmp.Or(plan.Attribute("id"), name), plan, "id")
	if reference.Attribute("reference") != "" {
		file = t.fileNamed(reference)
	}
	root, err := t.processOf(plan, file.Text)
	if err != nil {
		t.Warnf(cmp.Or(reference, plan), diag.CodeUnreadable, "workflow %q is one task that a run cannot do: %v", name, err).Hint(ignoring)
		put(workflow, "implementation", file)
		return
	}
	if root == nil {
		return
	}
	importer, before := bpel.NewImporter(&t.Report, nil), t.Errors
	process := importer.ReadProcess(root)
	importer.TellFaultsApart(process.Root)
	if t.Errors > before {
		t.Warnf(plan, diag.CodeUnsupported, "the plan of workflow %q has errors", name).Hint(ignoring)
		return
	}
	trace := t.tracePlan(plan, root)
	if trace.obstacle == nil {
		trace.write(name, workflow)
		return
	}
	t.Warnf(trace.obstacle, diag.CodeUnsupported, "workflow %q is made of tasks, which a run needs --tasks for: %s", name, trace.reason).Hint(ignoring)
	var inputs, outputs []any
	definitions := mapOf()
	for _, parameter := range parametersOf(plan, "InputParameter") {
		input := parameter.Attribute("name")
		if inputs = append(inputs, input); !t.inputs.Has(input) {
			add(definitions, textAt(input, parameter, "name"), mapOf("type", "string", "required", isRequired(parameter) && !slices.Contains(containersOwn, input)))
		}
	}
	for _, parameter := range parametersOf(plan, "OutputParameter") {
		if output := parameter.Attribute("name"); !slices.Contains(containersOwn, output) {
			outputs = append(outputs, output)
		}
	}
	put(workflow, "inputs", definitions)
	data.Put(process.Root, graph.ReadsKey, inputs)
	data.Put(process.Root, graph.WritesKey, outputs)
	t.processes[name] = process.Root
}

// processOf returns a plan's BPEL, which stands in the plan, in a file, or in a zip file. It is nil after a report.
func (t *translator) processOf(plan *element, name string) (*element, error) {
	if inline := plan.First("PlanModel", "process"); inline != nil {
		return inline, nil
	}
	if language := plan.Attribute("planLanguage"); language != "" && !strings.Contains(strings.ToLower(language), "bpel") {
		return nil, fmt.Errorf("its language is %s, and only BPEL is read", language)
	}
	file, err := t.loader.Plan(t.ctx, t.entry, name)
	if err == nil && !xmltree.IsXML(file.Data) {
		file, err = unpackProcess(file)
	}
	if err != nil {
		return nil, err
	}
	root := t.parse(file, diag.Error)
	if root != nil && root.Name.Local != "process" {
		return nil, errors.New("its file holds no BPEL process")
	}
	return root, nil
}

func unpackProcess(packed *source.File) (*source.File, error) {
	archive, err := csar.ReadFiles(packed.Display, packed.Data)
	if err != nil {
		return nil, err
	}
	names := slices.DeleteFunc(archive.Names(), func(name string) bool { return path.Ext(name) != ".bpel" })
	if len(names) != 1 {
		return nil, fmt.Errorf("%s must hold one .bpel file, and has %d", packed.Display, len(names))
	}
	contents, _, err := archive.Open(names[0])
	if err != nil {
		return nil, err
	}
	defer func() { _ = contents.Close() }()
	var read bytes.Buffer
	if _, err := read.ReadFrom(io.LimitReader(contents, yamltree.MaxSize+1)); err != nil {
		return nil, err
	}
	if read.Len() > yamltree.MaxSize {
		return nil, fmt.Errorf("%s is too large: the limit is %d MiB", names[0], yamltree.MaxSize>>20)
	}
	return &source.File{Name: packed.Name + "!/" + names[0], Display: archive.Display(names[0]), Data: read.Bytes()}, nil
}
