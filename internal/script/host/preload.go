package host

import (
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/partitura/partitura/library"
)

// libraryPrograms holds a compiler for each of the library's scripts, which all runtimes share.
var libraryPrograms sync.Map

func compilerOf(name string) (compiler func() (*goja.Program, error), wasKnown bool) {
	stored, wasKnown := libraryPrograms.LoadOrStore(name, sync.OnceValues(func() (*goja.Program, error) {
		source, _ := library.Script(name)
		return compile(name, source)
	}))
	return stored.(func() (*goja.Program, error)), wasKnown
}

// libraryProgram compiles a script of the library, while another core starts on those that it will require.
func libraryProgram(name string) (*goja.Program, error) {
	compiler, wasKnown := compilerOf(name)
	if !wasKnown {
		go preloadRequired(name)
	}
	return compiler()
}

// Preload has a script of the library compiled in the background, with those
// that it always requires. On a small template that is most of the script's time.
func Preload(name string) {
	go preload(name)
}

func preload(name string) {
	if _, ok := library.Script(name); !ok {
		return
	}
	if compiler, wasKnown := compilerOf(name); !wasKnown {
		// The run that needs the script reports its fault.
		_, _ = compiler()
		preloadRequired(name)
	}
}

// preloadRequired reads the lines with which a module begins. Whatever it misses is compiled when it is needed.
func preloadRequired(name string) {
	source, _ := library.Script(name)
	for line := range strings.Lines(source) {
		if _, call, ok := strings.Cut(line, " = require('."); ok && strings.HasPrefix(line, "const ") {
			reference, _, _ := strings.Cut(call, "'")
			preload(relativeName(name, "."+reference))
		}
	}
}
