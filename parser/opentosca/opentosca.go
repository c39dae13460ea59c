// Package opentosca reads TOSCA 1.0 XML, as Winery writes it and OpenTOSCA runs it.
//
// It restates a service template, with the definitions that it uses and no
// others, as the YAML tree of one TOSCA 1.3 file. Each node of that tree has
// the place of the XML that it came from, so the parser checks it like any
// other template. docs/guides/opentosca.md describes the result.
package opentosca

import (
	"cmp"
	"context"
	"encoding/xml"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/load/source"
)

type element = xmltree.Element

const (
	toscaNamespace  = "http://docs.oasis-open.org/tosca/ns/2011/12"
	wineryNamespace = "http://www.opentosca.org/winery/extensions/tosca/2013/02/12"
)

// Options change how a template is read.
type Options struct {
	// IgnorePlans leaves the template's plans unread, so that install and uninstall are generated.
	IgnorePlans bool
	Allow       diag.Allowed
}

// Result is a translated template.
type Result struct {
	// Tree is nil if there are errors.
	Tree     *node
	Problems diag.Problems
	// Sources are the XML files that were read, in UTF-8, by the names that places use.
	Sources map[string]*source.File
	// Processes has, by workflow, the plans that TOSCA's steps cannot say.
	Processes map[string]*data.Map
}

type translator struct {
	*catalog
	// archive is the name of the folder in which scripts find the template's files.
	archive string

	types     data.Ordered[*entityType]
	typeOf    map[typeKey]*entityType
	openTypes int
	nodes     data.Ordered[*nodeTemplate]
	relations []*relation
	// ends has the nodes, requirements and capabilities that an ID can name.
	ends map[string]end
	// relationIDs counts the relationships of each ID.
	relationIDs map[string]int
	inputs      data.Ordered[*input]
	policies    []*policy
	processes   map[string]*data.Map
	// isGivenByAPlan has the parameters that need no property.
	isGivenByAPlan map[givenInput]bool
}

// Translate reads the template whose entry file is XML.
func Translate(ctx context.Context, loader *source.Loader, entry *source.File, options Options) Result {
	t := &translator{
		catalog: newCatalog(ctx, loader, entry, options.Allow),
		typeOf:  map[typeKey]*entityType{}, ends: map[string]end{}, relationIDs: map[string]int{},
		processes: map[string]*data.Map{}, isGivenByAPlan: map[givenInput]bool{},
	}
	var tree *node
	if root := t.readEntry(); root != nil {
		tree = t.translate(root, options)
	}
	if t.Errors > 0 {
		tree = nil
	}
	return Result{Tree: tree, Problems: t.Problems, Sources: t.sources, Processes: t.processes}
}

func (t *translator) translate(root *element, options Options) *node {
	file := placed(mapOf("tosca_definitions_version", "tosca_simple_yaml_1_3"), root.At)
	services := slices.Collect(root.All("ServiceTemplate"))
	t.warnOfUnknownDefinitions(root)
	if len(services) == 0 {
		for _, e := range root.Children {
			if _, isType := sections[e.Name.Local]; isType {
				t.defineType(typeKey{e.Name.Local, nameOf(e)}, e)
			}
		}
		t.putTypes(file)
		return file
	}
	service := services[0]
	for _, other := range services[1:] {
		t.Warnf(other, diag.CodeNoEffect, "only the first service template of a file is compiled, which is %q", service.Attribute("id"))
	}
	t.archive = archiveName(service)
	t.readTopology(service)
	boundary := t.readBoundary(service)
	if t.Errors > 0 {
		return nil
	}
	t.settleInputs()
	t.chooseBases()
	t.chooseOperations()
	workflows := &data.Ordered[*node]{}
	if !options.IgnorePlans {
		t.readPlans(service, workflows)
	}
	t.addExportedOperations(service, workflows)

	topology := t.writeTopology()
	put(topology, "policies", t.writePolicies())
	put(topology, "workflows", mapFrom(workflows))
	put(topology, "outputs", t.writeOutputs(service))
	put(topology, "substitution_mappings", t.writeSubstitution(boundary))
	put(topology, "inputs", t.writeInputs())
	put(file, "description", documentation(service))
	// A service template's ID stands nowhere else in a Clout.
	put(file, "metadata", metadataOf(service, "template_name", cmp.Or(service.Attribute("name"), service.Attribute("id"))))
	t.putTypes(file)
	put(file, "topology_template", placed(topology, service.At))
	spreadPlaces(file.Items)
	t.warnOfUnread(service)
	return file
}

// nameOf returns the qualified name that a top-level element defines.
func nameOf(e *element) xml.Name {
	name := xml.Name{Space: e.Attribute("targetNamespace"), Local: e.Attribute("id")}
	if name.Space == "" {
		name.Space = e.Parent.Attribute("targetNamespace")
	}
	if name.Local == "" {
		name.Local = e.Attribute("name")
	}
	return name
}

func documentation(e *element) string {
	return e.First("documentation").Content()
}

// wineryAttributes returns what Winery notes on an element, such as its location or participant, but not its place in the drawing.
func wineryAttributes(e *element) []xml.Attr {
	if e == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(e.Attributes), func(a xml.Attr) bool {
		return a.Name.Space != wineryNamespace || a.Name.Local == "x" || a.Name.Local == "y" || a.Value == ""
	})
}

// distinctName returns an element's name where that is not its ID.
func distinctName(e *element) string {
	if name, id := e.Attribute("name"), e.Attribute("id"); id != "" && name != id {
		return name
	}
	return ""
}

// metadataOf returns an element's tags and Winery's attributes, after a name under nameKey if there is one.
func metadataOf(e *element, nameKey, name string) *node {
	metadata := &data.Ordered[*node]{}
	if name != "" {
		metadata.Set(nameKey, text(name))
	}
	for _, attribute := range wineryAttributes(e) {
		metadata.Set("winery."+attribute.Name.Local, text(attribute.Value))
	}
	for tag := range e.All("Tags", "Tag") {
		name := tag.Attribute("name")
		// A tag is only text, and these names mean something: some would be JavaScript to run.
		if hasPrefix(name, "puccini.", "partitura.", "tosca.", "opentosca.", "template_version") {
			name = "tag." + name
		}
		if name != "" {
			metadata.Set(name, placed(text(tag.Attribute("value")), tag.At))
		}
	}
	return mapFrom(metadata)
}
