package executor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/inventory"
)

// runPlaybook runs ansible-playbook on this machine, with the operation's host
// as its whole inventory, and the inputs as variables too.
func (e *Executor) runPlaybook(ctx context.Context, request Request, connection inventory.Connection) (Result, error) {
	placed := slices.DeleteFunc(slices.Clone(request.Files), func(file File) bool { return file.Place == "" })
	if len(placed) > 0 {
		if result, err := e.runScript(ctx, Request{Files: placed}, connection); err != nil {
			return result, err
		}
	}
	host, err := e.ansibleHost(ctx, connection)
	if err != nil {
		return Result{}, err
	}
	folder, err := os.MkdirTemp("", "clout.")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(folder)
	variables, err := ansibleVariables(request.Inputs, filepath.Join(folder, "work"))
	if err != nil {
		return Result{}, err
	}
	j, err := e.newJob(request)
	if err != nil {
		return Result{}, err
	}
	name := "localhost"
	if request.Host.Name != "" {
		name = VariableName(request.Host.Name)
	}
	j.add("hosts.yaml", fmt.Sprintf("all: {hosts: {%q: %s}}\n", name, host))
	j.add("variables.yaml", variables)
	j.places = nil
	// Ansible refuses to start in a locale that is not UTF-8.
	j.settings = `export LC_ALL="${LC_ALL:-C.UTF-8}" ANSIBLE_NOCOLOR=1`
	j.arguments = append(j.arguments, `--inventory "$top/hosts.yaml" --extra-vars "@$top/variables.yaml"`)
	result, err := j.runIn(ctx, folder)
	if err == nil && strings.Contains(result.Log, "no hosts matched") && !strings.Contains(result.Log, " : ok=") {
		err = errors.New(`no play of the playbook applies to the host; write "hosts: all"`)
	}
	return result, err
}

func (e *Executor) ansibleHost(ctx context.Context, connection inventory.Connection) (string, error) {
	if connection.Local {
		return `{ansible_connection: local, ansible_python_interpreter: "{{ ansible_playbook_python }}"}`, nil
	}
	options, err := e.connect(ctx, connection)
	return literal(data.NewMap(
		"ansible_host", connection.Hostname,
		// Ansible strips the quotes from a setting that starts and ends with one.
		"ansible_ssh_args", "-C "+strings.Join(quoteAll(options), " "),
		"ansible_ssh_pipelining", true,
		"ansible_python_interpreter", "auto_silent",
	)), err
}

func ansibleVariables(inputs []Input, work string) (string, error) {
	variables := &data.Map{}
	for _, input := range inputs {
		var value any = strings.ReplaceAll(input.Text, WorkFolder, work)
		if input.Typed && input.Text == "" {
			continue
		}
		if input.Typed {
			var err error
			if value, _, err = codec.ReadString(input.Name, value.(string)); err != nil {
				return "", fmt.Errorf("input %q: %w", input.Name, err)
			}
		}
		variables.Set(VariableName(input.Name), value)
	}
	return literal(variables), nil
}

// literal writes YAML in which Ansible takes no text for a template.
func literal(datum any) string {
	var parts []string
	switch datum := datum.(type) {
	case nil:
		return "null"
	case string:
		return "!unsafe " + strconv.Quote(datum)
	case []any:
		for _, item := range datum {
			parts = append(parts, literal(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *data.Map:
		for key, item := range datum.All() {
			parts = append(parts, "? "+literal(key)+" : "+literal(item))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	var scalar strings.Builder
	// A boolean or a number can always be written.
	_ = codec.Write(&scalar, datum, codec.YAML)
	return strings.TrimSpace(scalar.String())
}
