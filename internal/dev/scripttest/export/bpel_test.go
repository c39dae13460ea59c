package export_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
)

func TestBPELHasSoundLinksAndRunsAsPlanned(t *testing.T) {
	t.Parallel()
	merged, lampPlan := lamp(t)
	var sources []string
	for at, s := range append(lampScenarios(lampPlan), scenarios(t, 30)...) {
		c := merged
		if at >= 2 {
			c = holding(t, s.plan)
		}
		sources = append(sources, export(t, c, "tosca.bpel"))
		process, wsdl := parse(t, sources[at]), parse(t, export(t, c, "tosca.bpel", "document=wsdl"))
		checkLinks(t, s.name, process)
		events, succeeded := interpret(t, process, wsdl, s)
		s.check(t, events)
		if succeeded == s.failed {
			t.Errorf("%s: succeeded is %t", s.name, succeeded)
		}
	}
	// The schema is not ours to ship.
	if schema := os.Getenv("BPEL_SCHEMA"); schema != "" {
		validate(t, schema, sources)
	}
}

// around returns the element's ancestors, the nearest first.
func (e *element) around() (ancestors []*element) {
	for at := e.parent; at != nil; at = at.parent {
		ancestors = append(ancestors, at)
	}
	return ancestors
}

// checkLinks applies the standard's static rules for links, which its schema does not have.
func checkLinks(t *testing.T, name string, process *element) {
	t.Helper()
	ends := map[string]map[string][]*element{"source": {}, "target": {}}
	for kind, byLink := range ends {
		for _, end := range process.all(kind) {
			byLink[end.get("linkName")] = append(byLink[end.get("linkName")], end.parent.parent)
		}
	}
	links := process.all("link")
	if len(links) != len(ends["source"]) || len(links) != len(ends["target"]) {
		t.Fatalf("%s: %d links are declared, and %d and %d used", name, len(links), len(ends["source"]), len(ends["target"]))
	}
	type moment struct {
		activity *element
		isEnd    bool
	}
	order, pairs := graph[moment]{}, map[[2]*element]bool{}
	for _, e := range process.all("")[1:] {
		order.add(moment{e.parent, false}, moment{e, false})
		order.add(moment{e, false}, moment{e, true})
		order.add(moment{e, true}, moment{e.parent, true})
		if at := slices.Index(e.parent.Children, e); at > 0 && e.parent.XMLName.Local == "sequence" {
			order.add(moment{e.parent.Children[at-1], true}, moment{e, false})
		}
	}
	for _, link := range links {
		id := link.get("name")
		if len(ends["source"][id]) != 1 || len(ends["target"][id]) != 1 {
			t.Fatalf("%s: %s has not one source and one target", name, id)
		}
		source, target := ends["source"][id][0], ends["target"][id][0]
		if flow := link.parent.parent; !slices.Contains(source.around(), flow) || !slices.Contains(target.around(), flow) {
			t.Errorf("%s: %s leaves its flow", name, id)
		}
		for _, entered := range target.around() {
			if !slices.Contains(source.around(), entered) && slices.Contains([]string{"catch", "catchAll", "while"}, entered.XMLName.Local) {
				t.Errorf("%s: %s enters a %s", name, id, entered.XMLName.Local)
			}
		}
		if pairs[[2]*element{source, target}] || order.reached(moment{target, false})[moment{source, true}] {
			t.Errorf("%s: %s repeats a link or closes a cycle", name, id)
		}
		pairs[[2]*element{source, target}] = true
		order.add(moment{source, true}, moment{target, false})
	}
	variable := regexp.MustCompile(`\$(\w+)`)
	for _, join := range process.all("joinCondition") {
		for _, match := range variable.FindAllStringSubmatch(join.Text, -1) {
			if !slices.Contains(ends["target"][match[1]], join.parent.parent) {
				t.Errorf("%s: a join names %s, which does not lead to it", name, match[1])
			}
		}
	}
}

// operationsOf gives the outcome of each operation of the WSDL in a scenario.
func operationsOf(wsdl *element, s scenario) map[string]operation {
	operations := map[string]operation{}
	for _, declared := range wsdl.all("operation") {
		o, test := operation{position: -1}, ""
		for _, work := range declared.all("work") {
			position, _ := strconv.Atoi(work.get("position"))
			test = s.plan.Steps[position].ID
			if declared.all("output")[0].get("message") != "tns:verdict" {
				o.position, o.fault = position, s.faults[test]
			} else if work.get("link") != "" {
				test += " " + work.get("link")
			}
		}
		o.holds = !slices.Contains(s.unmet, test)
		operations[declared.get("name")] = o
	}
	return operations
}
