package export_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/js"
)

func wantAll(t *testing.T, got []string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !slices.Contains(got, text) {
			t.Errorf("there is no %q in %q", text, got)
		}
	}
}

// stacks is a template with four nodes for each stack, and one database that all use.
func stacks(count int) string {
	var source strings.Builder
	source.WriteString("tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n    db: {type: Compute}\n")
	for at := range count {
		fmt.Fprintf(&source, `    vm%[1]d: {type: Compute}
    web%[1]d: {type: WebServer, requirements: [host: vm%[1]d]}
    agent%[1]d: {type: SoftwareComponent, requirements: [host: vm%[1]d]}
    app%[1]d: {type: WebApplication, requirements: [host: web%[1]d, dependency: db]}
`, at)
	}
	return source.String()
}

// The cases are in testdata/page.
func TestPageInBrowsers(t *testing.T) {
	t.Parallel()
	pages, stages := newShelf(t)
	for _, name := range []string{"update.html", "status.html"} {
		if page, err := os.ReadFile(pages.path(name)); err != nil || strings.Contains(string(page), "hush") {
			t.Errorf("%s shows a secret, or cannot be read: %v", name, err)
		}
	}
	shown := strings.NewReplacer("\x01", `\u0001`, "\x1b", `\u001b`, "\r", `\u000d`, "\u0085", `\u0085`).Replace(hostile)
	for _, browser := range []string{"chromium", "firefox-esr"} {
		t.Run(browser, func(t *testing.T) {
			input := map[string]any{
				"browser": browser, "program": testenv.Program(t, browser), "folder": pages.folder,
				"expected": map[string]any{"hostile": shown, "stages": stages},
			}
			for _, result := range runNode[[]struct{ Title, Failure string }](t, "page/run.mjs", input, "puppeteer-core", "axe-core") {
				t.Run(result.Title, func(t *testing.T) {
					if result.Failure != "" {
						t.Error(result.Failure)
					}
				})
			}
		})
	}
}

// The warning must come exactly where the real Mermaid gives up.
func TestMermaidWarnsOfItsLimits(t *testing.T) {
	t.Parallel()
	draw := func(nodes string) (string, diag.Problems) {
		result, problems := run(t, compile(t, "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n"+nodes), "tosca.mermaid", js.Options{})
		return textOf(t, result), problems
	}
	withEdges := func(count int) (string, diag.Problems) {
		nodes := []string{"    hub: {type: Root}"}
		for at := range count {
			nodes = append(nodes, fmt.Sprintf("    n%d: {type: Root, requirements: [dependency: hub]}", at))
		}
		return draw(strings.Join(nodes, "\n"))
	}
	withName := func(length int) (string, diag.Problems) {
		return draw("    ? " + strings.Repeat("x", length) + "\n    : {type: Root}")
	}
	shortest, _ := withName(1)
	longest, atTextLimit := withName(50001 - len(shortest))
	tooLong, overTextLimit := withName(50002 - len(shortest))
	most, atEdgeLimit := withEdges(500)
	tooMany, overEdgeLimit := withEdges(501)
	if len(atTextLimit)+len(atEdgeLimit) > 0 || len(overTextLimit) != 1 || len(overEdgeLimit) != 1 {
		t.Fatalf("the warnings are %v, %v, %v and %v", atTextLimit, atEdgeLimit, overTextLimit, overEdgeLimit)
	}
	wantPart(t, []string{overTextLimit[0].Message}, "50001 characters, and Mermaid's default maxTextSize is 50000")
	wantPart(t, []string{overEdgeLimit[0].Message}, "501 edges, and Mermaid's default maxEdges is 500")
	wantPart(t, []string{overEdgeLimit[0].Hint}, "use tosca.visualize or tosca.dot")

	input := map[string]any{"program": testenv.Program(t, "chromium"), "diagrams": []string{longest, tooLong}, "parseOnly": []string{most, tooMany}}
	verdicts := runNode[[]struct{ Texts []string }](t, "mermaid.mjs", input, "puppeteer-core", "@mermaid-js/tiny")
	wantPart(t, verdicts[0].Texts, "xxxx")
	wantPart(t, verdicts[1].Texts, "Maximum text size")
	if len(verdicts[2].Texts) > 0 {
		t.Errorf("Mermaid refuses 500 edges: %s", verdicts[2].Texts)
	}
	wantPart(t, verdicts[3].Texts, "Edge limit exceeded")
}
