// Package compiler turns a TOSCA service template into a Clout.
package compiler

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/eval"
	"github.com/partitura/partitura/internal/script/host"
	"github.com/partitura/partitura/js"
	"github.com/partitura/partitura/parser"
)

// Options say how to compile. The zero value reads the operating system's
// files, and resolves.
type Options struct {
	// Inputs are values for the topology's inputs.
	Inputs js.Inputs
	// Template picks one of a CSAR's Other-Definitions in place of its entry
	// file, by its path in the archive or its number from 1.
	Template string
	// Paths are folders in which imports and profiles are also sought.
	Paths []string
	// URLMap replaces a URL, or its start, before it is read.
	URLMap map[string]string
	// Quirks name the departures from the specification to allow.
	Quirks []string
	// Strict turns warnings into errors.
	Strict bool
	// Allow turns the errors of these codes into warnings, which Strict leaves as they are.
	Allow diag.Allowed
	// Offline reads remote files from the cache alone.
	Offline bool
	// Unresolved leaves the requirements without relationships.
	Unresolved bool
	// Coerce replaces the values with plain data.
	Coerce bool
	// Stdin is what the entry "-" reads.
	Stdin io.Reader
	// FS, if set, is read in place of the operating system's files.
	FS fs.FS
	// Opened, if set, is told the path of each local file that is read, perhaps from several goroutines.
	Opened func(path string)
	// Timeout limits each script that runs. Zero is the default limit.
	Timeout time.Duration
}

// Compile reads the template, archive or URL named by entry. The Clout is nil
// if any of the problems is an error. It is safe for concurrent use.
func Compile(ctx context.Context, entry string, options Options) (*clout.Clout, diag.Problems) {
	c := &compilation{options: options}
	result := c.compile(ctx, entry)
	problems := c.finish()
	if problems.HasErrors() {
		return nil, problems
	}
	return result, problems
}

// Validate makes every check that needs no unbound input. With Coerce, an
// input that is needed and unbound is an error too.
func Validate(ctx context.Context, entry string, options Options) diag.Problems {
	c := &compilation{options: options, validating: true}
	c.compile(ctx, entry)
	return c.finish()
}

// compilation is one run of the pipeline.
type compilation struct {
	options    Options
	validating bool
	problems   diag.Problems
	// entry is the name that problems have for the entry file.
	entry string
	// parsed is without its Template, which the Clout has replaced.
	parsed parser.Result
	// unbound is the Clout before its inputs are given.
	unbound *data.Map
	// trees is kept only if the parser has found problems, as scrub then reads their files again.
	trees *yamltree.Cache
}

func (c *compilation) compile(ctx context.Context, entry string) *clout.Clout {
	if !c.options.Unresolved {
		host.Preload("tosca.resolve")
	}
	root := c.read(ctx, entry)
	if ctx.Err() != nil {
		// What was not read in time would only cause false problems.
		c.problems = diag.Problems{{Code: diag.CodeCanceled, Message: "the compiler was stopped: " + context.Cause(ctx).Error()}}
		return nil
	}
	if c.unbound = root; root == nil {
		return nil
	}
	result := c.checkAndResolve(ctx, root)
	if result != nil && c.validating {
		c.verifyWorkflows(ctx, result)
		c.warnOfUnplannable(ctx, result)
		c.warnOfAbsentScripts(root)
	}
	if result != nil && c.options.Coerce {
		result = c.coerce(ctx, result)
	}
	return result
}

// read returns the unresolved Clout, which is partial where there are errors.
func (c *compilation) read(ctx context.Context, entry string) *data.Map {
	quirks, problems := quirk.NewSet(c.options.Quirks)
	if c.problems = slices.Concat(problems, c.options.Allow.Check()); len(c.problems) > 0 {
		return nil
	}
	o := c.options
	loader := source.NewLoader(source.Options{Paths: o.Paths, URLMap: o.URLMap, Offline: o.Offline, Stdin: o.Stdin, FS: o.FS, Opened: o.Opened})
	file, err := loader.Entry(ctx, entry)
	if err == nil && o.Template != "" {
		file, err = loader.Other(ctx, file, o.Template)
	}
	if err != nil {
		if !errors.As(err, &c.problems) {
			c.problems = diag.Problems{{Code: diag.CodeUnreadable, Message: err.Error()}}
		}
		return nil
	}
	c.entry = file.Name
	reading := parser.Options{Quirks: quirks, Allow: o.Allow}
	c.parse(ctx, loader, file, reading)
	template := c.parsed.Template
	if c.problems, c.parsed.Template = c.parsed.Problems, nil; template == nil {
		return nil
	}
	root, problems := build(template)
	c.problems = append(c.problems, problems...)
	if !o.Coerce && !c.problems.HasErrors() {
		c.carryImplementations(ctx, root, loader, file, reading)
	}
	return eval.Allow(root, c.parsed.Allowed)
}

