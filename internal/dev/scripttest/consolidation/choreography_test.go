package consolidation_test

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/internal/tools/bpel4chor"
)

// loopRounds is the count of each forEach, and the bound of each while.
const loopRounds = 2

// activity is a BPEL activity. Beside BPEL's kinds there are "task", "send" and "call", which are all invokes.
type activity struct {
	kind, name string
	number     int
	owner      *activity
	parent     *activity
	children   []*activity
	// handlers are of the kind "catch".
	handlers         []*activity
	sources, targets []*controlLink
	// join is "", "and" or "nor".
	join          string
	joinFailure   bool
	reads, writes string
	fault         string
	creates       bool
	outgoing      []*messageLink
	incoming      []*messageLink
}

type controlLink struct {
	number         int
	source, target *activity
	hasCondition   bool
}

func (l *controlLink) name() string { return fmt.Sprintf("l%d", l.number) }

type messageLink struct {
	number   int
	from, to *activity
	// request is the link that it answers.
	request *messageLink
}

type choreography struct {
	processes  []*activity
	activities []*activity
	links      []*controlLink
	messages   []*messageLink
}

func (c *choreography) ofKind(kinds ...string) (found []*activity) {
	for _, a := range c.activities {
		for _, kind := range kinds {
			if a.kind == kind {
				found = append(found, a)
			}
		}
	}
	return found
}

// bundle writes the choreography as BPEL4Chor. order gives the order of the topology's lists.
func (c *choreography) bundle(order func(n int) []int) (bundle bpel4chor.Bundle, rounds map[string]int) {
	add := func(name, text string) {
		bundle.Files = append(bundle.Files, bpel4chor.File{Name: name, Display: name, Data: []byte(text)})
	}
	var types, participants, messages string
	for _, i := range order(len(c.processes)) {
		p := c.processes[i]
		types += fmt.Sprintf("<participantType name=%q participantBehaviorDescription=%[1]q/>\n", p.name)
		participants += fmt.Sprintf("<participant name=%q type=%[1]q/>\n", p.name)
		add(p.name+".pbd", fmt.Sprintf(`<process name=%q xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/abstract" xmlns:wsu=%q>
<variables><variable name="v"/><variable name="w"/></variables>%s</process>`, p.name, utility, c.inside(p)))
	}
	for _, i := range order(len(c.messages)) {
		m := c.messages[i]
		messages += fmt.Sprintf("<messageLink name=\"m%03d\" sender=%q sendActivity=%q receiver=%q receiveActivity=%q/>\n",
			m.number, m.from.owner.name, m.from.name, m.to.owner.name, m.to.name)
	}
	add("topology.xml", fmt.Sprintf("<topology name=\"random\"><participantTypes>\n%s</participantTypes><participants>\n%s</participants><messageLinks>\n%s</messageLinks></topology>",
		types, participants, messages))
	rounds = map[string]int{}
	for _, loop := range c.ofKind("while") {
		rounds[loop.name] = loopRounds
	}
	return bundle, rounds
}

const utility = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-utility-1.0.xsd"

func (c *choreography) inside(a *activity) string {
	var text strings.Builder
	if a.kind == "flow" && a.parent == a.owner {
		text.WriteString("<links>")
		for _, link := range c.links {
			if link.source.owner == a.owner {
				fmt.Fprintf(&text, "<link name=%q/>", link.name())
			}
		}
		text.WriteString("</links>")
	}
	if len(a.handlers) > 0 {
		text.WriteString("<faultHandlers>")
		for _, handler := range a.handlers {
			if handler.fault == "" {
				fmt.Fprintf(&text, "<catchAll>%s</catchAll>", c.inside(handler))
			} else {
				fmt.Fprintf(&text, "<catch faultName=%q>%s</catch>", handler.fault, c.inside(handler))
			}
		}
		text.WriteString("</faultHandlers>")
	}
	switch a.kind {
	case "if", "while":
		fmt.Fprintf(&text, "<condition>%s</condition>", a.name)
	case "forEach":
		fmt.Fprintf(&text, "<startCounterValue>1</startCounterValue><finalCounterValue>%d</finalCounterValue>", loopRounds)
	}
	for i, child := range a.children {
		if a.kind == "if" && i == 1 {
			fmt.Fprintf(&text, "<else>%s</else>", c.xml(child))
		} else {
			text.WriteString(c.xml(child))
		}
	}
	return text.String()
}

func (c *choreography) xml(a *activity) string {
	tag, reads, writes := a.kind, "variable", "variable"
	if a.kind == "task" || a.kind == "send" || a.kind == "call" {
		tag, reads, writes = "invoke", "inputVariable", "outputVariable"
	}
	yes := map[bool]string{true: "yes", false: "no"}
	attributes := fmt.Sprintf("name=%q wsu:id=%[1]q suppressJoinFailure=%q", a.name, yes[!a.joinFailure])
	for _, pair := range [][2]string{{reads, a.reads}, {writes, a.writes}, {"faultName", a.fault}} {
		if pair[1] != "" {
			attributes += fmt.Sprintf(" %s=%q", pair[0], pair[1])
		}
	}
	if a.creates {
		attributes += ` createInstance="yes"`
	}
	return fmt.Sprintf("\n<%s %s>%s%s</%[1]s>", tag, attributes, linksXML(a), c.inside(a))
}

func linksXML(a *activity) (text string) {
	var names []string
	for _, link := range a.targets {
		names = append(names, "$"+link.name())
		text += fmt.Sprintf("<target linkName=%q/>", link.name())
	}
	switch a.join {
	case "and":
		text += "<joinCondition>" + strings.Join(names, " and ") + "</joinCondition>"
	case "nor":
		text += "<joinCondition>not(" + strings.Join(names, " or ") + ")</joinCondition>"
	}
	if text != "" {
		text = "<targets>" + text + "</targets>"
	}
	for _, link := range a.sources {
		condition := ""
		if link.hasCondition {
			condition = "<transitionCondition>" + link.name() + "</transitionCondition>"
		}
		text += fmt.Sprintf("<sources><source linkName=%q>%s</source></sources>", link.name(), condition)
	}
	return text
}
