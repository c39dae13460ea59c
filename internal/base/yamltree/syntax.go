package yamltree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
)

const quoteHint = "if this is text, put it in quotes"

// syntaxProblem turns the library's error into one in a user's words, at the
// place that needs the change.
func syntaxProblem(file string, text []byte, err error, maxDepth int) diag.Problem {
	var cause *yaml.LoadError
	if !errors.As(err, &cause) {
		return diag.Problem{Code: diag.CodeSyntax, Range: diag.Range{File: file}, Message: "the file is not valid YAML: " + err.Error()}
	}
	f := fault{cause: cause, text: unifyBreaks(text)}
	f.at, f.context = f.place(file, cause.Mark), f.place(file, cause.ContextMark)
	if strings.HasPrefix(cause.Message, "exceeded max depth") {
		return tooDeep(f.at, maxDepth)
	}
	if name, ok := strings.CutPrefix(cause.Message, "unknown anchor '"); ok {
		return unknownAnchor(f.at, strings.TrimSuffix(name, "' referenced"), text)
	}
	p, ok := f.tab()
	if !ok {
		p, ok = f.pasted()
	}
	if !ok {
		p = f.explain()
	}
	p.Code = diag.CodeSyntax
	if p.Range.Line == 0 {
		p.Range = f.at
	}
	return p
}

// fault is a syntax error with the text around it.
type fault struct {
	cause *yaml.LoadError
	text  string
	// at is where the library gave up, and context the start of what it was reading.
	at, context diag.Range
}

func unifyBreaks(text []byte) string {
	unified := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	return strings.TrimSuffix(unified, "\n")
}