func (c *compilation) parse(ctx context.Context, loader *source.Loader, file *source.File, options parser.Options) {
	options.Trees = yamltree.CacheOf(ctx)
	if c.parsed = parser.Parse(ctx, loader, file, options); len(c.parsed.Problems) > 0 {
		c.trees = options.Trees
	}
}

// checkAndResolve binds the inputs, and then resolves while it checks the calls.
// The resolver's answer counts only if that check passes, so timing changes nothing.
func (c *compilation) checkAndResolve(ctx context.Context, root *data.Map) *clout.Clout {
	bind := host.Bind
	if c.validating || c.options.Coerce {
		bind = host.BindPlain
	}
	bound, problems := bind(ctx, root, c.options.Inputs, c.options.Timeout)
	c.problems = append(c.problems, problems...)
	unresolved := (*clout.Clout)(bound)

	ctx, cancel := context.WithCancel(ctx)
	var resolving sync.WaitGroup
	defer resolving.Wait()
	defer cancel()
	var resolved *js.Result
	if !c.options.Unresolved && !c.problems.HasErrors() {
		resolving.Go(func() {
			resolved, problems = js.Run(ctx, unresolved, "tosca.resolve", js.Options{Timeout: c.options.Timeout})
		})
	}
	if c.problems = append(c.problems, eval.CheckStatic(root)...); c.problems.HasErrors() {
		return nil
	}
	if c.options.Unresolved {
		return unresolved
	}
	resolving.Wait()
	return c.takeResolution(unresolved, resolved, problems)
}

// takeResolution leaves the Clout as it is, with a warning, if resolution waits for an input.
func (c *compilation) takeResolution(unresolved *clout.Clout, result *js.Result, problems diag.Problems) *clout.Clout {
	defer func() { c.problems = append(c.problems, problems...) }()
	if result != nil {
		return result.Clout
	}
	for _, problem := range problems {
		if c.options.Coerce || problem.Severity == diag.Error && problem.Code != diag.CodeUnboundInput {
			return nil
		}
	}
	consequence := "the Clout is written unresolved"
	if c.validating {
		consequence = "the requirements were not checked"
	}
	for i, problem := range problems {
		if problem.Severity == diag.Error {
			problems[i].Severity = diag.Warning
			problems[i].Notes = append(problems[i].Notes, diag.Note{Message: consequence})
		}
	}
	return unresolved
}

func (c *compilation) coerce(ctx context.Context, from *clout.Clout) *clout.Clout {
	if c.options.Unresolved {
		// tosca.coerce would resolve first.
		root := (*data.Map)(from)
		coerced, problems := eval.New(root, eval.Options{Scripts: host.NewScripts(ctx, root, c.options.Timeout)}).Coerce()
		c.problems = append(c.problems, problems...)
		return (*clout.Clout)(coerced)
	}
	result, problems := js.Run(ctx, from, "tosca.coerce", js.Options{Timeout: c.options.Timeout})
	if c.problems = append(c.problems, problems...); result == nil {
		return nil
	}
	return result.Clout
}

// finish readies the problems for the user, who knows files by where they lie
// and not by their names in the Clout.
func (c *compilation) finish() diag.Problems {
	problems := c.parsed.Independent(c.problems).Sorted().WithExcerpts(func(name string) []byte {
		if file := c.parsed.Sources[name]; file != nil {
			return yamltree.Decode(file.Data)
		}
		for _, document := range c.options.Inputs.Files {
			if document.File == name {
				return yamltree.Decode(document.Data)
			}
		}
		return nil
	})
	c.scrub(problems)
	display := func(at *diag.Range) {
		if file := c.parsed.Sources[at.File]; file != nil {
			at.File = file.Display
		}
	}
	for i := range problems {
		problem := &problems[i]
		problem.Imported = problem.Range.File != c.entry && c.parsed.Sources[problem.Range.File] != nil
		display(&problem.Range)
		for j := range problem.Notes {
			display(&problem.Notes[j].Range)
		}
	}
	if c.options.Strict {
		return c.options.Allow.Strict(problems)
	}
	return problems
}
