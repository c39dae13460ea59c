package parser

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/load/private"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/normal"
)

// playbookFolders are those in which Ansible looks beside a playbook.
func playbookFolders() []string {
	return []string{
		"roles", "templates", "files", "vars", "group_vars", "host_vars", "library", "tasks", "handlers",
		"module_utils", "action_plugins", "filter_plugins", "lookup_plugins", "test_plugins",
	}
}

// isPlaybook goes by the content too, as many YAML files are implementations of other kinds.
func (a *artifactDef) isPlaybook() bool {
	located := a.locate()
	text, extension := a.file.attachments.Get(located.Digest), strings.ToLower(path.Ext(located.Name))
	isNamedSo := extension == ".yml" || extension == ".yaml" || a.typeNameHas("ansible")
	return isNamedSo && !located.IsFolder && (bytes.Contains(text, []byte("hosts")) || bytes.Contains(text, []byte("import_playbook")))
}

func (a *artifactDef) isModule() bool {
	located := a.locate()
	isNamedSo := path.Ext(located.Name) == ".tf" || a.typeNameHas("terraform") || a.typeNameHas("opentofu")
	return isNamedSo && !located.IsFolder && located.Digest != ""
}

func (a *artifactDef) typeNameHas(word string) bool {
	t := a.locate().ArtifactType
	return t != nil && strings.Contains(strings.ToLower(t.Name), word)
}

// findCompanions returns what an implementation uses without naming them.
func (a *artifactDef) findCompanions() []*normal.File {
	if a.companions != nil {
		return a.companions
	}
	var names []string
	switch a.companions = []*normal.File{}; {
	case a.isModule():
		names = a.moduleEntries()
	case a.isPlaybook():
		names = playbookFolders()
	}
	for _, name := range names {
		if found := a.beside(name); found != nil && (found.IsFolder || a.isModule()) {
			a.companions = append(a.companions, found)
		}
	}
	return a.companions
}

// moduleEntries returns the entries of a module's folder that travel. What a user keeps there for other
// ends may hold secrets: a private file, or beside the template any file, such as its inputs. Those travel only if the code names them.
func (a *artifactDef) moduleEntries() (names []string) {
	// An artifact in a repository takes all, and attaching the whole folder also reports what cannot be read.
	whole, located, loader := []string{"."}, a.locate(), a.file.loader
	primary, found, _ := loader.Attach(a.file.source, "", located.Name)
	if !found || a.repository != nil {
		return whole
	}
	waiting, err := loader.Neighbours(primary)
	if err != nil {
		return whole
	}
	isShared := path.Dir(located.SourcePath) == "."
	var code []byte
	// A folder that is taken brings code that may name more, and private files that may be named.
	for known := -1; known < len(names); {
		known = len(names)
		for _, name := range slices.Sorted(maps.Keys(waiting)) {
			reason := waiting[name]
			isWanted := isOfOpenTofu(name) || mentions(code, name)
			if reason.IsResult() || !isWanted && (isShared || reason != "") {
				continue
			}
			entry, found, _ := loader.Attach(a.file.source, "", path.Join(path.Dir(located.Name), name))
			if !found && reason == "" {
				return whole
			}
			if !isWanted && !entry.IsFolder && entry.Embedded && private.OfFile(name, entry.Data) != "" {
				continue
			}
			delete(waiting, name)
			names, code = append(names, path.Clean(name)), append(code, codeIn(name, entry)...)
			for _, left := range entry.Omissions {
				waiting[name+left.Name] = left.Reason
			}
		}
	}
	slices.Sort(names)
	return names
}

// codeIn returns the text of the files for OpenTofu that a file or a folder has.
func codeIn(name string, entry source.Attachment) (code []byte) {
	if isOfOpenTofu(name) {
		return entry.Data
	}
	for _, member := range entry.Members {
		code = append(code, codeIn(path.Base(member.Name), member)...)
	}
	return code
}

// mentions reports whether a module's code has a path to a file, or to a folder if the name ends in a slash.
func mentions(code []byte, name string) bool {
	bare, isFolder := strings.CutSuffix(name, "/")
	mention := `[^\w.-]` + regexp.QuoteMeta(bare) + `[^\w.-]`
	if isFolder {
		mention = `/` + regexp.QuoteMeta(bare) + `"|[^\w.-]` + regexp.QuoteMeta(bare) + `/`
	}
	isNamed, _ := regexp.Match(mention, code)
	return isNamed
}

// isOfOpenTofu reports whether OpenTofu reads a file of a module unasked.
func isOfOpenTofu(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return slices.Contains([]string{".tf", ".tofu"}, path.Ext(name)) || name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars") || name == ".terraform.lock.hcl"
}

// beside returns what lies in the folder of the artifact's file, or nil.
func (a *artifactDef) beside(name string) *normal.File {
	located := a.locate()
	wanted := &normal.File{Name: path.Join(path.Dir(located.Name), name)}
	var repositoryURL string
	if a.repository != nil {
		repositoryURL = a.repository.url
	}
	// The same name may also be found from the root, which is not beside it.
	near, found, err := a.file.loader.Attach(a.file.source, repositoryURL, wanted.Name)
	if !found && err == nil || path.Clean(near.Name) != path.Join(path.Dir(located.SourcePath), name) {
		return nil
	}
	a.attach(wanted, repositoryURL)
	return wanted
}

// lendFolder lets a dependency that is nowhere else be found beside a playbook.
func (a *artifactDef) lendFolder(dependency *artifactDef) {
	name := dependency.name.Text
	if dependency.located != nil || dependency.repository != nil || dependency.checksum != "" || path.IsAbs(name) || !a.isPlaybook() {
		return
	}
	if _, found, err := dependency.file.loader.Attach(dependency.file.source, "", name); !found && err == nil {
		if dependency.located = a.beside(name); dependency.located != nil {
			dependency.located.Name = name
		}
	}
}
