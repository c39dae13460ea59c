package launch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/private"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/tofu"
)

// bindMakers copies the modules of an inventory that is given into the state. A remembered one has its copies there.
func (l *launcher) bindMakers(makers inventory.Makers, isGiven bool) bool {
	copies := map[string]string{}
	for _, earlier := range l.state.Hosts.Makers.All() {
		if !isGiven {
			copies[earlier.Module] = earlier.Copy
		}
	}
	for _, maker := range makers.All() {
		if _, isRead := copies[maker.Module]; !isRead {
			encoded, err := copyModule(maker.Module)
			if err != nil {
				l.report(diag.Problem{
					Code: diag.CodeInvalidInventory, Message: fmt.Sprintf("cannot read the module %s: %v", maker.Module, err),
					Range: diag.Range{File: l.state.Hosts.File}, Hint: "a module is a folder, and its path is relative to the inventory",
				})
			}
			copies[maker.Module] = l.keep(encoded, executor.Digest(encoded), nil)
		}
		maker.Copy = copies[maker.Module]
	}
	for _, fact := range l.state.Facts.Made() {
		if name := fact.Of.Host().String(); fact.Module.Maker != nil && (makers.Existing[fact.Of.Name()] || makers.Bound[name]) {
			l.refuse("take it out of the inventory again; only removing the node destroys its resources", "a module has made %q, and the inventory now says that it exists by other means", name)
		}
	}
	if len(copies) == 0 {
		// Only modules need to know, and there can be thousands.
		makers.Bound = nil
	}
	l.state.Hosts.Makers = makers
	return l.report()
}

// largestModule bounds what the state keeps of one.
const largestModule = 32 << 20

func copyModule(folder string) ([]byte, error) {
	files, size, hasCode := tofu.Files{}, 0, false
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		// A state is private too, so it may have the module's keys.
		switch isLeftOut := private.IsClutter(name) || private.In(os.DirFS(folder), name, entry.IsDir()).IsResult(); {
		case isLeftOut && entry.IsDir():
			return fs.SkipDir
		case isLeftOut || entry.IsDir():
			return nil
		case size > largestModule:
			return fmt.Errorf("it is larger than %d MiB", largestModule>>20)
		}
		hasCode = hasCode || path.Dir(name) == "." && slices.Contains([]string{".tf", ".tofu"}, path.Ext(strings.TrimSuffix(name, ".json")))
		files[name], err = fs.ReadFile(os.DirFS(folder), name)
		size += len(files[name])
		return err
	})
	if err == nil && !hasCode {
		err = errors.New("it has no file that ends in .tf")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == "." {
		err = failure.Err
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(files)
}

// checkMakerNames refuses an entry that names nothing. A type that this Clout does not use passes, as an inventory may serve several.
func (l *launcher) checkMakerNames(root *yamltree.Node, nodes []string) {
	var types []string
	for _, name := range data.MapAt(graph.Definitions(l.Root), "nodes").Keys() {
		types = append(types, deployment.PlainTypeName(name))
	}
	wrong := func(key *yamltree.Node, hint, format string) {
		l.report(diag.Problem{Code: diag.CodeInvalidInventory, Message: fmt.Sprintf(format, key.Text), Range: key.Range(), Hint: hint})
	}
	if existing := root.Get("existing"); existing != nil {
		for _, name := range existing.Items {
			if !slices.Contains(nodes, name.Text) {
				wrong(name, spell.Hint(name.Text, nodes), `"existing" lists %q, which is not a node of the Clout or of the deployment`)
			}
		}
	}
	for key := range root.Get("creates").Entries() {
		plain := deployment.PlainTypeName(key.Text)
		isNormative := slices.Contains([]string{"Compute", "BlockStorage", "ObjectStorage", "Network", "Port", "LoadBalancer"}, plain)
		switch hint := spell.Hint(plain, slices.Concat(nodes, types)); {
		case deployment.CreatesItself(l.Root, key.Text):
			wrong(key, "", `"creates" names node %q, which has a create of its own`)
		case isNormative || slices.Contains(nodes, key.Text) || slices.Contains(types, plain):
		case hint != "" || !strings.ContainsAny(key.Text, ".:"):
			wrong(key, hint, `"creates" names %q, which is neither a node nor a type of the Clout`)
		}
	}
}
