package parser

import (
	"bytes"
	"path"
	"strings"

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

// findCompanions returns the folders that an implementation uses without naming them.
func (a *artifactDef) findCompanions() []*normal.File {
	if a.companions != nil {
		return a.companions
	}
	var names []string
	switch a.companions = []*normal.File{}; {
	case a.isModule():
		names = []string{"."}
	case a.isPlaybook():
		names = playbookFolders()
	}
	for _, name := range names {
		if folder := a.beside(name); folder != nil && folder.IsFolder {
			a.companions = append(a.companions, folder)
		}
	}
	return a.companions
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