func (f *fault) line(number int) string {
	for line := range strings.SplitSeq(f.text, "\n") {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

// place converts a mark, moving one past the end of the file back onto its last line.
func (f *fault) place(file string, mark yaml.Mark) diag.Range {
	if last := strings.Count(f.text, "\n") + 1; mark.Line > last {
		return diag.Range{File: file, Line: last, Column: utf8.RuneCountInString(f.line(last)) + 1}
	}
	return diag.Range{File: file, Line: mark.Line, Column: mark.Column}
}

// around returns a place's line, cut in two at its column.
func (f *fault) around(place diag.Range) (before, after string) {
	line := []rune(f.line(place.Line))
	cut := min(max(place.Column-1, 0), len(line))
	return string(line[:cut]), string(line[cut:])
}

// tab recognizes indentation by tabs, which the library reports in many ways.
func (f *fault) tab() (diag.Problem, bool) {
	before, after := f.around(f.at)
	isAboutTab := strings.Contains(f.cause.Message, " tab") || strings.HasPrefix(after, "\t")
	line := before + after
	column := strings.IndexByte(line, '\t')
	if !isAboutTab || column < 0 {
		return diag.Problem{}, false
	}
	place := f.at
	place.Column, place.Length = utf8.RuneCountInString(line[:column])+1, 1
	if strings.TrimSpace(line) == "" {
		return diag.Problem{Range: place, Message: "this blank line has a tab, which YAML does not allow in or after a block of text", Hint: "empty the line"}, true
	}
	return diag.Problem{Range: place, Message: "a tab is used for indentation, which YAML does not allow", Hint: "indent with spaces"}, true
}

// pasted recognizes what comes along with text that is copied from a page.
func (f *fault) pasted() (diag.Problem, bool) {
	if strings.HasPrefix(f.line(f.at.Line), "```") {
		return diag.Problem{Message: "this line is a Markdown code fence, and not YAML", Hint: "remove it"}, true
	}
	place := diag.Range{File: f.at.File, Length: 1}
	for line := range strings.SplitSeq(f.text, "\n") {
		if place.Line++; place.Line > f.at.Line {
			break
		}
		before, _, found := strings.Cut(line, "\u00a0")
		key := strings.TrimLeft(before, " -")
		// The library notices only at the next key, which may be some lines on.
		if found && f.at.Line-place.Line <= 3 && (key == "" || strings.HasSuffix(key, ":") && !strings.ContainsAny(key, " #")) {
			place.Column = utf8.RuneCountInString(before) + 1
			return diag.Problem{Range: place, Message: "this is a no-break space (U+00A0), which YAML reads as text", Hint: "replace it with a plain space"}, true
		}
	}
	return diag.Problem{}, false
}

func (f *fault) explain() diag.Problem {
	before, after := f.around(f.at)
	switch f.cause.Message {
	case "did not find expected key":
		return f.misplaced("map")
	case "did not find expected '-' indicator":
		return f.misplaced("list")
	case "did not find expected ',' or ']'":
		return f.unclosed("list", "]")
	case "did not find expected ',' or '}'":
		return f.unclosed("map", "}")
	case "could not find expected ':'":
		return diag.Problem{Range: f.context, Message: `expected a key followed by ":"`, Hint: `put ": " after the key, or indent the line if it continues the one above`}
	case "mapping values are not allowed in this context":
		return f.strayColon(before)
	case "block sequence entries are not allowed in this context":
		return diag.Problem{Message: `a list item cannot start in the middle of a line`, Hint: `move the "-" to a line of its own; ` + quoteHint}
	case "found unexpected end of stream", "found unexpected document indicator":
		return diag.Problem{Range: f.context, Message: "this quote is never closed"}
	case "found character that cannot start any token":
		first, _ := utf8.DecodeRuneInString(after)
		return diag.Problem{Message: fmt.Sprintf("a value cannot start with %q", string(first)), Hint: quoteHint}
	case "found unknown escape character", "did not find expected hexadecimal number", "found invalid Unicode character escape code":
		return diag.Problem{Message: "invalid escape in a double-quoted string", Hint: `write a backslash as \\, or use single quotes`}
	case "did not find expected node content":
		return diag.Problem{Message: "expected a value, but found " + describe(after), Notes: f.openBracket()}
	case "did not find expected <document start>":
		return diag.Problem{Message: "unexpected " + describe(after) + " after the end of the document", Hint: "check that this line is not indented less than the first"}
	case "found a comment without preceding whitespace":
		return diag.Problem{Message: `a comment needs a space before its "#"`}
	case "found unknown directive name":
		return diag.Problem{Range: f.context, Message: `a line that starts with "%" must be a %YAML or %TAG directive`}
	case "found incompatible YAML document":
		return diag.Problem{Message: "the %YAML directive names a version other than 1.1 or 1.2"}
	case "did not find expected comment or line break":
		return diag.Problem{Message: `text after "|" or ">" must start on the next line`, Hint: quoteHint}
	case "did not find expected alphabetic or numeric character":
		return diag.Problem{Range: f.context, Message: `"&" and "*" must be followed by an anchor's name, in ASCII`, Hint: quoteHint}
	}
	message := strings.NewReplacer("did not find expected", "expected", "did not find the expected", "expected").Replace(f.cause.Message)
	if reading, ok := strings.CutPrefix(f.cause.ContextMsg, "while scanning a"); ok {
		message += " in a" + reading
	}
	return diag.Problem{Message: "invalid YAML: " + message}
}

func describe(rest string) string {
	if words := strings.Fields(rest); len(words) > 0 {
		return fmt.Sprintf("%q", clip(words[0]))
	}
	return "the end of the file"
}

// misplaced explains something that fits neither in a block nor after it.
func (f *fault) misplaced(kind string) diag.Problem {
	before, after := f.around(f.at)
	start := []diag.Note{{Message: "the " + kind + " starts here", Range: f.context}}
	switch {
	case strings.TrimSpace(before) != "":
		return diag.Problem{
			Message: "unexpected " + describe(after) + " after the end of a value",
			Hint:    "put the whole value in quotes, and check that the quotes before it are closed",
		}
	case f.at.Column != f.context.Column:
		return diag.Problem{Message: "this line's indentation matches no list or map above it", Notes: start}
	case kind == "list":
		return diag.Problem{Message: `expected a list item starting with "- ", but found ` + describe(after), Notes: start}
	case strings.HasPrefix(after, "-"):
		return diag.Problem{Message: "expected a key of a map, but found a list item", Notes: start}
	}
	return diag.Problem{Message: "expected a key of a map, but found " + describe(after), Notes: start}
}

func (f *fault) unclosed(kind, closer string) diag.Problem {
	before, after := f.around(f.at)
	message := fmt.Sprintf(`expected "," or %q, but found %s`, closer, describe(after))
	if f.at.Line == f.context.Line && after != "" {
		return diag.Problem{Message: message, Hint: "inside brackets, text that has any of , : [ ] { } needs quotes"}
	}
	f.context.Length = 1
	if after == "" || indentation(before+after) <= indentation(f.line(f.context.Line)) {
		return diag.Problem{Range: f.context, Message: fmt.Sprintf("this %s is never closed with %q", kind, closer), Notes: []diag.Note{{Message: message, Range: f.at}}}
	}
	return diag.Problem{Message: message, Notes: []diag.Note{{Message: "the " + kind + " starts here", Range: f.context}}}
}

func indentation(line string) int {
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// openBracket points at a bracket on the nearest line that opens more than it closes.
func (f *fault) openBracket() []diag.Note {
	var notes []diag.Note
	place := diag.Range{File: f.at.File, Length: 1}
	for line := range strings.SplitSeq(f.text, "\n") {
		if place.Line++; place.Line > f.at.Line {
			break
		}
		first := strings.IndexAny(line, "[{")
		if first >= 0 && strings.Count(line, "[")+strings.Count(line, "{") > strings.Count(line, "]")+strings.Count(line, "}") {
			place.Column = utf8.RuneCountInString(line[:first]) + 1
			notes = []diag.Note{{Message: "this bracket is still open", Range: place}}
		}
	}
	return notes
}

// strayColon explains a ": " inside a value: either the value needs quotes,
// or a key was taken for the continuation of the value on the line above.
func (f *fault) strayColon(before string) diag.Problem {
	if strings.Contains(before, ": ") || f.at.Line < 2 {
		return diag.Problem{Message: `a value that contains ": " must be in quotes`}
	}
	place := f.at
	place.Column = indentation(before) + 1
	place.Length = f.at.Column - place.Column
	return diag.Problem{
		Range: place, Message: "a key is not allowed here, because this line continues the value above it",
		Hint: `check this line's indentation, and that the key above is followed by ": "; ` + quoteHint,
	}
}

func unknownAnchor(place diag.Range, name string, text []byte) diag.Problem {
	var anchors []string
	for word := range bytes.FieldsSeq(text) {
		if word[0] == '&' {
			anchors = append(anchors, string(word[1:]))
		}
	}
	p := diag.Problem{Code: diag.CodeSyntax, Range: place, Message: fmt.Sprintf("the alias *%s has no anchor &%[1]s before it", clip(name))}
	p.Range.Length = len(name) + 1
	p.Hint = cmp.Or(spell.Hint(name, anchors), quoteHint)
	return p
}
