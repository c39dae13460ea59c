package bpel4chor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/parser/bpel"
)

// end is one end of a message link.
type end struct {
	participant *participant
	activity    *data.Map
}

func (e end) kind() string { return data.StringAt(e.activity, graph.KindKey) }

// messageLink is a link between two participants. One that names a set is several.
type messageLink struct {
	element  *xmltree.Element
	name     string
	from, to end
}

func (im *importer) readMessages(c *cast) []any {
	var links []messageLink
	names := map[string]bool{}
	for e := range im.topology.All("messageLinks", "messageLink") {
		name := e.Attribute("name")
		if name == "" {
			name = im.Required(e, "messageName")
		}
		if names[name] {
			im.Warnf(e, diag.CodeDuplicateName, "there are two message links %q", name)
		}
		names[name] = true
		senders := strings.Fields(e.Attribute("senders"))
		if len(senders) == 0 {
			senders = strings.Fields(im.Required(e, "sender"))
		}
		sends := im.endsOf(c, e, name, senders, "sendActivity")
		receives := im.endsOf(c, e, name, strings.Fields(im.Required(e, "receiver")), "receiveActivity")
		if len(links)+len(sends)*len(receives) > xmltree.MaxElements {
			im.Errorf(e, diag.CodeLimit, "the sets make too many message links: the limit is %d", xmltree.MaxElements)
			return nil
		}
		for _, from := range sends {
			for _, to := range receives {
				links = append(links, messageLink{e, name, from, to})
			}
		}
	}
	if im.Errors == 0 {
		im.checkLinks(links)
	}
	groundings := im.readGrounding(names)
	messages := make([]any, len(links))
	for i, link := range links {
		message := data.NewMap(graph.NameKey, link.name, graph.FromKey, link.from.participant.name, graph.ToKey, link.to.participant.name,
			graph.AfterKey, link.from.activity.Get(graph.IDKey), graph.BeforeKey, link.to.activity.Get(graph.IDKey))
		data.Put(message, "messageName", link.element.Attribute("messageName"))
		data.Put(message, "portType", groundings[link.name].Attribute("portType"))
		data.Put(message, graph.OperationKey, groundings[link.name].Attribute("operation"))
		message.Set(graph.LocationKey, bpel.Location(link.element))
		messages[i] = message
	}
	return messages
}

func (im *importer) readGrounding(links map[string]bool) map[string]*xmltree.Element {
	groundings := map[string]*xmltree.Element{}
	for e := range im.grounding.All("messageLinks", "messageLink") {
		name := e.Attribute("name")
		if groundings[name] = e; !links[name] {
			im.Warnf(e, diag.CodeNoEffect, "the grounding names the message link %q, which the topology does not have", name)
		}
	}
	return groundings
}

func (im *importer) endsOf(c *cast, e *xmltree.Element, link string, names []string, attribute string) (ends []end) {
	id := xmltree.LocalName(im.Required(e, attribute))
	for _, name := range names {
		members, known := c.names[name]
		switch {
		case c.chosen[name]:
			im.Errorf(e, diag.CodeUnsupported, "message link %q names %q, a member of a set that is only chosen at run time", link, name)
		case !known:
			im.Unknown(e, diag.CodeUnknownParticipant, fmt.Sprintf("message link %q names %q, which is not a participant", link, name), name, sortedKeys(c.names))
		case len(members) == 0:
			im.Errorf(e, diag.CodeUnsupported, "message link %q names the set %q, whose members are only known at run time", link, name).
				Hint("list its participants, or name its forEach")
		}
		for _, p := range members {
			if id != "" {
				ends = append(ends, im.findActivity(c, e, link, p, id)...)
			}
		}
	}
	return ends
}

// findActivity returns several ends only for replies that share an ID, which are alternatives.
func (im *importer) findActivity(c *cast, e *xmltree.Element, link string, p *participant, id string) (ends []end) {
	if len(p.process.Find(id)) == 0 && im.Errors < xmltree.MaxProblems {
		var others []*participant
		for _, other := range c.all.All() {
			if len(other.process.ByID[id]) > 0 {
				others = append(others, other)
			}
		}
		if len(others) == 1 {
			im.Warnf(e, diag.CodeNonStandard, "message link %q names participant %q, but activity %q belongs to %q", link, p.name, id, others[0].name)
			p = others[0]
		}
	}
	for _, activity := range p.process.Find(id) {
		ends = append(ends, end{p, activity})
	}
	switch {
	case len(ends) == 0:
		im.Unknown(e, diag.CodeUnknownActivity, fmt.Sprintf("message link %q names the activity %q, which participant %q does not have", link, id, p.name), id, sortedKeys(p.process.ByID))
	case len(ends) > 1 && slices.ContainsFunc(ends, func(e end) bool { return e.kind() != "reply" }):
		im.Errorf(e, diag.CodeDuplicateName, "message link %q names the activity %q, and participant %q has %d of them", link, id, p.name, len(ends))
		return nil
	}
	return ends
}

// checkLinks checks the kinds of activity at their ends, and that calls and replies go together.
func (im *importer) checkLinks(links []messageLink) {
	type call struct {
		caller end
		callee *participant
	}
	requests, replies := map[call]bool{}, map[end]bool{}
	for _, link := range links {
		requests[call{link.from, link.to.participant}] = true
		replies[link.to] = true
	}
	for _, link := range links {
		var complaint string
		switch from, to := link.from.kind(), link.to.kind(); {
		case link.from.participant == link.to.participant:
			complaint = "leads from a participant to itself"
		case from != "invoke" && from != "reply":
			complaint = fmt.Sprintf("starts at an activity of the kind %s, and not at an invoke or a reply", from)
		case !slices.Contains([]string{"receive", "onMessage", "onEvent", "invoke"}, to):
			complaint = fmt.Sprintf("ends at an activity of the kind %s, and not at a receive, an onMessage or an invoke", to)
		case to == "invoke" && from != "reply":
			complaint = "ends at an invoke, which only a reply can"
		case to == "invoke" && !requests[call{link.to, link.from.participant}]:
			complaint = "answers a call that no message link brings to its sender"
		case data.BoolAt(link.from.activity, graph.WaitsKey) && !replies[link.from]:
			complaint = "starts at an invoke with an outputVariable, and no message link brings its reply"
		case to != "invoke" && link.from.activity.Has(graph.FaultKey):
			complaint = "carries a fault to an activity that is not an invoke"
		default:
			continue
		}
		im.Errorf(link.element, diag.CodeInvalidMessage, "message link %q %s", link.name, complaint)
	}
}
