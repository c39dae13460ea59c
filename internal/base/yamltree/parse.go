package yamltree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/partitura/partitura/diag"
)

// The limits on a file that a user wrote; docs/limits.md lists them.
const (
	// MaxSize is the largest file, in bytes.
	MaxSize = 64 << 20
	// MaxDepth is the deepest nesting of lists and maps, with aliases expanded.
	MaxDepth = 200
	// maxEntries bounds the memory that a small archive can ask for.
	maxEntries = 8_000_000
)

type limits struct {
	size, depth, entries int
}

// Parse reads a file of one document. The node is nil after a problem that
// leaves no usable tree. An empty file is a Null node.
func Parse(file string, src []byte) (*Node, diag.Problems) {
	return parseOne(file, src, limits{MaxSize, MaxDepth, maxEntries})
}

// ParseGenerated is Parse for a file that a program made from users' files,
// such as a Clout, which is larger and deeper than they may be.
func ParseGenerated(file string, src []byte) (*Node, diag.Problems) {
	return parseOne(file, src, limits{math.MaxInt32, 10 * MaxDepth, math.MaxInt})
}

// ParseAll reads a file of any number of documents, and leaves out the empty ones.
func ParseAll(file string, src []byte) ([]*Node, diag.Problems) {
	return parse(file, src, limits{MaxSize, MaxDepth, maxEntries})
}

func parseOne(file string, src []byte, most limits) (*Node, diag.Problems) {
	documents, problems := parse(file, src, most)
	return onlyDocument(file, documents, problems)
}

func onlyDocument(file string, documents []*Node, problems diag.Problems) (*Node, diag.Problems) {
	switch {
	case len(documents) > 1:
		return nil, append(problems, diag.Problem{
			Code: diag.CodeSyntax, Range: documents[1].Range(),
			Message: "a second YAML document starts here, but the file must hold only one",
			Hint:    `remove the "---" line above, or move what follows it to a file of its own`,
		})
	case len(documents) == 1:
		return documents[0], problems
	case problems.HasErrors():
		return nil, problems
	}
	return &Node{File: &file, Line: 1, Column: 1}, problems
}

func parse(file string, src []byte, most limits) ([]*Node, diag.Problems) {
	if len(src) > most.size {
		return nil, tooLarge(file, fmt.Sprintf("%d MiB", most.size>>20))
	}
	text := Decode(src)
	if problems := checkText(file, text); problems != nil {
		return nil, problems
	}
	if len(text) > most.entries && estimateEntries(text) > most.entries {
		return nil, tooLarge(file, fmt.Sprintf("%d list items and map entries", most.entries))
	}
	b := newBuilder(file, len(text), most.depth)
	var documents []*Node
	err := load(forLibrary(text), most.depth, func(root *yaml.Node) {
		if n := b.document(root); !b.stopped && (n.Kind != Null || n.Text != "") {
			documents = append(documents, n)
		}
	})
	if err != nil {
		b.stop(syntaxProblem(file, text, err, most.depth))
	}
	if b.stopped {
		return nil, b.problems
	}
	return documents, b.problems
}

// load calls each with the root of every document in text.
func load(text []byte, depth int, each func(root *yaml.Node)) (err error) {
	defer func() {
		// The library panics on input that it takes for impossible.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthValue(depth+1))))
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err == nil && len(document.Content) > 0 {
			each(document.Content[0])
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// estimateEntries counts the indicators of entries, wherever they stand,
// because the library cannot be stopped while it builds its tree.
func estimateEntries(text []byte) int {
	count := 0
	for i, c := range text[:len(text)-1] {
		switch c {
		case ',', '[', '{':
			count++
		case '-', ':', '?':
			// After a quote or a bracket, a colon needs no space.
			if text[i+1] <= ' ' || c == ':' && i > 0 && strings.IndexByte(`"']}`, text[i-1]) >= 0 {
				count++
			}
		}
	}
	return count
}

func tooLarge(file, limit string) diag.Problems {
	return diag.Problems{{Code: diag.CodeLimit, Range: diag.Range{File: file}, Message: "the file is too large: the limit is " + limit}}
}

func tooDeep(place diag.Range, limit int) diag.Problem {
	return diag.Problem{Code: diag.CodeLimit, Range: place, Message: fmt.Sprintf("lists and maps are nested too deeply: the limit is %d levels", limit)}
}
