package codec

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/partitura/partitura/diag"
)

type jsonReader struct {
	repeats
	src    string
	tokens *jsontext.Decoder
	// members holds those of the open collections, so that each is allocated once.
	members []any
}

func readJSON(src string) (any, error) {
	// newMap finds duplicate keys at no cost.
	r := &jsonReader{repeats: newRepeats(len(src)), src: src, tokens: jsontext.NewDecoder(strings.NewReader(src), jsontext.AllowDuplicateNames(true))}
	datum, err := r.value()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		f := faultOf(syntax.Err, int(syntax.ByteOffset))
		if c, size := utf8.DecodeRuneInString(src[f.offset:]); c == utf8.RuneError && size == 1 {
			f.code, f.message = diag.CodeEncoding, errNotText.Error()
		}
		return nil, f
	}
	if err != nil {
		return nil, faultOf(err, len(src))
	}
	if rest := strings.TrimLeft(src[r.offset():], whiteSpace); rest != "" {
		return nil, &fault{len(src) - len(rest), diag.CodeSyntax, "more text follows the end of the document"}
	}
	return datum, nil
}

func (r *jsonReader) offset() int {
	return int(r.tokens.InputOffset())
}

func (r *jsonReader) value() (any, error) {
	kind := r.tokens.PeekKind()
	if kind == '{' || kind == '[' {
		return r.collection(kind)
	}
	raw, err := r.tokens.ReadValue()
	if err != nil {
		return nil, err
	}
	start := r.offset() - len(raw)
	source := r.src[start:r.offset()]
	return r.read(source, func() (any, error) {
		switch kind {
		case '"':
			text, err := jsontext.AppendUnquote(raw[:0:0], raw)
			return string(text), err
		case '0':
			if number, ok := parseNumber(source); ok {
				return number, nil
			}
			return nil, &fault{start, diag.CodeInvalidValue, fmt.Sprintf("the number %.40s does not fit in 64 bits", source)}
		case 'n':
			return nil, nil
		}
		return kind == 't', nil
	})
}

func (r *jsonReader) collection(kind jsontext.Kind) (any, error) {
	if _, err := r.tokens.ReadToken(); err != nil {
		return nil, err
	}
	start, first := r.offset()-1, len(r.members)
	if r.tokens.StackDepth() > MaxDepth {
		return nil, tooDeep(start)
	}
	for next := r.tokens.PeekKind(); next != '}' && next != ']'; next = r.tokens.PeekKind() {
		member, err := r.value()
		if err != nil {
			return nil, err
		}
		r.members = append(r.members, member)
	}
	if _, err := r.tokens.ReadToken(); err != nil {
		return nil, err
	}
	members := r.members[first:]
	r.members = r.members[:first]
	return r.read(r.src[start:r.offset()], func() (any, error) {
		if kind == '[' {
			return append(make([]any, 0, len(members)), members...), nil
		}
		m, err := newMap(members, start)
		return unescapeFloat(m), err
	})
}

// parseNumber takes an integer beyond 64 bits only as a float that a tool such
// as jq has printed in full, since no digit of that is lost.
func parseNumber(text string) (any, bool) {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number, true
	}
	if number, err := strconv.ParseUint(text, 10, 64); err == nil {
		return number, true
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !strings.ContainsAny(text, ".eE") && strconv.FormatFloat(number, 'f', -1, 64) != text {
		return nil, false
	}
	return number, true
}
