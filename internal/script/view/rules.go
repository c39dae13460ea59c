package view

import (
	"fmt"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// ruled returns a shape that only Check knows of.
func ruled(rule func(c *checker, datum any) string) *Shape {
	return &Shape{unseen: true, rule: rule}
}

func flags(keys ...string) fields        { return all(ruled(isFlag), keys...) }
func counts(keys ...string) fields       { return all(ruled(isCount), keys...) }
func checkedTexts(keys ...string) fields { return all(text.checked(), keys...) }

func isFlag(_ *checker, datum any) string {
	if _, ok := datum.(bool); !ok {
		return "must be true or false"
	}
	return ""
}

func isCount(_ *checker, datum any) string {
	if count, ok := datum.(int64); !ok || count < 0 {
		return "must be a whole number, and not negative"
	}
	return ""
}

// naming returns the shape of a text that must name something. Views hold it to being text, unless it is made checked.
func naming(what string, exists func(c *checker, name string) bool) *Shape {
	return &Shape{kind: textKind, rule: func(c *checker, datum any) string {
		name, ok := datum.(string)
		if !ok {
			return mustBe(datum, textKind.String())
		}
		if !exists(c, name) {
			return fmt.Sprintf("is %.80q, but there is no such %s", name, what)
		}
		return ""
	}}
}

// position returns the shape of a position in a list.
func position(what string, list func(c *checker) []any) *Shape {
	return ruled(func(c *checker, datum any) string {
		if i, ok := datum.(int64); !ok || i < 0 || i >= int64(len(list(c))) {
			return "must be the position of " + what
		}
		return ""
	})
}

// subjectClout returns the Clout that the names in the map under test refer to.
func (c *checker) subjectClout() *data.Map {
	if c.holder("old").Get("old") == true {
		return data.MapAt(c.holder("previous"), "previous")
	}
	return c.clout
}

func isVertex(c *checker, id string) bool {
	return graph.Vertex(c.subjectClout(), id) != nil
}

func isNode(c *checker, name string) bool {
	return isVertex(c, graph.NodeID(name))
}

// isPerformer tests a participant of an imported choreography. Others can be workflows that are yet to be generated.
func isPerformer(c *checker, name string) bool {
	return c.around[len(c.around)-2].Get("imported") != true || isVertex(c, "process:"+name)
}

func isPart(c *checker, path string) bool {
	return data.MapAt(graph.Topology(c.clout), "composition", "parts").Has(path)
}

func isTypeOf(family string) func(*checker, string) bool {
	return func(c *checker, name string) bool {
		return data.MapAt(graph.Topology(c.clout), "definitions", family).Has(name)
	}
}

// isListedIn tests for the ID of one of the plan's steps or scopes.
func isListedIn(key string) func(*checker, string) bool {
	return func(c *checker, id string) bool {
		list := listIn{c.holder("steps"), key}
		if c.ids[list] == nil {
			ids := map[string]bool{}
			for _, item := range data.ListAt(list.plan, key) {
				entries, _ := item.(*data.Map)
				ids[data.StringAt(entries, "id")] = true
			}
			c.ids[list] = ids
		}
		return c.ids[list][id]
	}
}

// valueShape is for places that coercion leaves alone.
func valueShape() *Shape {
	value := record()
	values := listOf(value)
	entry := record()
	value.fields["$list"], value.fields["$map"], value.fields["$key"] = values.as(undefined), listOf(entry).as(undefined), value
	value.fields["$functionCall"] = record(needs("name"), fields{"arguments": values.as(written)})
	value.rule = func(c *checker, datum any) string {
		entries, ok := datum.(*data.Map)
		if !ok {
			return mustBe(datum, "a VALUE")
		}
		if !entries.Has("$primitive") && entries.Get("$list") == nil && entries.Get("$map") == nil && entries.Get("$functionCall") == nil {
			return "must have one of $primitive, $list, $map and $functionCall"
		}
		c.checkMap(entries, value)
		return ""
	}
	entry.fields, entry.rule = value.fields, func(c *checker, datum any) string {
		if entries, ok := datum.(*data.Map); ok && entries.Get("$key") == nil {
			return "has no $key"
		}
		return value.rule(c, datum)
	}
	return value
}

// coercible is the shape of a VALUE that coercion turns into any data.
func coercible(value *Shape) *Shape {
	return ruled(func(c *checker, datum any) string {
		if data.MapAt(c.clout, "metadata", "partitura").Get("coerced") == true {
			return ""
		}
		return value.rule(c, datum)
	})
}

// joinShape is a JOIN whose texts have the shape link.
func joinShape(link *Shape) *Shape {
	operators := record()
	join := ruled(func(c *checker, datum any) string {
		switch datum := datum.(type) {
		case bool:
		case string:
			c.check(datum, link)
		case *data.Map:
			if c.check(datum, operators); !datum.Has("and") && !datum.Has("or") && !datum.Has("not") {
				return `must have one of "and", "or" and "not"`
			}
		default:
			return mustBe(datum, "a JOIN")
		}
		return ""
	})
	operators.fields = fields{"and": listOf(join).checked(), "or": listOf(join).checked(), "not": join}
	return join
}
