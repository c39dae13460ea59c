package export_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/cli"
	"github.com/partitura/partitura/internal/dev/testenv"
)

// webStacks is a template with five nodes for each stack.
func webStacks(count int) string {
	var source strings.Builder
	source.WriteString("tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n")
	for at := range count {
		fmt.Fprintf(&source, `    vm%[1]d: {type: Compute, capabilities: {host: {properties: {num_cpus: 2, mem_size: 4 GB}}}}
    dbms%[1]d: {type: DBMS, requirements: [host: vm%[1]d]}
    db%[1]d: {type: Database, properties: {name: shop}, requirements: [host: dbms%[1]d]}
    web%[1]d: {type: WebServer, requirements: [host: vm%[1]d]}
    app%[1]d: {type: WebApplication, requirements: [host: web%[1]d, dependency: db%[1]d]}
`, at)
	}
	return source.String()
}

// crowd is a template with that many programs on one machine.
func crowd(count int) string {
	var source strings.Builder
	source.WriteString("tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates:\n    vm: {type: Compute}\n")
	for at := range count {
		fmt.Fprintf(&source, "    app%d: {type: SoftwareComponent, requirements: [host: vm]}\n", at)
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

// shelf is a folder of Clouts and their pages.
type shelf struct {
	*testing.T
	folder string
}

func (s shelf) path(name string) string {
	return filepath.Join(s.folder, name)
}

// clout runs that program, and returns what it prints. An "@" in an argument stands for the folder.
func (s shelf) clout(wantStatus int, arguments ...string) string {
	s.Helper()
	for i, argument := range arguments {
		arguments[i] = strings.Replace(argument, "@", s.folder+string(filepath.Separator), 1)
	}
	output, err := os.Create(s.path("printed"))
	if err != nil {
		s.Fatal(err)
	}
	defer output.Close()
	status := cli.CloutWithin(arguments, os.Stdin, output, output)
	printed, err := os.ReadFile(output.Name())
	if status != wantStatus || err != nil {
		s.Fatalf("clout %q: status %d, %v\n%s", arguments, status, err, printed)
	}
	return string(printed)
}

func (s shelf) store(name string, c *clout.Clout) {
	s.Helper()
	var written strings.Builder
	if err := c.Write(&written, clout.CBOR); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(s.path(name+".clout"), []byte(written.String()), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s shelf) compile(name, file string, options compiler.Options) {
	s.Helper()
	c, problems := compiler.Compile(s.Context(), file, options)
	if problems.HasErrors() {
		s.Fatal(problems)
	}
	s.store(name, c)
}

func (s shelf) draw(name string, arguments ...string) {
	s.Helper()
	s.clout(0, append([]string{"exec", "tosca.visualize", "@" + name + ".clout", "-o", "@" + name + ".html"}, arguments...)...)
}

// stagesOf has the stage of each row that clout plan prints for one view of a page.
type stagesOf struct {
	Page string `json:"page"`
	View string `json:"view"`
	Rows []int  `json:"rows"`
}

var planTable = regexp.MustCompile(`(?s)\nSTAGE [^\n]*\n(.*?\n)\n`)

func (s shelf) stages(page, workflow string, arguments ...string) stagesOf {
	s.Helper()
	found := stagesOf{Page: page, View: workflow}
	table := planTable.FindStringSubmatch(s.clout(0, append([]string{"plan", workflow, "@" + page + ".clout"}, arguments...)...))
	if table == nil {
		return found
	}
	stage := 0
	for line := range strings.Lines(table[1]) {
		if number, _, _ := strings.Cut(line, " "); number != "" {
			stage, _ = strconv.Atoi(number)
		}
		found.Rows = append(found.Rows, stage)
	}
	return found
}

// newShelf makes the pages that the cases in testdata/page open.
func newShelf(t *testing.T) (shelf, []stagesOf) {
	t.Helper()
	s := shelf{t, t.TempDir()}
	archive, err := txtar.ParseFile(filepath.Join("testdata", "page", "pages.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if err := os.WriteFile(s.path(file.Name), file.Data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	example := func(name string) string { return filepath.Join(testenv.Root(t), "examples", name) }
	for name, file := range map[string]string{
		"shop": example("shop/app.yaml"), "backup": example("backup/service.yaml"), "rolling": example("cluster/service.yaml"),
		"abstract": example("substitution/app.yaml"), "single": example("substitution/single.yaml"), "cluster": example("substitution/cluster.yaml"),
		"web": example("allocation/service.yaml"), "tangle": s.path("tangle.yaml"), "partial": s.path("partial.yaml"),
		"old": s.path("old.yaml"), "update": s.path("new.yaml"),
	} {
		s.compile(name, file, compiler.Options{})
	}
	s.compile("unresolved", example("lamp/php.yaml"), compiler.Options{Unresolved: true})
	merged, _ := lamp(t)
	s.store("lamp", merged)
	s.store("hostile", compile(t, hostileTemplate(t)))
	s.store("large", compile(t, webStacks(200)))
	s.store("huge", compile(t, webStacks(520)))
	s.store("fewer", compile(t, crowd(410)))
	s.store("crowd", compile(t, crowd(411)))
	s.clout(0, "exec", "tosca.substitute", "@abstract.clout", "-i", "db_size=large", "--with", "single=@single.clout", "--with", "cluster=@cluster.clout", "-o", "@substituted.clout")
	s.clout(0, "exec", "tosca.allocate", "@web.clout", "--with", "inventory="+example("allocation/inventory.yaml"), "-o", "@allocated.clout")
	s.clout(0, "import", example("lamp/bpel4chor"), "-o", "@choreography.clout")
	for name := range strings.FieldsSeq("shop backup tangle partial unresolved lamp hostile substituted allocated choreography") {
		s.draw(name)
	}
	s.draw("large", "-a", "workflow=deploy")
	s.draw("huge", "-a", "workflow=undeploy")
	s.draw("crowd", "--with", "old=@fewer.clout", "-a", "workflow=install")
	s.draw("update", "--with", "old=@old.clout")
	s.draw("rolling", "--with", "old=@rolling.clout", "-i", "release=2.0", "-a", "surge=1")
	s.clout(1, "run", "install", "@old.clout", "--local", "--state", "@state")
	s.clout(0, "status", "--state", "@state", "-f", "html", "-o", "@status.html")

	stages := []stagesOf{
		s.stages("shop", "uninstall"), s.stages("lamp", "install"), s.stages("backup", "backup"), s.stages("allocated", "install"),
		s.stages("choreography", "lamp"),
		s.stages("update", "update", "--from", "@old.clout"), s.stages("rolling", "update", "--from", "@rolling.clout", "-i", "release=2.0", "-a", "surge=1"),
	}
	for at, scenario := range scenarios(t, 4) {
		name := fmt.Sprint("scenario", at)
		for i := range scenario.plan.Steps {
			if step := &scenario.plan.Steps[i]; step.Node != "" {
				step.Node = "vm"
			}
		}
		s.store(name, holding(t, scenario.plan))
		s.draw(name, "-a", "workflow=install")
		stages = append(stages, s.stages(name, "install"))
	}
	return s, stages
}
