package host

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/internal/script/view"
)

const (
	maxRows = view.MaxListLength
	// A pattern that contains itself would have no end.
	maxPatternParts = 10_000
)

// rows makes many texts from columns, far sooner than a script joins them.
func (h *host) rows(call goja.FunctionCall) goja.Value {
	f := &filler{host: h, function: "rows"}
	fill, texts := f.pattern(call.Argument(0)), make([]any, f.rowCount(call.Argument(1)))
	for row := range texts {
		if f.text = f.text[:0]; fill(row) {
			texts[row] = string(f.text)
		} else {
			texts[row] = goja.Undefined()
		}
	}
	return h.vm.NewArray(texts...)
}

func (h *host) writeRows(call goja.FunctionCall) goja.Value {
	f := &filler{host: h, function: "writeRows"}
	fill := f.pattern(call.Argument(0))
	for row := range f.rowCount(call.Argument(1)) {
		if f.text = f.text[:0]; fill(row) {
			h.writing().add(string(f.text))
		}
	}
	return goja.Undefined()
}

// pattern adds the text of a row to its filler's. If the row has none, it adds nothing and reports false.
type pattern func(row int) bool

// filler reads a script's pattern, and holds the text of the row at hand.
type filler struct {
	*host
	function       string
	text           []byte
	parts, visited int
}

func (f *filler) rowCount(value goja.Value) int {
	count := value.ToInteger()
	if !goja.IsNumber(value) || count < 0 || count > maxRows {
		f.throw("%s: the number of rows must be from 0 to %d", f.function, maxRows)
	}
	return int(count)
}

// visit bounds the work of one call, which no timeout can interrupt.
func (f *filler) visit(count int) {
	if f.visited += count; f.visited > maxValues {
		f.throw("%s: the text has more than %d parts", f.function, maxValues)
	}
}

func (f *filler) pattern(value goja.Value) pattern {
	if f.parts++; f.parts > maxPatternParts {
		f.throw("%s: the pattern contains itself, or has more than %d parts", f.function, maxPatternParts)
	}
	object, ok := value.(*goja.Object)
	switch {
	case value != nil && (goja.IsString(value) || goja.IsNumber(value)):
		return f.constant(value.String())
	case !ok:
	case object.ClassName() == "Array":
		return f.column(object)
	case isInt32Array(object):
		return f.numberColumn(f.numbers(object))
	case object.Get("row") != nil:
		return f.rowNumber
	case object.Get("all") != nil:
		return f.all(f.patterns(object.Get("all")))
	case object.Get("first") != nil:
		return f.first(f.patterns(object.Get("first")))
	case object.Get("at") != nil:
		return f.picked(f.pattern(object.Get("of")), f.numbers(object.Get("at")))
	case object.Get("owners") != nil:
		return f.gathered(f.pattern(object.Get("of")), f.numbers(object.Get("owners")))
	case object.Get("escape") != nil:
		return f.escaped(f.pattern(object.Get("of")), f.asciiSet(object.Get("plain"), f.function), object.Get("escape"))
	}
	f.throw("%s: a pattern must be a text, a number, a column, or an object with row, all, first, at, owners or escape", f.function)
	return nil
}

func (f *filler) patterns(list goja.Value) (patterns []pattern) {
	array, length := f.array(list, f.function, "list of patterns")
	for at := range length {
		patterns = append(patterns, f.pattern(array.GetIdx(int64(at))))
	}
	return patterns
}

func isInt32Array(object *goja.Object) bool {
	return object.ExportType() == reflect.TypeFor[[]int32]()
}

// numbers returns a column of the numbers of rows.
func (f *filler) numbers(column goja.Value) []int32 {
	if object, ok := column.(*goja.Object); ok && isInt32Array(object) {
		return object.Export().([]int32)
	}
	array, length := f.array(column, f.function, "column of rows")
	f.visit(length)
	numbers := make([]int32, length)
	for at := range numbers {
		numbers[at] = -1
		if number := array.GetIdx(int64(at)); !isAbsent(number) {
			numbers[at] = int32(number.ToInteger())
		}
	}
	return numbers
}

func (f *filler) constant(text string) pattern {
	return func(int) bool {
		f.text = append(f.text, text...)
		return true
	}
}

func (f *filler) rowNumber(row int) bool {
	f.text = strconv.AppendInt(f.text, int64(row), 10)
	return true
}

func (f *filler) column(array *goja.Object) pattern {
	return func(row int) bool {
		cell := array.GetIdx(int64(row))
		if isAbsent(cell) {
			return false
		}
		f.text = append(f.text, cell.String()...)
		return true
	}
}

func (f *filler) numberColumn(numbers []int32) pattern {
	return func(row int) bool {
		if row < len(numbers) {
			f.text = strconv.AppendInt(f.text, int64(numbers[row]), 10)
		}
		return row < len(numbers)
	}
}

func (f *filler) all(parts []pattern) pattern {
	return func(row int) bool {
		f.visit(len(parts))
		start := len(f.text)
		for _, part := range parts {
			if !part(row) {
				f.text = f.text[:start]
				return false
			}
		}
		return true
	}
}

func (f *filler) first(choices []pattern) pattern {
	return func(row int) bool {
		f.visit(len(choices))
		return slices.ContainsFunc(choices, func(choice pattern) bool { return choice(row) })
	}
}

func (f *filler) picked(of pattern, rows []int32) pattern {
	return func(row int) bool {
		f.visit(1)
		return row < len(rows) && rows[row] >= 0 && of(int(rows[row]))
	}
}

// gathered gives a row the texts of all the rows that it owns.
func (f *filler) gathered(of pattern, owners []int32) pattern {
	// The rows of an owner are a linked list, in which row N is N + 1, and 0 is the end.
	var firsts []int32
	next := make([]int32, len(owners))
	for row, owner := range slices.Backward(owners) {
		if owner < 0 || owner >= maxRows {
			continue
		}
		if missing := int(owner) + 1 - len(firsts); missing > 0 {
			f.visit(missing)
			firsts = append(firsts, make([]int32, missing)...)
		}
		next[row], firsts[owner] = firsts[owner], int32(row+1)
	}
	return func(owner int) bool {
		if owner < len(firsts) {
			for link := firsts[owner]; link > 0; link = next[link-1] {
				f.visit(1)
				of(int(link - 1))
			}
		}
		return true
	}
}

// escaped leaves to the script only the texts that have a character which is not plain.
func (f *filler) escaped(of pattern, isPlain [256]bool, function goja.Value) pattern {
	escape, ok := function.Export().(func(goja.FunctionCall) goja.Value)
	if !ok {
		f.throw("%s: the escape must be a function", f.function)
	}
	return func(row int) bool {
		f.visit(1)
		start := len(f.text)
		hasText := of(row)
		if slices.ContainsFunc(f.text[start:], func(c byte) bool { return !isPlain[c] }) {
			safe := escape(goja.FunctionCall{This: goja.Undefined(), Arguments: []goja.Value{f.vm.ToValue(string(f.text[start:]))}})
			f.text = append(f.text[:start], safe.String()...)
		}
		return hasText
	}
}
