package executor

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/lazy"
)

// OpenTOSCA asks for a script to be run as OpenTOSCA's container runs it: in the user's
// home, with its artifacts in the folder there that the input CSAR names.
type OpenTOSCA struct {
	// Outputs are those that it prints as NAME=VALUE lines.
	Outputs []string `json:"outputs,omitempty"`
	// Node is the ID of the instance whose operation it is.
	Node string `json:"node"`
}

// A script with outputs prints to a file, as a server that it leaves running would hold a pipe open.
const printedOutputs = `"$@" >"$TOSCA_WORKDIR/.printed"
status=$?
while IFS= read -r line || [ -n "$line" ]; do
  case $line in
  %s) printf '%%s\n' "$line" >>"$TOSCA_OUTPUTS" ;;
  *) printf '%%s\n' "$line" ;;
  esac
done <"$TOSCA_WORKDIR/.printed"
exit $status
`

// wayToTheRoot is what stands before a file's path in its archive or repository.
var wayToTheRoot = lazy.Regexp(`^(` + above + `/|@path\d+/)*`)

// adapt puts a script of ours around the request's, and returns the inputs as that one expects them.
func (j *job) adapt(request Request) ([]Input, error) {
	inputs := slices.Clone(request.Inputs)
	at := slices.IndexFunc(inputs, func(input Input) bool { return input.Name == "CSAR" })
	if at < 0 || !filepath.IsLocal(inputs[at].Text) {
		return nil, fmt.Errorf("the input %q must name a folder in the user's home", "CSAR")
	}
	archive := inputs[at].Text
	inArchive := func(name string) string { return `"$HOME"/` + quote(path.Join(archive, name)) }
	lines := []string{"set -e", "mkdir -p " + inArchive(".")}
	for _, file := range request.Files {
		if !file.IsArtifact {
			continue
		}
		name := wayToTheRoot().ReplaceAllString(file.Path, "")
		lines = append(lines, "mkdir -p "+inArchive(path.Dir(name)), "cp -Rf ./"+quote(file.Path)+" "+inArchive(path.Dir(name)))
		for i, input := range inputs {
			if input.Name == "DAs" {
				inputs[i].Text = strings.ReplaceAll(input.Text, path.Join(WorkFolder, file.Path)+";", "/"+name+";")
			}
		}
	}
	run := `exec "$@"`
	if names := quoteAll(request.OpenTOSCA.Outputs); len(names) > 0 {
		run = fmt.Sprintf(printedOutputs, strings.Join(names, "=*|")+"=*")
	}
	j.add("opentosca", strings.Join(append(lines, `cd "$HOME"`, "set +e", run), "\n"))
	j.settings += "\n" + `set -- sh "$top/opentosca" "$@"`
	for _, id := range []Input{{Name: "NodeInstanceID", Text: request.OpenTOSCA.Node}, {Name: "ServiceInstanceID", Text: strings.TrimSuffix(archive, ".csar")}} {
		if !slices.ContainsFunc(inputs, func(input Input) bool { return input.Name == id.Name }) {
			inputs = append(inputs, id)
		}
	}
	return inputs, nil
}
