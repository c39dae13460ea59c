package eval

import (
	"fmt"
	"strings"

	"github.com/partitura/partitura/internal/model/values"
)

// CheckCall checks the number of a built-in's arguments, and the shape of
// those that are literal. The name may have its prefix; with ValidationPrefix
// the value under test is not among the arguments.
func CheckCall(name string, arguments []*values.Value) error {
	name, implicit := splitName(name)
	f, ok := builtins[name]
	if !ok || name == "valid_values" && len(arguments) > 0 {
		return nil
	}
	first := 0
	if implicit {
		first, f.least = 1, max(f.least-1, 1)
		if f.most != many {
			f.most = max(f.most-1, 1)
		}
	}
	if err := f.checkCount(len(arguments)); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	for i, argument := range arguments {
		if plain, ok := values.Plain(argument); ok {
			if err := checkLiteral(name, first+i, plain); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func checkLiteral(name string, position int, plain any) error {
	var err error
	switch {
	case (name == "pattern" || name == "matches") && position == 1:
		_, err = patternOf(plain, name == "pattern")
	case strings.HasSuffix(name, "length") && position == 1, name == "token" && position == 2:
		_, err = naturalOf(plain)
	case name == "token" && position == 1:
		_, err = separatorsOf(plain)
	case name == "join" && position == 0, name == "union", name == "intersection":
		_, err = listArgument(plain)
	case isLogic(name):
		if _, ok := plain.(bool); !ok {
			err = notA(plain, "a boolean")
		}
	case strings.HasPrefix(name, "get_"), name == "available_allocation", name == "value":
		if isCollection(plain) || plain == nil {
			err = notA(plain, "a name or an index")
		}
	}
	return err
}

func notA(plain any, wanted string) error {
	return fmt.Errorf("%s is not %s", values.Show(plain), wanted)
}
