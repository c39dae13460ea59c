package bpel

import (
	"errors"
	"fmt"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/model/graph"
)

// joinParser reads the part of XPath that join conditions use.
type joinParser struct {
	rest  string
	links map[string]bool
	depth int
	err   error
}

// parseJoin returns a JOIN, as docs/plans.md has it, of the names of links.
func parseJoin(text string, links map[string]bool) (any, error) {
	p := &joinParser{rest: text, links: links}
	join := p.disjunction()
	if strings.TrimSpace(p.rest) != "" {
		p.fail("expected and, or or the end")
	}
	return join, p.err
}

func (p *joinParser) fail(expectation string) {
	if p.err == nil {
		p.err = errors.New(expectation)
	}
	p.rest = ""
}

func (p *joinParser) take(token string) bool {
	rest, found := strings.CutPrefix(strings.TrimSpace(p.rest), token)
	if found {
		p.rest = rest
	}
	return found
}

func (p *joinParser) expect(token string) {
	if !p.take(token) {
		p.fail(fmt.Sprintf("expected %q", token))
	}
}

func (p *joinParser) disjunction() any {
	return p.series("or", func() any { return p.series("and", p.operand) })
}

func (p *joinParser) series(operator string, operand func() any) any {
	operands := []any{operand()}
	for p.take(operator) {
		operands = append(operands, operand())
	}
	if len(operands) == 1 {
		return operands[0]
	}
	return data.NewMap(operator, operands)
}

func (p *joinParser) operand() any {
	switch {
	case p.take("$"):
		rest := strings.TrimLeftFunc(p.rest, func(c rune) bool { return isNameCharacter(c) || c == '.' })
		name := p.rest[:len(p.rest)-len(rest)]
		if p.rest = rest; !p.links[name] {
			p.fail(fmt.Sprintf("%q is not a link into this activity", name))
		}
		return name
	case p.take("not"):
		return data.NewMap(graph.NotKey, p.parenthesized())
	case p.take("true"):
		return p.constant(true)
	case p.take("false"):
		return p.constant(false)
	}
	return p.parenthesized()
}

func (p *joinParser) constant(value bool) bool {
	p.expect("(")
	p.expect(")")
	return value
}

func (p *joinParser) parenthesized() any {
	if p.depth++; p.depth > xmltree.MaxDepth {
		p.fail("it is nested too deeply")
	}
	if !p.take("(") {
		p.fail("expected a link such as $name")
		return false
	}
	join := p.disjunction()
	p.expect(")")
	p.depth--
	return join
}
