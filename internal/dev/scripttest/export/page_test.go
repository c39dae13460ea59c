package export_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/partitura/partitura/internal/dev/testenv"
)

type sight struct {
	Title                                 string
	Views, Panel, Labels, Found, Selected []string
	Canvas                                [4]float64
	Boxes                                 []struct {
		Name  string
		Edges [4]float64
	}
	Strays int
}

func (s sight) box(name string) rectangle {
	for _, box := range s.Boxes {
		if box.Name == name {
			return rectangle{box.Edges[0], box.Edges[1], box.Edges[2], box.Edges[3]}
		}
	}
	return rectangle{}
}

func (s sight) canvas() rectangle {
	return rectangle{s.Canvas[0], s.Canvas[1], s.Canvas[2], s.Canvas[3]}
}

func (r rectangle) holds(inner rectangle) bool {
	return r.left < inner.left && inner.left < inner.right && inner.right < r.right && r.top < inner.top && inner.bottom < r.bottom
}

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

func hostileTemplate(t *testing.T) string {
	t.Helper()
	quoted := strings.NewReplacer("\u0085", `\u0085`, "\ufffe", `\ufffe`).Replace(toJSON(t, hostile))
	return strings.ReplaceAll(`tosca_definitions_version: tosca_simple_yaml_1_3
metadata: {template_name: TEXT}
node_types:
  TEXT: {derived_from: Root, properties: {TEXT: {type: string}}}
topology_template:
  node_templates:
    TEXT: {type: TEXT, description: TEXT, properties: {TEXT: TEXT}}
    __proto__: {type: Root, requirements: [dependency: TEXT]}
  workflows:
    TEXT: {steps: {TEXT: {target: TEXT, activities: [set_state: creating]}}}
`, "TEXT", quoted)
}

func TestPageInChromium(t *testing.T) {
	t.Parallel()
	program := testenv.Program(t, "chromium")
	merged, _ := lamp(t)
	type action = [2]string
	visit := func(page string, actions ...action) map[string]any {
		file := filepath.Join(t.TempDir(), "page.html")
		if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
		return map[string]any{"file": file, "actions": actions}
	}
	results := runNode[[]struct {
		Troubles []string
		Sights   []sight
	}](t, "browser.mjs", map[string]any{"program": program, "visits": []any{
		visit(export(t, merged, "tosca.visualize"), action{"click", "mysql/dbms"}, action{"drag"}, action{"press", "larger"}, action{"search", "PORT: 3306"},
			action{"search"}, action{"view", "install"}, action{"click", "Wiring.set_endpoint()"}, action{"follow", "php/app"}, action{"follow", "database"}),
		visit(export(t, compile(t, hostileTemplate(t)), "tosca.visualize"), action{"search", "</script>"}, action{"enter"}),
		visit(export(t, compile(t, stacks(250)), "tosca.visualize", "workflow=deploy"), action{"search", "app24"}, action{"enter"},
			action{"view", "install"}, action{"press", "states"}, action{"enter"}),
	}}, "playwright-core")
	for _, result := range results {
		if len(result.Troubles) > 0 || slices.ContainsFunc(result.Sights, func(s sight) bool { return s.Strays != 0 }) {
			t.Errorf("the page has elements of a user's making, or these troubles: %q", result.Troubles)
		}
	}
	t.Run("LAMP", func(t *testing.T) { checkLAMPPage(t, results[0].Sights) })
	t.Run("text stays text", func(t *testing.T) {
		sights := results[1].Sights
		shown := strings.NewReplacer("\x01", `\u0001`, "\x1b", `\u001b`, "\r", `\u000d`, "\u0085", `\u0085`).Replace(hostile)
		wantAll(t, sights[0].Views, shown)
		if count := strings.Count(strings.Join(sights[2].Panel, ""), shown); count < 5 || !strings.Contains(sights[0].Title, "</script><script>") {
			t.Errorf("the text stands %d times in %q, under the title %q", count, sights[2].Panel, sights[0].Title)
		}
	})
	t.Run("1,001 nodes", func(t *testing.T) { checkLargePage(t, results[2].Sights) })
}

func checkLAMPPage(t *testing.T, sights []sight) {
	t.Helper()
	first := sights[0]
	for guest, host := range map[string]string{"php/app": "php/apache", "php/apache": "php/vm", "php/vm": "php/openstack", "mysql/db": "mysql/dbms"} {
		if !first.box(host).holds(first.box(guest)) || !first.canvas().holds(first.box(host)) {
			t.Errorf("%s is not shown inside %s", guest, host)
		}
	}
	wantAll(t, first.Views, "Topology", "install", "uninstall")
	wantAll(t, first.Labels, "SQLConnection", "DependsOn")
	wantAll(t, first.Panel, "mysql/password", "********")
	wantAll(t, sights[1].Selected, "mysql/dbms")
	if panel := strings.Join(sights[1].Panel, "\n"); !strings.Contains(panel, "port\n3306get_input(mysql/port) at mysql.yaml:") {
		t.Errorf("the panel lacks a value, its call or its place:\n%s", panel)
	}
	clicked, dragged, zoomed := sights[1].box("php/vm"), sights[2].box("php/vm"), sights[3].box("php/vm")
	if int(dragged.left-clicked.left+0.5) != 50 || len(sights[2].Selected) != 1 || zoomed.right-zoomed.left < 1.4*(dragged.right-dragged.left) {
		t.Errorf("dragging and zooming took %v to %v and %v", clicked, dragged, zoomed)
	}
	wantAll(t, sights[4].Found, "mysql/dbms")
	if slices.Contains(sights[4].Found, "php/vm") || len(sights[5].Found) > 0 {
		t.Errorf("a search finds %q, and none finds %q", sights[4].Found, sights[5].Found)
	}
	if plan := sights[6]; plan.box("mysql/vm").right > plan.box("mysql/dbms").left || plan.box("mysql/vm").right == 0 {
		t.Error("the plan does not run from left to right")
	}
	wantAll(t, sights[7].Panel, "Wiring.set_endpoint()", "wire", "on php/vm")
	wantAll(t, sights[8].Selected, "php/app")
	wantAll(t, sights[9].Panel, "php/app: database → mysql/db")
}

func checkLargePage(t *testing.T, sights []sight) {
	t.Helper()
	var machines []rectangle
	for _, box := range sights[0].Boxes {
		if strings.HasPrefix(box.Name, "vm") {
			own := sights[0].box(box.Name)
			if slices.ContainsFunc(machines, own.overlaps) || !sights[0].canvas().holds(own) || own.right-own.left < 10 {
				t.Fatalf("%s covers another, or cannot be seen: %v", box.Name, own)
			}
			machines = append(machines, own)
		}
	}
	if len(sights[0].Boxes) != 1001 || len(sights[1].Found) != 11 || len(sights[3].Boxes) != 1001 || len(sights[4].Boxes) != 251+750*6 {
		t.Errorf("there are %d nodes, %d matches, %d steps and %d with states", len(sights[0].Boxes), len(sights[1].Found), len(sights[3].Boxes), len(sights[4].Boxes))
	}
	for _, s := range []sight{sights[2], sights[5]} {
		if box := s.box("app24"); !slices.Equal(s.Selected, []string{"app24"}) || !s.canvas().holds(box) || box.bottom-box.top < 40 {
			t.Errorf("the first match is %q, at %v", s.Selected, box)
		}
	}
}
