package eval

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dlclark/regexp2/v2"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/values"
)

// pattern is compiled by Go's regexp, which runs in linear time, or else by
// regexp2, which has look-around and back-references and needs a time limit.
type pattern struct {
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	// overranFor marks the template, by its types, in which the pattern ran out
	// of time, so that it does not do so again for each of many values.
	overranFor atomic.Pointer[values.Table]
}

type patternKey struct {
	source string
	whole  bool
}

var patterns sync.Map

func patternOf(plain any, whole bool) (*pattern, error) {
	source, err := textOf(plain)
	if err != nil {
		return nil, err
	}
	key := patternKey{source, whole}
	if cached, ok := patterns.Load(key); ok {
		return cached.(*pattern), nil
	}
	p, err := compilePattern(source)
	// The pattern is first compiled alone, as wrapping would fix one like "a)(b".
	if err == nil && whole {
		p, err = compilePattern(`\A(?:` + source + `)\z`)
	}
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
		cause, _, _ = strings.Cut(cause, " in `")
		return nil, codedError{diag.CodeInvalidValue, fmt.Sprintf("%s is not a regular expression: %s", values.Show(source), cause)}
	}
	patterns.Store(key, p)
	return p, nil
}

func compilePattern(source string) (*pattern, error) {
	if linear, err := regexp.Compile(source); err == nil {
		return &pattern{linear: linear}, nil
	}
	backtracking, err := regexp2.Compile(source)
	if err != nil {
		return nil, err
	}
	backtracking.MatchTimeout = maxMatchTime
	return &pattern{backtracking: backtracking}, nil
}

// matches is the 1.x pattern, which must match the whole text, and the 2.0
// $matches, which may match any part.
func matches(c *call) (any, error) {
	p, err := patternOf(c.args[1], c.name == "pattern")
	if err != nil {
		return nil, err
	}
	text, err := textOf(c.args[0])
	if err != nil {
		return nil, err
	}
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	if c.types == nil || p.overranFor.Load() != c.types {
		if found, err := p.backtracking.MatchString(text); err == nil {
			return found, nil
		}
		p.overranFor.Store(c.types)
	}
	return nil, codedError{diag.CodeLimit, fmt.Sprintf("the pattern %s is past the limit of %v for one match", values.Show(c.args[1]), maxMatchTime)}
}
