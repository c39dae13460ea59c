package frozen_test

import (
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/partitura/partitura/internal/cli"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/library"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"clout": func() { os.Exit(cli.Clout()) },
		"tosca": func() { os.Exit(cli.Tosca()) },
	})
}

// checkRecord holds lines to a record of what the released manual shows. What is new needs no
// recording until a release, when RECORD_RELEASE=1 adds the lines whose last name the manual has.
func checkRecord(t *testing.T, name string, lines []string) {
	t.Helper()
	path := filepath.Join(testenv.Root(t), "testdata", "frozen", name)
	recorded := strings.Split(strings.TrimSpace(read(t, path)), "\n")
	for _, line := range recorded {
		if !slices.Contains(lines, line) {
			t.Errorf("released, and now changed or gone: %s", line)
		}
	}
	if os.Getenv("RECORD_RELEASE") == "" {
		return
	}
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*.md"))
	guides, _ := filepath.Glob(filepath.Join(testenv.Root(t), "docs", "*", "*.md"))
	words := map[string]bool{}
	for _, page := range append(pages, guides...) {
		for _, word := range regexp.MustCompile(`[\w-]+`).FindAllString(read(t, page), -1) {
			words[word] = true
		}
	}
	// The manual sends readers to `go doc` for the types, fields and constants of the functions that it names.
	subject := regexp.MustCompile(`^(?:\w+: func (?:\(.*?\) )?|function |const |script tosca\.)(\w+)| (--?[\w-]+)`)
	for _, line := range lines {
		if match := subject.FindStringSubmatch(line); (match == nil || words[match[1]+match[2]]) && !strings.Contains(line, "const Code") {
			recorded = append(recorded, line)
		}
	}
	if err := os.WriteFile(path, []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(recorded))), "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestGoAPI(t *testing.T) {
	var paths []string
	for _, promised := range []string{"clout", "compiler", "diag", "js", "internal/script/host"} {
		files, _ := filepath.Glob(filepath.Join(testenv.Root(t), promised, "*.go"))
		paths = append(paths, files...)
	}
	aliased := regexp.MustCompile(`^(type|field) (Document|File|Inputs|Options)\b`)
	var lines []string
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		for _, declaration := range file.Decls {
			for _, line := range describe(declaration) {
				if file.Name.Name != "host" {
					lines = append(lines, file.Name.Name+": "+line)
				} else if aliased.MatchString(line) {
					lines = append(lines, "js: "+line)
				}
			}
		}
	}
	checkRecord(t, "go-api.txt", lines)
}

func show(node any) string {
	var text strings.Builder
	_ = printer.Fprint(&text, token.NewFileSet(), node)
	return strings.Join(strings.Fields(text.String()), " ")
}

// typesOf leaves out the names, which callers do not depend on.
func typesOf(fields *ast.FieldList) string {
	var types []string
	if fields != nil {
		for _, field := range fields.List {
			types = append(types, slices.Repeat([]string{show(field.Type)}, max(1, len(field.Names)))...)
		}
	}
	return strings.Join(types, ", ")
}

// describe gives each field of a struct a line of its own, so that one can be added.
func describe(declaration ast.Decl) (lines []string) {
	if function, ok := declaration.(*ast.FuncDecl); ok {
		name := function.Name.Name
		if receiver := typesOf(function.Recv); receiver != "" && !ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return nil
		} else if receiver != "" {
			name = "(" + receiver + ") " + name
		}
		return []string{"func " + name + "(" + typesOf(function.Type.Params) + ") (" + typesOf(function.Type.Results) + ")"}
	}
	group := declaration.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			lines = append(lines, group.Tok.String()+" "+show(&ast.ValueSpec{Names: spec.Names, Type: spec.Type, Values: spec.Values}))
		case *ast.TypeSpec:
			if spec.Assign.IsValid() {
				continue
			}
			structure, ok := spec.Type.(*ast.StructType)
			if !ok {
				lines = append(lines, "type "+spec.Name.Name+" "+show(spec.Type))
				continue
			}
			lines = append(lines, "type "+spec.Name.Name+" struct")
			for _, field := range structure.Fields.List {
				for _, name := range field.Names {
					lines = append(lines, "field "+spec.Name.Name+"."+name.Name+" "+show(field.Type))
				}
			}
		}
	}
	return lines
}

func TestHostAPI(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(testenv.Root(t), "library", "scripts", "host.d.ts"))
	if err != nil {
		t.Fatal(err)
	}
	var lines, names []string
	for _, match := range regexp.MustCompile(`(?s)export ((?:const|function) (\w+).*?);\n`).FindAllStringSubmatch(string(text), -1) {
		lines, names = append(lines, strings.Join(strings.Fields(match[1]), " ")), append(names, match[2])
	}
	for _, name := range library.ScriptNames() {
		if strings.Count(name, ".") == 1 {
			lines = append(lines, "script "+name)
		}
	}
	checkRecord(t, "host-api.txt", lines)

	script := filepath.Join(t.TempDir(), "names.js")
	if err := os.WriteFile(script, []byte(`const api = require('partitura'); api.output(Object.keys(api).sort().join(' '));`), 0o644); err != nil {
		t.Fatal(err)
	}
	empty := run(t, "tosca_definitions_version: tosca_2_0", "tosca", "compile")
	if got := strings.Fields(run(t, empty, "clout", "exec", script)); !slices.Equal(got, slices.Compact(slices.Sorted(slices.Values(names)))) {
		t.Errorf("the host offers %v, and host.d.ts declares %v", got, names)
	}
}

func run(t *testing.T, input string, words ...string) string {
	t.Helper()
	var messages strings.Builder
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Stdin, command.Stderr = strings.NewReader(input), &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", words, err, messages.String())
	}
	return string(output)
}

func TestFlags(t *testing.T) {
	subcommand := regexp.MustCompile(`(?m)^  (\w+)  +\S`)
	flag := regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S+)?`)
	var lines []string
	for queue := []string{"tosca", "clout"}; len(queue) > 0; queue = queue[1:] {
		command := queue[0]
		help := run(t, "", append(strings.Fields(command), "--help")...)
		lines = append(lines, command)
		_, commands, _ := strings.Cut(help, "\nAvailable Commands:\n")
		commands, _, _ = strings.Cut(commands, "\n\n")
		for _, match := range subcommand.FindAllStringSubmatch(commands, -1) {
			if match[1] != "help" && match[1] != "completion" {
				queue = append(queue, command+" "+match[1])
			}
		}
		_, flags, _ := strings.Cut(help, "\nFlags:\n")
		for _, match := range flag.FindAllStringSubmatch(flags, -1) {
			takes := ""
			if match[3] != "" {
				takes = " VALUE"
			}
			if lines = append(lines, command+" "+match[2]+takes); match[1] != "" {
				lines = append(lines, command+" "+match[1]+" is "+match[2])
			}
		}
	}
	checkRecord(t, "flags.txt", lines)
}
