package deployment

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/checksum"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/load/source"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
)

// remoteFile is a FILE that a run fetches, with the Clout that has it.
type remoteFile struct {
	described *data.Map
	in        *topology
}

// fileOf returns the file that a FILE describes, if it can travel with an operation.
func (t *topology) fileOf(name string, described *data.Map) (executor.File, error) {
	from := cmp.Or(data.StringAt(described, graph.SourcePathKey), name)
	file := executor.FileAt(from, data.StringAt(described, graph.DigestKey))
	switch file.IsFolder = data.BoolAt(described, graph.FolderKey); {
	case file.Digest != "":
	case file.IsFolder:
		return file, fmt.Errorf("the folder %q is not in the Clout; tosca compile has a warning that says why", name)
	case source.IsFetchable(from):
		// Its content is not known yet, so it goes by what is asked of it.
		file.Digest = "url:" + executor.Digest([]byte(from+"\n"+data.StringAt(described, graph.ChecksumKey)))
		t.run.remote[file.Digest] = remoteFile{described, t}
	case strings.Contains(from, "://"):
		return file, fmt.Errorf("the file %q is not at an http or https URL, and a run fetches no others", name)
	default:
		return file, fmt.Errorf("the file %q was not found beside the template when it was compiled; put it there and compile again", name)
	}
	return file, nil
}

// sumOf returns the checksum of a FILE, or nil if it has none.
func sumOf(described *data.Map) (*checksum.Sum, error) {
	if !described.Has(graph.ChecksumKey) {
		return nil, nil
	}
	sum, err := checksum.Parse(data.StringAt(described, graph.ChecksumAlgorithmKey), data.StringAt(described, graph.ChecksumKey))
	return &sum, err
}

// Download is how to get a file that is not in the Clout. Its content belongs in Files.Extra.
type Download struct {
	URL string
	// Credential and Sum may be nil.
	Credential *source.Credential
	Sum        *checksum.Sum
}

// DownloadOf returns nil unless a file of a request is remote.
func (r *Run) DownloadOf(file executor.File) (*Download, error) {
	remote, ok := r.remote[file.Digest]
	if !ok {
		return nil, nil
	}
	sum, err := sumOf(remote.described)
	download := &Download{URL: data.StringAt(remote.described, graph.SourcePathKey), Sum: sum}
	if written := remote.described.Get(graph.CredentialKey); written != nil && err == nil {
		var plain any
		plain, err = valueOf(remote.in.evaluator.Evaluate(written, remote.in.focus(nil, nil)))
		r.Masker.Learn(graph.CredentialKey, plain)
		fields, _ := plain.(*data.Map)
		download.Credential = &source.Credential{
			Protocol: data.StringAt(fields, "protocol"), TokenType: data.StringAt(fields, "token_type"),
			User: data.StringAt(fields, "user"), Token: data.StringAt(fields, "token"),
		}
	}
	return download, err
}

// addCode gives a request an operation's implementation, and what that needs beside it.
func (t *topology) addCode(request *executor.Request, o operation) error {
	implementation := data.StringAt(o.data, graph.ImplementationKey)
	if implementation == "" {
		return errors.New("its operation has no implementation")
	}
	names := slices.Concat([]any{implementation}, data.ListAt(o.data, graph.DependenciesKey), data.ListAt(o.data, graph.CompanionsKey))
	for i, item := range names {
		name, _ := item.(string)
		described := data.MapAt(o.data, graph.FilesKey, name)
		file, err := t.fileOf(name, described)
		if err == nil {
			request.Files = append(request.Files, file)
		} else if path.IsAbs(file.Path) {
			err = expectOnHost(request, file.Path, described)
		}
		if err == nil && i == 0 {
			request.Program = file.Path
			request.Kind, err = t.run.kindOf(name, file, described)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func expectOnHost(request *executor.Request, name string, described *data.Map) error {
	sum, err := sumOf(described)
	if err != nil {
		return fmt.Errorf("the file %q: %w", name, err)
	}
	if sum != nil {
		if request.Checksums == nil {
			request.Checksums = map[string]checksum.Sum{}
		}
		request.Checksums[name] = *sum
	}
	return nil
}

func (r *Run) kindOf(name string, file executor.File, described *data.Map) (executor.Kind, error) {
	content, _ := r.Files.Embedded(file.Digest)
	if _, isRemote := r.remote[file.Digest]; isRemote {
		// Not every machine that decides a run has the content, so the executor reads this line.
		content = "#!"
	}
	switch kind := KindOf(file.Path, graph.TypeName(described), content); {
	case file.IsFolder && kind != executor.Module:
		return "", fmt.Errorf("%q is a folder, which cannot be run", name)
	case kind == "":
		return "", fmt.Errorf(`%q is not a shell script (.sh), a Python script (.py), a playbook (.yml, .yaml) or a module (.tf), and has no "#!" line`, name)
	default:
		return kind, nil
	}
}

// KindOf tells what runs a file, by its artifact type, its name or its content. It may be nothing.
func KindOf(file, artifactType, content string) executor.Kind {
	for _, sign := range []string{strings.ToLower(artifactType), strings.ToLower(path.Ext(file))} {
		switch {
		case strings.Contains(sign, "ansible") || sign == ".yml" || sign == ".yaml":
			return executor.Ansible
		case strings.Contains(sign, "terraform") || strings.Contains(sign, "opentofu") || sign == ".tf":
			return executor.Module
		case strings.HasSuffix(sign, "python") || sign == ".py":
			return executor.Python
		case strings.HasSuffix(sign, "bash") || sign == ".sh":
			return executor.Shell
		}
	}
	if strings.HasPrefix(content, "#!") || path.IsAbs(file) {
		return executor.Executable
	}
	return ""
}
