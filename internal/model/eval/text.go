package eval

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/model/values"
)

func textOf(plain any) (string, error) {
	if plain == nil || isCollection(plain) {
		return "", notA(plain, "a string")
	}
	return values.Text(plain), nil
}

func concat(c *call) (any, error) {
	if !isList(c.args[0]) {
		return c.joinText(c.args, "")
	}
	lists, err := listArguments(c.args)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	if err := c.reserveItems(count); err != nil {
		return nil, err
	}
	joined := make([]any, 0, count)
	for _, list := range lists {
		joined = append(joined, list...)
	}
	return joined, nil
}

func join(c *call) (any, error) {
	items, err := listArgument(c.args[0])
	if err != nil {
		return nil, err
	}
	if i := slices.Index(items, nil); i >= 0 && c.subject == nil {
		return nil, haltError{newFault(doubtful, rangeOfCall(c.source), diag.CodeMissingValue, "join: item %d has no value", i+1)}
	}
	delimiter := ""
	if len(c.args) > 1 {
		if delimiter, err = textOf(c.args[1]); err != nil {
			return nil, err
		}
	}
	return c.joinText(items, delimiter)
}

func (c *call) joinText(items []any, delimiter string) (any, error) {
	parts := make([]string, len(items))
	size := len(delimiter) * max(len(items)-1, 0)
	for i, item := range items {
		var err error
		if parts[i], err = textOf(item); err != nil {
			return nil, err
		}
		size += len(parts[i])
	}
	if err := c.reserveText(size); err != nil {
		return nil, err
	}
	return strings.Join(parts, delimiter), nil
}

func separatorsOf(plain any) (string, error) {
	if plain == any("") {
		return "", errors.New("it needs at least one separator character")
	}
	return textOf(plain)
}

// token splits at every separator character, so two in a row have an empty token between them.
func token(c *call) (any, error) {
	text, textErr := textOf(c.args[0])
	separators, separatorsErr := separatorsOf(c.args[1])
	index, indexErr := naturalOf(c.args[2])
	if err := cmp.Or(textErr, separatorsErr, indexErr); err != nil {
		return nil, err
	}
	start, count := 0, 0
	for i, r := range text {
		if strings.ContainsRune(separators, r) {
			if count == index {
				return text[start:i], nil
			}
			start, count = min(i+len(string(r)), len(text)), count+1
		}
	}
	if count < index {
		return nil, fmt.Errorf("%s has no token %d: the last is %d", values.Show(text), index, count)
	}
	return text[start:], nil
}

func hasFormat(c *call) (any, error) {
	text, err := textOf(c.args[0])
	switch c.args[1] {
	case "json":
		return json.Valid([]byte(text)), err
	case "xml":
		return isXML(text), err
	}
	return nil, notA(c.args[1], "json or xml")
}

func isXML(text string) bool {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The text is already decoded, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for hasElement := false; ; {
		next, err := decoder.Token()
		if err != nil {
			return hasElement && errors.Is(err, io.EOF)
		}
		if _, ok := next.(xml.StartElement); ok {
			hasElement = true
		}
	}
}
