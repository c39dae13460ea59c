package export_test

import (
	"errors"
	"io"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"gopkg.in/yaml.v3"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/js"
)

// pipe returns what a program makes of a text. It must not complain.
func pipe(t *testing.T, text, program string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testenv.Program(t, program), arguments...)
	var stderr strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(text), &stderr
	output, err := command.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s%s", program, err, output, stderr.String())
	}
	return string(output)
}

func wantPart(t *testing.T, got []string, want string) {
	t.Helper()
	if !slices.ContainsFunc(got, func(text string) bool { return strings.Contains(text, want) }) {
		t.Errorf("there is no %q in %q", want, got)
	}
}

// One template goes through every exporter, and a real parser must find its text again.
// testdata/script/clout/text.txtar does the same for the terminal.
func TestTextStaysText(t *testing.T) {
	t.Parallel()
	c, problems := compiler.Compile(t.Context(), filepath.Join(testenv.Root(t), "testdata", "text", "app.yaml"), compiler.Options{})
	if c == nil {
		t.Fatal(problems)
	}
	text := data.StringAt(data.MapAt((*data.Map)(c), "properties", "tosca"), "description")
	markup, _, _ := strings.Cut(text, "\x01")
	drawn := markup + `\u0001\u001b]0;t\u0007 FORGED \u007f\u0085\u009b\u2028\u202e\ufffeЖ😀`
	subjects := [][]string{nil, {"workflow=install"}, {"workflow=odd"}}

	t.Run("DOT", func(t *testing.T) {
		for _, subject := range subjects {
			var texts []string
			for _, element := range parse(t, pipe(t, export(t, c, "tosca.dot", subject...), "dot", "-Tsvg")).all("text") {
				texts = append(texts, element.Text)
			}
			wantPart(t, texts, drawn)
		}
	})
	t.Run("Mermaid", func(t *testing.T) {
		var diagrams []string
		for _, subject := range subjects {
			diagrams = append(diagrams, export(t, c, "tosca.mermaid", subject...))
		}
		input := map[string]any{"program": testenv.Program(t, "chromium"), "diagrams": diagrams}
		for _, picture := range runNode[[]struct{ Texts, Elements []string }](t, "mermaid.mjs", input, "puppeteer-core", "@mermaid-js/tiny") {
			wantPart(t, picture.Texts, drawn)
			if slices.ContainsFunc(picture.Elements, func(name string) bool { return name != "p" && name != "b" && name != "br" }) {
				t.Errorf("the labels have the elements %q", picture.Elements)
			}
		}
	})
	t.Run("XML", func(t *testing.T) {
		for _, subject := range subjects[1:] {
			for _, document := range []string{export(t, c, "tosca.bpmn", subject...), export(t, c, "tosca.bpel", subject[0], "document=wsdl")} {
				var nodes []string
				for _, element := range parse(t, pipe(t, document, "xmllint", "-")).all("") {
					nodes = append(nodes, element.get("node"))
				}
				wantPart(t, nodes, markup)
			}
			if process := parse(t, pipe(t, export(t, c, "tosca.bpel", subject...), "xmllint", "-")); len(process.all("b"))+len(process.all("img")) > 0 {
				t.Error("the BPEL process has elements of a user's making")
			}
		}
	})
	t.Run("HTML", func(t *testing.T) {
		for name, page := range map[string]string{"the page": export(t, c, "tosca.visualize"), "the readme": kubernetesFiles(t, c)["readme.html"]} {
			root, err := html.Parse(strings.NewReader(page))
			if err != nil {
				t.Fatal(err)
			}
			var texts []string
			for node := range root.Descendants() {
				if node.Type == html.TextNode {
					texts = append(texts, node.Data)
				} else if node.Data == "img" || node.Data == "b" || node.Data == "i" || node.Type == html.CommentNode {
					t.Errorf("%s has %q, of a user's making", name, node.Data)
				}
			}
			// The page keeps the text as JSON. TestPageInBrowsers sees it drawn.
			wantPart(t, texts, "img src=x onerror=alert(2)")
		}
	})
	t.Run("Kubernetes", func(t *testing.T) { checkKubernetes(t, kubernetesFiles(t, c), text) })
}

// kubernetesFiles returns what tosca.kubernetes writes, by the last part of each path.
func kubernetesFiles(t *testing.T, c *clout.Clout) map[string]string {
	result, _ := run(t, c, "tosca.kubernetes", js.Options{})
	files := map[string]string{}
	for _, file := range result.Files {
		files[path.Base(file.Path)] = string(file.Data)
	}
	return files
}

func checkKubernetes(t *testing.T, files map[string]string, text string) {
	var scalars []string
	for decoder := yaml.NewDecoder(strings.NewReader(files["complete.yml"])); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		for agenda := []*yaml.Node{&document}; len(agenda) > 0; agenda = append(agenda[1:], agenda[0].Content...) {
			scalars = append(scalars, agenda[0].Value)
		}
	}
	wantAll(t, scalars, text)

	var words []string
	for line := range strings.Lines(files["Dockerfile"]) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !slices.Contains([]string{"", "FROM", "LABEL", "WORKDIR", "COPY", "RUN", "ENTRYPOINT"}, instruction) || strings.Contains(line, "<<") {
			t.Errorf("the Dockerfile has the line %q", line)
		}
		if instruction == "RUN" {
			words = append(words, fromJSON[[]string](t, rest)...)
		}
	}
	wantAll(t, words, "WORD="+text)

	for _, script := range []string{"entrypoint.sh", "deploy.sh"} {
		pipe(t, files[script], "shellcheck", "--shell=sh", "-")
		if files[script] == "" || strings.ContainsAny(files[script], "\x1b\u202e") {
			t.Errorf("%s is %q", script, files[script])
		}
	}
}
