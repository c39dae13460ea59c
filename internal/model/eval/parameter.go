package eval

import (
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/values"
)

// stackParameter is opentosca_parameter: [START…, NAME…]. It gives the first value
// that a node has under one of the names, down the stack of each start in turn, or null.
func (c *call) stackParameter() outcome {
	var starts, names []string
	for _, argument := range c.args {
		if word := values.Text(argument); word == self || word == source || word == target {
			starts = append(starts, word)
		} else {
			names = append(names, word)
		}
	}
	reader := *c
	reader.name = "get_attribute"
	for _, start := range starts {
		var r route
		if h := reader.start(&r, []any{start, ""}); h != nil {
			return halted(h)
		}
		for _, name := range names {
			if out, found := reader.downTheStack(r.stops[0].at.node(), name); found {
				return out
			}
		}
	}
	return outcome{}
}

func (c *call) downTheStack(at entity, name string) (out outcome, found bool) {
	for seen := map[entity]bool{}; at.vertex != nil && !seen[at]; {
		seen[at] = true
		_, isSet := c.fromRuntime(at, name)
		for _, section := range []string{graph.AttributesKey, graph.PropertiesKey} {
			isSet = isSet || !isNull(c.valueIn(c.holder(at, section, name), name))
		}
		if isSet || c.Runtime == nil && c.changesAtRunTime(at, name) {
			if out = c.attribute(member{owner: at, section: graph.AttributesKey, name: name}, nil); out.halt != nil || out.value != "" {
				return out, true
			}
		}
		var h *halt
		if at, _, h = c.host(at); h != nil {
			return halted(h), true
		}
	}
	return outcome{}, false
}
