package diag_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	jsast "github.com/dop251/goja/ast"
	jsparser "github.com/dop251/goja/parser"

	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/tools/explain"
)

// TestCodesAreExplained holds the explanations to the source. A code is a string
// that is given to a field, a parameter or a variable named "code", or a
// constant of codes.go that other Go code uses.
func TestCodesAreExplained(t *testing.T) {
	unexplained := codesIn(t, testenv.Root(t))
	for _, e := range explain.All() {
		if unexplained[e.Code] == "" {
			t.Errorf("%q is explained twice, or nothing reports it: remove it, or name what holds it \"code\"", e.Code)
		}
		delete(unexplained, e.Code)
	}
	for _, code := range slices.Sorted(maps.Keys(unexplained)) {
		t.Errorf("%s reports %q: use a code that means the same, or explain it in internal/tools/explain/codes", unexplained[code], code)
	}
}

func TestManualListsTheCodes(t *testing.T) {
	var lists strings.Builder
	topic := ""
	for _, e := range explain.All() {
		if e.Topic != topic {
			topic = e.Topic
			fmt.Fprintf(&lists, "\n### %s\n\n", topic)
		}
		fmt.Fprintf(&lists, "- `%s`: %s\n", e.Code, e.Summary)
	}
	testenv.Generated(t, "docs/problems.md", "codes", lists.String()[1:])
}

// codesIn returns each code with a file that uses it.
func codesIn(t *testing.T, root string) map[string]string {
	goPackages, scripts := map[string]map[string]any{}, map[string]any{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil:
		case entry.IsDir() && name != "." && (name[0] == '.' || slices.Contains([]string{"node_modules", "testdata", "examples", "dist"}, entry.Name())):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			if goPackages[filepath.Dir(name)] == nil {
				goPackages[filepath.Dir(name)] = map[string]any{}
			}
			goPackages[filepath.Dir(name)][name], err = parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		case strings.HasSuffix(name, ".js"):
			var src []byte
			if src, err = os.ReadFile(path); err == nil {
				// A module may return from its top level.
				scripts[name], err = jsparser.ParseFile(nil, name, "(function () {"+string(src)+"\n})", 0)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	used := map[string]string{}
	for _, files := range goPackages {
		findCodes(used, files, (*finder).visitGo)
	}
	findCodes(used, scripts, (*finder).visitJS)
	return used
}

type finder struct {
	// takers gives the place of the code among the parameters of a function, or the fields of a structure.
	takers map[string][]int
	// shadowed holds the functions of the script at hand that take no code, whatever their namesakes do.
	shadowed map[string]bool
	found    func(code string)
}

func findCodes(used map[string]string, files map[string]any, visit func(*finder, any)) {
	isCode := regexp.MustCompile(`^[a-z]+(-[a-z]*)*$`).MatchString
	f := &finder{takers: map[string][]int{}}
	shadowed := map[string]map[string]bool{}
	for _, isLearning := range []bool{true, false} {
		for name, tree := range files {
			if isLearning {
				shadowed[name] = map[string]bool{}
			}
			f.shadowed = shadowed[name]
			f.found = func(code string) {
				if !isLearning && isCode(code) {
					used[code] = name
				}
			}
			walk(reflect.ValueOf(tree), func(node any) { visit(f, node) })
		}
	}
}

// walk visits the nodes of a tree of either language.
func walk(v reflect.Value, visit func(node any)) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			visit(v.Interface())
			walk(v.Elem(), visit)
		}
	case reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			// A DeclarationList repeats parts of a body.
			if field := v.Type().Field(i); field.IsExported() && field.Name != "DeclarationList" {
				walk(v.Field(i), visit)
			}
		}
	}
}

// nameOf returns the last name in an expression, or "".
func nameOf(node any) string {
	switch n := node.(type) {
	case *ast.Ident:
		return n.Name
	case *ast.SelectorExpr:
		return n.Sel.Name
	case *jsast.Identifier:
		return n.Name.String()
	case *jsast.DotExpression:
		return n.Identifier.Name.String()
	case *jsast.StringLiteral:
		return n.Value.String()
	}
	return ""
}

// take notes the strings that an expression may come to.
func (f *finder) take(node any) {
	switch n := node.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(n.Value)
		f.found(text)
	case *ast.BinaryExpr:
		f.take(n.X)
	case *jsast.StringLiteral:
		f.found(n.Value.String())
	case *jsast.TemplateLiteral:
		f.found(n.Elements[0].Literal)
	case *jsast.ConditionalExpression:
		f.take(n.Consequent)
		f.take(n.Alternate)
	}
}

func (f *finder) assign(target, value any) {
	if strings.EqualFold(nameOf(target), "code") {
		f.take(value)
	}
}

func (f *finder) declare(taker any, names []string) {
	if i := slices.Index(names, "code"); i >= 0 {
		f.takers[nameOf(taker)] = append(f.takers[nameOf(taker)], i)
	}
}

func pass[T any](f *finder, taker any, arguments []T) {
	for _, i := range f.takers[nameOf(taker)] {
		if i < len(arguments) && !f.shadowed[nameOf(taker)] {
			f.take(arguments[i])
		}
	}
}

func (f *finder) visitGo(node any) {
	declare := func(taker any, fields *ast.FieldList) {
		var names []string
		for _, field := range fields.List {
			for _, name := range field.Names {
				names = append(names, name.Name)
			}
		}
		f.declare(taker, names)
	}
	switch n := node.(type) {
	case *ast.FuncDecl:
		declare(n.Name, n.Type.Params)
	case *ast.TypeSpec:
		if structure, ok := n.Type.(*ast.StructType); ok {
			declare(n.Name, structure.Fields)
		}
	case *ast.SelectorExpr:
		if name, ok := strings.CutPrefix(n.Sel.Name, "Code"); ok && nameOf(n.X) == "diag" {
			f.found(strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(name, "-$0")))
		}
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			if function, ok := value.(*ast.FuncLit); ok {
				declare(n.Lhs[i], function.Type.Params)
			}
			f.assign(n.Lhs[i], value)
		}
	case *ast.KeyValueExpr:
		f.assign(n.Key, n.Value)
	case *ast.CallExpr:
		pass(f, n.Fun, n.Args)
	case *ast.CompositeLit:
		pass(f, n.Type, n.Elts)
	}
}

func (f *finder) visitJS(node any) {
	declare := func(taker, function any) {
		var parameters *jsast.ParameterList
		switch function := function.(type) {
		case *jsast.FunctionLiteral:
			parameters = function.ParameterList
		case *jsast.ArrowFunctionLiteral:
			parameters = function.ParameterList
		default:
			return
		}
		var names []string
		for _, parameter := range parameters.List {
			names = append(names, nameOf(parameter.Target))
		}
		f.shadowed[nameOf(taker)] = !slices.Contains(names, "code")
		f.declare(taker, names)
	}
	switch n := node.(type) {
	case *jsast.FunctionDeclaration:
		declare(n.Function.Name, n.Function)
	case *jsast.MethodDefinition:
		declare(n.Key, n.Body)
	case *jsast.Binding:
		declare(n.Target, n.Initializer)
		f.assign(n.Target, n.Initializer)
	case *jsast.PropertyKeyed:
		f.assign(n.Key, n.Value)
	case *jsast.CallExpression:
		pass(f, n.Callee, n.ArgumentList)
	}
}
