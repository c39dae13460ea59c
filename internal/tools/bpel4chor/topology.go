package bpel4chor

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/parser/bpel"
)

// participant is one process instance, or a set that has one for each round of a loop.
type participant struct {
	name    string
	element *xmltree.Element
	// process is nil after an error.
	process *bpel.Process
}

// cast says whom each name in a topology stands for.
type cast struct {
	types map[string]*bpel.Process
	all   *data.Ordered[*participant]
	names map[string][]*participant
	// chosen has the members of sets that a process picks at run time.
	chosen map[string]bool
}

func (im *importer) readTopology() (name string, choreography *data.Map) {
	name = im.Required(im.topology, "name")
	if strings.Contains(name, "/") {
		im.Errorf(im.topology, diag.CodeInvalidName, "the topology's name %q has a \"/\"", name)
	}
	c := &cast{types: map[string]*bpel.Process{}, all: data.NewOrdered[*participant](0), names: map[string][]*participant{}, chosen: map[string]bool{}}
	for e := range im.topology.All("participantTypes", "participantType") {
		typeName := im.Required(e, "name")
		if _, taken := c.types[typeName]; taken {
			im.Errorf(e, diag.CodeDuplicateName, "there are two participant types %q", typeName)
		}
		c.types[typeName] = im.processOf(e, xmltree.LocalName(im.Required(e, "participantBehaviorDescription")))
	}
	for list := range im.topology.All("participants") {
		im.readParticipants(c, list, "")
	}
	if c.all.Len() == 0 {
		im.Errorf(im.topology, diag.CodeMissingKey, "the topology needs participants")
	}
	if im.Errors > 0 {
		return name, nil
	}
	participants, sets := &data.Map{}, &data.Map{}
	for _, p := range c.all.All() {
		participants.Set(p.name, p.process.Name)
		if p.element.Name.Local == "participantSet" {
			sets.Set(p.name, im.readSet(c, p))
		}
	}
	choreography = data.NewMap(graph.ImportedKey, true, graph.ParticipantsKey, participants)
	data.Put(choreography, graph.SetsKey, sets)
	data.Put(choreography, graph.MessagesKey, im.readMessages(c))
	choreography.Set(graph.LocationKey, bpel.Location(im.topology))
	im.ReportUnread(im.topology)
	return name, choreography
}

// readLoneProcess makes the choreography of a process that came with no topology. It has the process's name.
func (im *importer) readLoneProcess() (name string, choreography *data.Map) {
	name = sortedKeys(im.descriptions)()[0]
	root := im.descriptions[name][0]
	if strings.Contains(im.Required(root, "name"), "/") {
		im.Errorf(root, diag.CodeInvalidName, "the process's name %q has a \"/\"", name)
	}
	im.processOf(root, name)
	return name, data.NewMap(graph.ImportedKey, true, graph.ParticipantsKey, data.NewMap(name, name), graph.LocationKey, bpel.Location(root))
}

func (im *importer) processOf(participantType *xmltree.Element, name string) *bpel.Process {
	if p, ok := im.processes.Lookup(name); ok || name == "" {
		return p
	}
	found := im.descriptions[name]
	if len(found) == 0 {
		im.Unknown(participantType, diag.CodeUnknownProcess, fmt.Sprintf("no file has the process %q", name), name, sortedKeys(im.descriptions))
		return nil
	}
	// An executable process often lies beside the description that was made from it.
	var descriptions []*xmltree.Element
	for _, root := range found {
		if len(found) == 1 || !strings.HasSuffix(strings.ToLower(root.At.File), ".bpel") {
			descriptions = append(descriptions, root)
		}
	}
	if len(descriptions) != 1 {
		im.Errorf(found[1], diag.CodeDuplicateName, "there is a process %q in %s already", name, found[0].At.File)
		return nil
	}
	im.processes.Set(name, im.ReadProcess(descriptions[0]))
	return im.processes.Get(name)
}

// readParticipants returns those in a list or in a set that has no loop.
func (im *importer) readParticipants(c *cast, list *xmltree.Element, setType string) (members []*participant) {
	for _, e := range list.Children {
		if e.Name.Local != "participant" && e.Name.Local != "participantSet" {
			continue
		}
		e.IsRead = true
		name, typeName := im.Required(e, "name"), xmltree.LocalName(e.Attribute("type"))
		if typeName == "" {
			typeName = setType
		}
		if _, taken := c.names[name]; taken || c.chosen[name] {
			im.Errorf(e, diag.CodeDuplicateName, "there are two participants %q", name)
			continue
		}
		if e.Name.Local == "participantSet" && e.Attribute("forEach") == "" {
			c.names[name] = nil
			c.names[name] = im.readParticipants(c, e, typeName)
			members = append(members, c.names[name]...)
			continue
		}
		process, known := c.types[typeName]
		if !known {
			im.Unknown(e, diag.CodeUnknownType, fmt.Sprintf("participant %q has the type %q, which is not a participant type", name, typeName), typeName, sortedKeys(c.types))
		}
		p := &participant{name, e, process}
		c.all.Set(name, p)
		c.names[name] = []*participant{p}
		members = append(members, p)
		for member := range e.All("participant") {
			if member.Attribute("forEach") != "" {
				c.names[member.Attribute("name")] = c.names[name]
			} else {
				c.chosen[member.Attribute("name")] = true
			}
		}
	}
	return members
}

// readSet finds the participant whose loops go through a set.
func (im *importer) readSet(c *cast, set *participant) *data.Map {
	loops := strings.Fields(set.element.Attribute("forEach"))
	var owners []*participant
	for _, p := range c.all.All() {
		if p != set && p.process.ForEach[xmltree.LocalName(loops[0])] != nil {
			owners = append(owners, p)
		}
	}
	if len(owners) != 1 || owners[0].element.Name.Local == "participantSet" {
		im.Errorf(set.element, diag.CodeUnknownActivity, "set %q needs one single participant that has the forEach %q", set.name, xmltree.LocalName(loops[0]))
		return nil
	}
	var ids []any
	for _, name := range loops {
		loop := owners[0].process.ForEach[xmltree.LocalName(name)]
		if loop == nil {
			im.Errorf(set.element, diag.CodeUnknownActivity, "participant %q has no forEach %q", owners[0].name, xmltree.LocalName(name))
			continue
		}
		if !loop.Has(graph.IDKey) {
			loop.Set(graph.IDKey, "forEach/"+xmltree.LocalName(name))
		}
		ids = append(ids, loop.Get(graph.IDKey))
	}
	return data.NewMap(graph.ParticipantKey, owners[0].name, graph.LoopsKey, ids)
}
