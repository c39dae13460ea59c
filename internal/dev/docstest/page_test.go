package docstest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/partitura/partitura/internal/dev/testenv"
)

// A page is what the tests need of a Markdown file.
type page struct {
	name    string // from the repository's top, with slashes
	blocks  []block
	spans   []string // of code, within sentences
	links   []string
	anchors map[string]bool
}

type block struct {
	line     int
	language string
	text     string
	markers  map[string]string
}

func (b block) isShell() bool {
	return b.language == "sh" || b.language == "bash" || b.language == "shell" || b.language == "console"
}

func manual(t *testing.T) []*page {
	t.Helper()
	root := testenv.Root(t)
	var pages []*page
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/guides/*.md", "examples/*/README.md"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		if len(paths) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, path := range paths {
			pages = append(pages, readPage(t, filepath.ToSlash(path[len(root)+1:])))
		}
	}
	return pages
}

func readPage(t *testing.T, name string) *page {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(testenv.Root(t), name))
	if err != nil {
		t.Fatal(err)
	}
	return parsePage(name, source)
}

func parsePage(name string, source []byte) *page {
	p := &page{name: name, anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			p.addBlock(node, string(node.Language(source)), source)
		case *ast.CodeBlock:
			p.addBlock(node, "", source)
		case *ast.CodeSpan:
			p.spans = append(p.spans, wordsOf(node, source))
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.addAnchor(wordsOf(node, source))
		}
		return ast.WalkContinue, nil
	})
	return p
}

var marker = regexp.MustCompile(`<!--\s*([a-z ]+):\s*(.*?)\s*-->`)

func (p *page) addBlock(node ast.Node, language string, source []byte) {
	if node.Lines().Len() == 0 {
		return
	}
	b := block{
		line:     1 + bytes.Count(source[:node.Lines().At(0).Start], []byte("\n")),
		language: language,
		text:     string(node.Lines().Value(source)),
		markers:  map[string]string{},
	}
	for at := node.PreviousSibling(); at != nil && at.Kind() == ast.KindHTMLBlock; at = at.PreviousSibling() {
		for _, match := range marker.FindAllStringSubmatch(string(at.Lines().Value(source)), -1) {
			b.markers[match[1]] = match[2]
		}
	}
	p.blocks = append(p.blocks, b)
}

var notInAnchors = regexp.MustCompile(`[^\p{L}\p{N}_ -]`)

// addAnchor names a heading as GitHub does.
func (p *page) addAnchor(heading string) {
	name := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := name
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", name, n)
	}
	p.anchors[anchor] = true
}

func wordsOf(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return string(leaf.Value(source))
	}
	var words strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		words.WriteString(wordsOf(child, source))
	}
	return words.String()
}
