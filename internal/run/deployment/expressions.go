package deployment

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
)

// The expressions of imported processes are XPath on XML documents, which a
// run does not have. What means the same on plain data is evaluated: a
// constant, or a whole variable.

// readExpression returns an expression's constant, or the name of its variable.
func readExpression(holder *data.Map) (constant any, variable string, err error) {
	text := strings.TrimSpace(data.StringAt(holder, graph.ExpressionKey))
	if text == "true()" || text == "false()" {
		return text == "true()", "", nil
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number, "", nil
	}
	if len(text) > 1 && (text[0] == '\'' || text[0] == '"') && strings.IndexByte(text[1:], text[0]) == len(text)-2 {
		return text[1 : len(text)-1], "", nil
	}
	if name, ok := strings.CutPrefix(text, "$"); ok && name != "" && !strings.ContainsAny(name, " \t\n./[]()=!<>+*|,$") {
		return nil, name, nil
	}
	return nil, "", fmt.Errorf("the expression %q is neither a constant nor a whole variable, and a run evaluates no other", text)
}

func (r *Run) evaluateExpression(holder *data.Map) (any, error) {
	constant, variable, err := readExpression(holder)
	if variable == "" {
		return constant, err
	}
	if value, isSet := r.variable(variable); isSet {
		return value, nil
	}
	return nil, unknownValue{Reason: "variable", Name: variable, Vertex: "workflow:" + r.State.Run.Workflow}
}
