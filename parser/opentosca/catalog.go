package opentosca

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/load/source"
)

// typeKey names a top-level definition. Its kind is the name of its element, such as NodeType.
type typeKey struct {
	kind string
	name xml.Name
}

// catalog finds definitions: in the files that the entry imports, or by name in Winery's repositories.
type catalog struct {
	xmltree.Report
	ctx    context.Context
	loader *source.Loader
	entry  *source.File

	budget  xmltree.Budget
	sources map[string]*source.File
	// roots is nil for a file that holds no definitions.
	roots   map[*source.File]*element
	defined map[typeKey]*element
	// byKind lists what has been read, in order.
	byKind map[string][]*element
	// referring has, by kind, attribute and name, the definitions that refer to a type.
	referring map[reference][]*element
}

type reference struct {
	attribute string
	typeKey
}

func newCatalog(ctx context.Context, loader *source.Loader, entry *source.File, allowed diag.Allowed) *catalog {
	return &catalog{
		Report: xmltree.Report{Allowed: allowed}, ctx: ctx, loader: loader, entry: entry,
		sources: map[string]*source.File{}, roots: map[*source.File]*element{}, defined: map[typeKey]*element{},
		byKind: map[string][]*element{}, referring: map[reference][]*element{},
	}
}

// readEntry reads the entry file and all that it imports, and returns its root.
func (c *catalog) readEntry() *element {
	root := c.read(c.entry, diag.Error)
	if root == nil {
		return nil
	}
	// OpenTOSCA reads every definitions file of an archive, and not all of them are imported.
	files := slices.Concat([]*source.File{c.entry}, c.loader.DefinitionsBeside(c.ctx, c.entry))
	seen := map[*source.File]bool{}
	for ; len(files) > 0; files = files[1:] {
		if file := files[0]; !seen[file] {
			seen[file] = true
			for e := range c.read(file, diag.Warning).All("Import") {
				files = append(files, c.imported(file, e)...)
			}
		}
	}
	return root
}

// imported returns the TOSCA file that an Import names. One that is missing counts where its types are needed.
func (c *catalog) imported(from *source.File, e *element) []*source.File {
	location := e.Attribute("location")
	if e.Attribute("importType") != toscaNamespace || location == "" {
		return nil
	}
	file, err := c.loader.Import(c.ctx, from, "", location)
	if errors.Is(err, fs.ErrNotExist) && unescaped(location) != location {
		file, err = c.loader.Import(c.ctx, from, "", unescaped(location))
	}
	if err != nil {
		c.Add(diag.Problem{Severity: diag.Warning, Code: diag.CodeUnreadable, Range: e.AttributeAt("location"), Message: err.Error()})
		return nil
	}
	return []*source.File{file}
}

func unescaped(reference string) string {
	if plain, err := url.PathUnescape(reference); err == nil {
		return plain
	}
	return reference
}

// parse reads any XML file. It returns nil after reporting a fault with the given severity.
func (c *catalog) parse(file *source.File, severity diag.Severity) *element {
	decoded := *file
	decoded.Data = xmltree.Decode(file.Data)
	c.sources[file.Name] = &decoded
	root, problem := xmltree.Parse(file.Name, decoded.Data, &c.budget)
	if problem != nil {
		if problem.Code != diag.CodeLimit {
			problem.Severity = severity
		}
		c.Add(*problem)
	}
	return root
}

// read notes the definitions of a file, once, and returns its root.
func (c *catalog) read(file *source.File, severity diag.Severity) *element {
	root, isRead := c.roots[file]
	if isRead || c.budget.IsSpent() {
		return root
	}
	if root = c.parse(file, severity); root != nil && root.Name != (xml.Name{Space: toscaNamespace, Local: "Definitions"}) {
		message := fmt.Sprintf("the file is XML, but not TOSCA 1.0: its root must be Definitions, in the namespace %s", toscaNamespace)
		c.Add(diag.Problem{Severity: severity, Code: diag.CodeWrongShape, Range: root.At, Message: message})
		root = nil
	}
	if c.roots[file] = root; root == nil {
		return nil
	}
	for _, e := range root.Children {
		c.define(e)
	}
	return root
}

