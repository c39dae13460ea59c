package eval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/values"
)

func isList(plain any) bool {
	_, ok := plain.([]any)
	return ok
}

// mapOf returns a map or a record, and nil for the object form of a quantity,
// a timestamp or a version.
func mapOf(plain any) *data.Map {
	if m, ok := plain.(*data.Map); ok && !isTyped(m) {
		return m
	}
	return nil
}

func isCollection(plain any) bool {
	return isList(plain) || mapOf(plain) != nil
}

func listArgument(plain any) ([]any, error) {
	list, ok := plain.([]any)
	if !ok {
		return nil, notA(plain, "a list")
	}
	return list, nil
}

func naturalOf(plain any) (int, error) {
	number, ok := plain.(int64)
	if !ok || number < 0 {
		return 0, notA(plain, "a whole number from 0 up")
	}
	return int(number), nil
}

// length is the function, and with a second argument the three constraints.
func length(c *call) (any, error) {
	var size int
	switch subject := c.args[0].(type) {
	case string:
		if size = utf8.RuneCountInString(subject); isKind(c.schema, values.Bytes) {
			// Four digits of Base64 hold three bytes. Padding and line ends hold none.
			size = len(strings.TrimRight(strings.Join(strings.Fields(subject), ""), "=")) * 3 / 4
		}
	case []any:
		size = len(subject)
	default:
		if mapOf(subject) == nil {
			return nil, notA(subject, "a string, a list or a map")
		}
		size = mapOf(subject).Len()
	}
	if len(c.args) == 1 {
		return int64(size), nil
	}
	bound, err := naturalOf(c.args[1])
	switch c.name {
	case "min_length":
		return size >= bound, err
	case "max_length":
		return size <= bound, err
	}
	return size == bound, err
}

// hasPart is has_prefix, has_suffix and contains.
func hasPart(c *call) (any, error) {
	if whole, ok := c.args[0].(string); ok {
		part, err := textOf(c.args[1])
		switch c.name {
		case "has_prefix":
			return strings.HasPrefix(whole, part), err
		case "has_suffix":
			return strings.HasSuffix(whole, part), err
		}
		return strings.Contains(whole, part), err
	}
	whole, ok := c.args[0].([]any)
	if !ok {
		return nil, notA(c.args[0], "a string or a list")
	}
	part, err := listArgument(c.args[1])
	if err != nil || len(part) > len(whole) {
		return false, err
	}
	from, to := 0, len(whole)-len(part)
	switch c.name {
	case "has_prefix":
		to = from
	case "has_suffix":
		from = to
	}
	for i := from; i <= to; i++ {
		if slices.EqualFunc(whole[i:i+len(part)], part, func(a, b any) bool { return values.Equal(a, b, c.types) }) {
			return true, nil
		}
	}
	return false, nil
}

// hasMembers is has_entry, has_key, and their forms with all and any.
func hasMembers(c *call) (any, error) {
	has, err := c.membership()
	if err != nil {
		return nil, err
	}
	if c.name == "has_entry" || c.name == "has_key" {
		return has(c.args[1]), nil
	}
	wanted, err := listArgument(c.args[1])
	if strings.HasPrefix(c.name, "has_any") {
		return slices.ContainsFunc(wanted, has), err
	}
	return !slices.ContainsFunc(wanted, func(item any) bool { return !has(item) }), err
}

func (c *call) membership() (func(any) bool, error) {
	m := mapOf(c.args[0])
	if strings.Contains(c.name, "key") {
		if m == nil {
			return nil, notA(c.args[0], "a map")
		}
		return func(key any) bool { return m.Has(values.Text(key)) }, nil
	}
	list, ok := c.args[0].([]any)
	if !ok && m == nil {
		return nil, notA(c.args[0], "a list or a map")
	}
	for _, entry := range m.All() {
		list = append(list, entry)
	}
	return newSet(list, c.types).has, nil
}

func listArguments(args []any) ([][]any, error) {
	lists := make([][]any, len(args))
	for i, argument := range args {
		var err error
		if lists[i], err = listArgument(argument); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

func setOperation(c *call) (any, error) {
	lists, err := listArguments(c.args)
	if err != nil {
		return nil, err
	}
	if c.name == "union" {
		union := newSet(nil, c.types)
		for _, list := range lists {
			union.addAll(list)
		}
		return union.items, nil
	}
	common := newSet(lists[0], c.types).items
	for _, list := range lists[1:] {
		other := newSet(list, c.types)
		common = slices.DeleteFunc(common, func(item any) bool { return !other.has(item) })
	}
	return common, nil
}

// set holds distinct values in the order of their arrival.
type set struct {
	items   []any
	buckets map[string][]any
	// typed is set once a quantity, timestamp or version is in, which equals
	// texts and numbers of other buckets.
	typed bool
	types *values.Table
}

func newSet(items []any, types *values.Table) *set {
	s := &set{items: []any{}, types: types}
	s.addAll(items)
	return s
}

func (s *set) addAll(items []any) {
	for _, item := range items {
		if !s.has(item) {
			key := bucketOf(item)
			remember(&s.buckets, key, append(s.buckets[key], item))
			s.items, s.typed = append(s.items, item), s.typed || isTyped(item)
		}
	}
}

func (s *set) has(item any) bool {
	candidates := s.buckets[bucketOf(item)]
	if s.typed != isTyped(item) {
		candidates = s.items
	}
	return slices.ContainsFunc(candidates, func(other any) bool { return values.Equal(item, other, s.types) })
}

func isTyped(plain any) bool {
	return values.KindOf(plain).IsSpelled()
}

// bucketOf returns a text that equal values of one type share.
func bucketOf(plain any) string {
	var parts []string
	switch plain := plain.(type) {
	case int64:
		return bucketOf(float64(plain))
	case uint64:
		return bucketOf(float64(plain))
	case float64:
		return strconv.FormatFloat(plain+0, 'g', 12, 64)
	case []any:
		for _, item := range plain {
			parts = append(parts, bucketOf(item))
		}
	case *data.Map:
		if isTyped(plain) {
			return bucketOf([]any{plain.Get(values.NumberKey), plain.Get("major"), plain.Get("minor")})
		}
		for key, item := range plain.All() {
			parts = append(parts, key+":"+bucketOf(item))
		}
		slices.Sort(parts)
	default:
		return fmt.Sprint(plain)
	}
	return strings.Join(parts, ",")
}
