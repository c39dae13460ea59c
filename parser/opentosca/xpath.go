package opentosca

import (
	"regexp"
	"strings"

	"github.com/partitura/partitura/internal/base/lazy"
)

// The little of XPath that Winery's mappings and OpenTOSCA's plans are written in.

var (
	localNameTest = lazy.Regexp(`local-name\(\)\s*=\s*["']([^"']+)["'][^/\]]*(?:["'][^"']*["'])?\s*\]\s*(?:/text\(\))?$`)
	namedStep     = lazy.Regexp(`^[\w:./-]*?([\w.-]+)(?:/text\(\))?$`)
	keyTest       = lazy.Regexp(`text\(\)\s*=\s*["']([^"']+)["']`)
)

// lastStep returns the name of the element that a path leads to, or "".
func lastStep(path string) string {
	path = strings.TrimSpace(path)
	if inner, ok := argumentsOf("string", path); ok && len(inner) == 1 {
		path = inner[0]
	}
	for _, form := range []*regexp.Regexp{localNameTest(), namedStep()} {
		if match := form.FindStringSubmatch(path); match != nil {
			return match[1]
		}
	}
	return ""
}

// keyIn returns the key by which a path picks from a list of keys and values, or "".
func keyIn(path string) string {
	if match := keyTest().FindStringSubmatch(path); match != nil {
		return match[1]
	}
	return ""
}

func stringLiteral(expression string) (string, bool) {
	if len(expression) < 2 || expression[0] != '\'' && expression[0] != '"' {
		return "", false
	}
	literal, rest, isClosed := strings.Cut(expression[1:], expression[:1])
	return literal, isClosed && rest == ""
}

// argumentsOf splits an expression that is one call of the given function.
func argumentsOf(function, expression string) (arguments []string, ok bool) {
	list, ok := strings.CutPrefix(expression, function+"(")
	if !ok {
		return nil, false
	}
	var quote rune
	depth, start := 0, 0
	for i, c := range list {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '(' || c == '[':
			depth++
		case depth > 0 && (c == ')' || c == ']'):
			depth--
		case depth == 0 && (c == ',' || c == ')'):
			arguments, start = append(arguments, strings.TrimSpace(list[start:i])), i+1
			if c == ')' {
				return arguments, start == len(list)
			}
		}
	}
	return nil, false
}