func (c *catalog) define(e *element) {
	kind := e.Name.Local
	key := typeKey{kind, nameOf(e)}
	if earlier := c.defined[key]; earlier != nil {
		if key.name.Local != "" && earlier.At.File == e.At.File {
			c.Warnf(e, diag.CodeDuplicateName, "the %s %q is defined on line %d already, and that definition counts", kind, key.name.Local, earlier.At.Line)
		}
		return
	}
	c.defined[key], c.byKind[kind] = e, append(c.byKind[kind], e)
	for attribute, holder := range map[string]*element{"nodeType": e, "relationshipType": e, "typeRef": e.First("ValidSource")} {
		if holder.Attribute(attribute) != "" {
			to := reference{attribute, typeKey{kind, nameIn(holder, attribute)}}
			c.referring[to] = append(c.referring[to], e)
		}
	}
}

// nameIn reads the qualified name in an attribute. People who write XML
// themselves leave out the prefix of their own file's names.
func nameIn(e *element, attribute string) xml.Name {
	written := e.Attribute(attribute)
	name := e.Resolve(written)
	if written == name.Local && (name.Space == "" || name.Space == toscaNamespace) {
		root := e
		for root.Parent.Parent != nil {
			root = root.Parent
		}
		name.Space = root.Attribute("targetNamespace")
	}
	return name
}

// refersBy reports whether an attribute names something. Winery writes "(none)" for what has been taken away.
func refersBy(e *element, attribute string) bool {
	name := e.Attribute(attribute)
	return name != "" && !strings.HasSuffix(name, "(none)")
}

// find returns a definition, or nil.
func (c *catalog) find(key typeKey) *element {
	if found := c.defined[key]; found != nil {
		return found
	}
	file, err := c.loader.FromRepository(c.ctx, key.kind, key.name.Space, key.name.Local)
	if err != nil {
		c.Add(diag.Problem{Code: diag.CodeUnreadable, Range: diag.Range{File: c.entry.Name}, Message: err.Error()})
	}
	if file == nil {
		// A folder's name may differ from its definition's, as in a repository from a file system that ignores case.
		c.readMentioning(key.kind, key.name.Local)
		return c.defined[key]
	}
	// Its place names it, even if a slip in the file says otherwise.
	root := c.read(file, diag.Error)
	return cmp.Or(c.defined[key], root.First(key.kind))
}

// readMentioning reads the files of a kind in which an attribute ends in the name, as a repository has no index.
func (c *catalog) readMentioning(kind, name string) {
	for _, file := range c.loader.AllInRepositories(c.ctx, kind) {
		if bytes.Contains(file.Data, []byte(name+`"`)) || bytes.Contains(file.Data, []byte(name+"'")) {
			c.read(file, diag.Warning)
		}
	}
}

// referringTo returns the definitions of a kind that name a type in an attribute.
func (c *catalog) referringTo(kind, attribute string, name xml.Name) []*element {
	c.readMentioning(kind, name.Local)
	return c.referring[reference{attribute, typeKey{kind, name}}]
}

// reportMissing reports the name in an attribute, for which find had nothing.
func (c *catalog) reportMissing(severity diag.Severity, kind string, e *element, attribute string) {
	name := nameIn(e, attribute)
	problem := diag.Problem{Severity: severity, Code: diag.CodeUnknownType, Range: e.AttributeAt(attribute)}
	problem.Message = fmt.Sprintf("cannot find the %s %q in the namespace %q", kind, name.Local, name.Space)
	if name.Space == "" {
		problem.Message = fmt.Sprintf("the prefix of the %s %q is not declared", kind, e.Attribute(attribute))
	} else if len(c.Problems) < xmltree.MaxProblems {
		problem.Hint = c.hint(kind, name)
	}
	c.Add(problem)
}

func (c *catalog) hint(kind string, missing xml.Name) string {
	names := c.loader.NamesInRepositories(kind, missing.Space)
	for _, e := range c.byKind[kind] {
		name := nameOf(e)
		if name.Local == missing.Local {
			return fmt.Sprintf("there is one in the namespace %q", name.Space)
		}
		names = append(names, name.Local)
	}
	return cmp.Or(spell.Hint(missing.Local, names), "import the file that defines it, or give the Winery repository that has it with --path")
}
