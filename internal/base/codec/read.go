package codec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/yamltree"
)

const whiteSpace = " \t\r\n"

// Read returns the datum in src, and the format that it was found to have.
// Equal parts of the datum may be shared. The error is a diag.Problems.
func Read(name string, src []byte) (datum any, format string, err error) {
	return ReadString(name, string(src))
}

// ReadString is like Read, and saves a copy of the source.
func ReadString(name, src string) (datum any, format string, err error) {
	if IsCBOR(src) {
		datum, err = readCBOR(src)
		return datum, CBOR, binaryProblem(name, err)
	}
	text := withoutByteOrderMark(src)
	if start := strings.TrimLeft(text, whiteSpace); start != "" && (start[0] == '{' || start[0] == '[') {
		datum, err = readJSON(text)
		if err == nil || isSurelyJSON(start, err) {
			return datum, JSON, textProblem(name, text, err)
		}
	}
	datum, err = readYAML(name, text)
	return datum, YAML, err
}

// LoadString is Load for ReadString, and makes no copy.
func LoadString(r io.Reader, name string) (string, error) {
	src, err := Load(r, name)
	return unsafe.String(unsafe.SliceData(src), len(src)), err
}

// Load returns all that r holds, up to MaxSize. The error is a diag.Problems.
func Load(r io.Reader, name string) (src []byte, err error) {
	size := sizeOf(r)
	if size <= MaxSize {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		size, err = buffer.ReadFrom(io.LimitReader(r, MaxSize+1))
		src = buffer.Bytes()
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	switch place := (diag.Range{File: name}); {
	case err != nil:
		return nil, diag.Problems{{Code: diag.CodeUnreadable, Message: "cannot read the file: " + err.Error(), Range: place}}
	case size > MaxSize:
		message := fmt.Sprintf("the file exceeds the size limit of %d GiB", MaxSize>>30)
		return nil, diag.Problems{{Code: diag.CodeLimit, Message: message, Range: place}}
	}
	return src, nil
}

// sizeOf returns how much r holds, or 0 if it cannot tell.
func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case *bytes.Reader:
		return int64(r.Len())
	case fs.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// IsCBOR tells CBOR from text. It looks for the magic tag or the start of a collection, with none of
// which UTF-8 can begin.
func IsCBOR(src string) bool {
	if src == "" {
		return false
	}
	major := majorType(src[0])
	return major == cborArray || major == cborMap || strings.HasPrefix(cborMagic, src[:min(len(src), len(cborMagic))])
}

func withoutByteOrderMark(src string) string {
	if strings.HasPrefix(src, "\xff\xfe") || strings.HasPrefix(src, "\xfe\xff") {
		return string(yamltree.Decode([]byte(src)))
	}
	return strings.TrimPrefix(src, "\ufeff")
}

// isSurelyJSON tells faulty JSON from what may be YAML in flow style.
func isSurelyJSON(text string, err error) bool {
	if f, ok := errors.AsType[*fault](err); ok && f.code != diag.CodeSyntax {
		return true
	}
	return text[0] == '{' && strings.HasPrefix(strings.TrimLeft(text[1:], whiteSpace), `"`)
}

func readYAML(name, text string) (any, error) {
	src := []byte(text)
	var datum any
	tree, problems := yamltree.ParseGenerated(name, src)
	if !problems.HasErrors() {
		markRoundedIntegers(tree)
		datum, problems = yamltree.Data(tree)
	}
	if problems.HasErrors() {
		return nil, problems.WithExcerpts(func(string) []byte { return src })
	}
	if _, err := writable(datum); err != nil {
		return nil, diag.Problems{{Code: diag.CodeLimit, Message: err.Error(), Range: diag.Range{File: name}}}
	}
	return datum, nil
}

func markRoundedIntegers(n *yamltree.Node) {
	if n == nil {
		return
	}
	if n.Kind == yamltree.Int && len(n.Text) >= len("-9223372036854775809") {
		number, _ := parseNumber(n.Text)
		if _, isRounded := number.(float64); isRounded {
			n.Kind = yamltree.Float
		}
	}
	for _, item := range n.Items {
		markRoundedIntegers(item)
	}
}

func binaryProblem(name string, err error) error {
	if err == nil {
		return nil
	}
	f := faultOf(err, 0)
	return diag.Problems{{Code: f.code, Message: f.message, Range: diag.Range{File: name}}}
}

func textProblem(name, text string, err error) error {
	f, ok := errors.AsType[*fault](err)
	if !ok {
		return err
	}
	problems := diag.Problems{{Code: f.code, Message: f.message, Range: rangeAt(name, text, f.offset)}}
	return problems.WithExcerpts(func(string) []byte { return []byte(text) })
}

func rangeAt(name, text string, offset int) diag.Range {
	before := text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return diag.Range{File: name, Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1, Length: 1}
}
