package bpel4chor

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// participant is one process instance, or a set that has one for each round of a loop.
type participant struct {
	name    string
	element *element
	// process is nil after an error.
	process *process
}

// cast says whom each name in a topology stands for.
type cast struct {
	types map[string]*process
	all   *data.Ordered[*participant]
	names map[string][]*participant
	// chosen has the members of sets that a process picks at run time.
	chosen map[string]bool
}

func (im *importer) readTopology() (name string, choreography *data.Map) {
	name = im.required(im.topology, "name")
	if strings.Contains(name, "/") {
		im.errorf(im.topology, diag.CodeInvalidName, "the topology's name %q has a \"/\"", name)
	}
	c := &cast{types: map[string]*process{}, all: data.NewOrdered[*participant](0), names: map[string][]*participant{}, chosen: map[string]bool{}}
	for e := range im.topology.all("participantTypes", "participantType") {
		typeName := im.required(e, "name")
		if _, taken := c.types[typeName]; taken {
			im.errorf(e, diag.CodeDuplicateName, "there are two participant types %q", typeName)
		}
		c.types[typeName] = im.processOf(e, localName(im.required(e, "participantBehaviorDescription")))
	}
	for list := range im.topology.all("participants") {
		im.readParticipants(c, list, "")
	}
	if c.all.Len() == 0 {
		im.errorf(im.topology, diag.CodeMissingKey, "the topology needs participants")
	}
	if im.errors > 0 {
		return name, nil
	}
	participants, sets := &data.Map{}, &data.Map{}
	for _, p := range c.all.All() {
		participants.Set(p.name, p.process.name)
		if p.element.name.Local == "participantSet" {
			sets.Set(p.name, im.readSet(c, p))
		}
	}
	choreography = data.NewMap(graph.ImportedKey, true, graph.ParticipantsKey, participants)
	data.Put(choreography, graph.SetsKey, sets)
	data.Put(choreography, graph.MessagesKey, im.readMessages(c))
	choreography.Set(graph.LocationKey, location(im.topology))
	im.warnOfUnread(im.topology)
	return name, choreography
}

func (im *importer) processOf(participantType *element, name string) *process {
	if p, ok := im.processes.Lookup(name); ok || name == "" {
		return p
	}
	found := im.descriptions[name]
	if len(found) == 0 {
		im.unknown(participantType, diag.CodeUnknownProcess, fmt.Sprintf("no file has the process %q", name), name, sortedKeys(im.descriptions))
		return nil
	}
	// An executable process often lies beside the description that was made from it.
	var descriptions []*element
	for _, root := range found {
		if len(found) == 1 || !strings.HasSuffix(strings.ToLower(root.file.Name), ".bpel") {
			descriptions = append(descriptions, root)
		}
	}
	if len(descriptions) != 1 {
		im.errorf(found[1], diag.CodeDuplicateName, "there is a process %q in %s already", name, found[0].file.Name)
		return nil
	}
	im.processes.Set(name, im.readProcess(descriptions[0]))
	return im.processes.Get(name)
}

// readParticipants returns those in a list or in a set that has no loop.
func (im *importer) readParticipants(c *cast, list *element, setType string) (members []*participant) {
	for _, e := range list.children {
		if e.name.Local != "participant" && e.name.Local != "participantSet" {
			continue
		}
		e.isRead = true
		name, typeName := im.required(e, "name"), localName(e.attribute("type"))
		if typeName == "" {
			typeName = setType
		}
		if _, taken := c.names[name]; taken || c.chosen[name] {
			im.errorf(e, diag.CodeDuplicateName, "there are two participants %q", name)
			continue
		}
		if e.name.Local == "participantSet" && e.attribute("forEach") == "" {
			c.names[name] = nil
			c.names[name] = im.readParticipants(c, e, typeName)
			members = append(members, c.names[name]...)
			continue
		}
		process, known := c.types[typeName]
		if !known {
			im.unknown(e, diag.CodeUnknownType, fmt.Sprintf("participant %q has the type %q, which is no participant type", name, typeName), typeName, sortedKeys(c.types))
		}
		p := &participant{name, e, process}
		c.all.Set(name, p)
		c.names[name] = []*participant{p}
		members = append(members, p)
		for member := range e.all("participant") {
			if member.attribute("forEach") != "" {
				c.names[member.attribute("name")] = c.names[name]
			} else {
				c.chosen[member.attribute("name")] = true
			}
		}
	}
	return members
}

// readSet finds the participant whose loops go through a set.
func (im *importer) readSet(c *cast, set *participant) *data.Map {
	loops := strings.Fields(set.element.attribute("forEach"))
	var owners []*participant
	for _, p := range c.all.All() {
		if p != set && p.process.forEach[localName(loops[0])] != nil {
			owners = append(owners, p)
		}
	}
	if len(owners) != 1 || owners[0].element.name.Local == "participantSet" {
		im.errorf(set.element, diag.CodeUnknownActivity, "set %q needs one single participant that has the forEach %q", set.name, localName(loops[0]))
		return nil
	}
	var ids []any
	for _, name := range loops {
		loop := owners[0].process.forEach[localName(name)]
		if loop == nil {
			im.errorf(set.element, diag.CodeUnknownActivity, "participant %q has no forEach %q", owners[0].name, localName(name))
			continue
		}
		if !loop.Has(graph.IDKey) {
			loop.Set(graph.IDKey, "forEach/"+localName(name))
		}
		ids = append(ids, loop.Get(graph.IDKey))
	}
	return data.NewMap(graph.ParticipantKey, owners[0].name, graph.LoopsKey, ids)
}
