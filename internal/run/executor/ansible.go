package executor

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/inventory"
)

//go:embed ansible_callback.py
var ansibleCallback string

// Ansible refuses to start in a locale that is not UTF-8, or that the machine lacks.
const ansibleSettings = `[ "$(locale charmap 2>&1)" = UTF-8 ] || export LC_ALL=C.UTF-8
  export ANSIBLE_NOCOLOR=1 CLOUT_ANSIBLE_REPORT="$top/../report.json"`

// runPlaybook puts artifacts in their places on the host, around a run of ansible-playbook on this machine.
func (e *Executor) runPlaybook(ctx context.Context, request Request, connection inventory.Connection) (Result, error) {
	var placed []File
	request.Files = slices.Clone(request.Files)
	for i, file := range request.Files {
		if !connection.Local && IsOutside(file.Place) {
			placed, request.Files[i].Place = append(placed, file), ""
		}
	}
	if len(placed) == 0 {
		return e.play(ctx, request, connection)
	}
	delivery, err := e.newJob(Request{Files: placed, Watch: request.Watch})
	if err != nil {
		return Result{}, err
	}
	removal := emptyJob()
	removal.before, delivery.after = delivery.after, nil
	result, err := e.runJob(ctx, delivery, connection)
	if err == nil {
		result, err = e.play(ctx, request, connection)
	}
	if len(removal.before) > 0 {
		// The copies must go though the operation was stopped.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 6*grace)
		defer cancel()
		if removed, failure := e.runJob(ctx, removal, connection); err == nil && failure != nil {
			result.Log, err = result.Log+removed.Log, fmt.Errorf("cannot remove an artifact: %w", failure)
		}
	}
	return result, err
}

func (e *Executor) play(ctx context.Context, request Request, connection inventory.Connection) (result Result, err error) {
	if connection.Local {
		host := data.NewMap("ansible_connection", "local", "ansible_python_interpreter", "{{ ansible_playbook_python }}")
		if me, err := user.Current(); err == nil {
			host.Set("ansible_user", literal(me.Username))
		}
		return e.playOn(ctx, request, host)
	}
	err = e.withSession(ctx, connection, func(options []string) (err error) {
		result, err = e.playOn(ctx, request, data.NewMap(
			"ansible_host", literal(connection.Hostname),
			"ansible_user", literal(connection.Route().User),
			// Ansible strips the quotes from a setting that starts and ends with one.
			"ansible_ssh_args", literal("-C "+strings.Join(quoteAll(options), " ")),
			"ansible_ssh_pipelining", true,
			"ansible_python_interpreter", "auto_silent",
		))
		return err
	})
	return result, err
}

// playOn runs a playbook with one host as its whole inventory, and the inputs as variables too.
func (e *Executor) playOn(ctx context.Context, request Request, host *data.Map) (Result, error) {
	around, err := os.MkdirTemp("", "clout.")
	if err != nil {
		return Result{}, err
	}
	defer os.RemoveAll(around)
	folder := filepath.Join(around, "job")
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
	j.add("hosts.json", asJSON(data.NewMap("all", data.NewMap("hosts", data.NewMap(name, host)))))
	j.add("variables.json", asJSON(variables))
	j.arguments = append(j.arguments, `--inventory "$top/hosts.json" --extra-vars "@$top/variables.json"`)
	j.settings = ansibleSettings
	if path.IsAbs(request.Program) {
		j.add("callback_plugins/clout_report.py", ansibleCallback)
		j.settings += ` ANSIBLE_CALLBACK_PLUGINS="$top/callback_plugins:${ANSIBLE_CALLBACK_PLUGINS-}"`
	} else {
		// Ansible looks there unasked, so the user's own paths for plugins stay as they are.
		j.add(path.Join("work", path.Dir(request.Program), "callback_plugins/clout_report.py"), ansibleCallback)
		j.gatherBeside(request.Program, request.Files)
	}
	result, failure := j.runIn(ctx, folder)
	result.Stats, err = readAnsibleReport(filepath.Join(around, "report.json"), name)
	if failure != nil {
		err = failure
	}
	return result, err
}

// gatherBeside also puts each file beside the playbook under its last name, where xOpera puts it.
func (j *job) gatherBeside(playbook string, files []File) {
	for _, file := range files {
		from, to := "work/"+file.Path, path.Join("work", path.Dir(playbook), path.Base(file.Path))
		if j.taken[to] {
			continue
		}
		for _, e := range j.entries {
			if rest, ok := strings.CutPrefix(e.name, from); ok && (rest == "" || rest[0] == '/') {
				j.put(to+rest, e.content)
			}
		}
	}
}

func readAnsibleReport(file, host string) (stats string, err error) {
	var report struct {
		Stats       json.RawMessage
		MissedAPlay bool
		Hosts       []string
	}
	text, err := os.ReadFile(file)
	switch {
	case len(text) > MaxOutputs:
		return "", errors.New("its outputs are larger than 1 MiB")
	case err != nil || json.Unmarshal(text, &report) != nil:
		return "", errors.New("there is no report from Ansible on how the playbook ended, or what it gave to set_stats is not JSON")
	case report.MissedAPlay && !slices.Contains(report.Hosts, host):
		return "", errors.New(`no play of the playbook applies to the host; write "hosts: all"`)
	case string(report.Stats) == "{}":
		return "", nil
	}
	return string(report.Stats), nil
}

func ansibleVariables(inputs []Input, work string) (*data.Map, error) {
	variables := &data.Map{}
	for _, input := range inputs {
		var value any = strings.ReplaceAll(input.Text, WorkFolder, work)
		if input.Typed && input.Text == "" {
			continue
		}
		if input.Typed {
			var err error
			if value, _, err = codec.ReadString(input.Name, value.(string)); err != nil {
				return nil, fmt.Errorf("input %q: %w", input.Name, err)
			}
		}
		variables.Set(VariableName(input.Name), literal(value))
	}
	return variables, nil
}

// literal marks each text so that Ansible takes it for no template. YAML's tag
// !unsafe would not do: from ansible-core 2.19 on, it turns "1.10" into a number.
func literal(datum any) any {
	switch datum := datum.(type) {
	case string:
		return data.NewMap("__ansible_unsafe", datum)
	case []any:
		list := make([]any, len(datum))
		for i, item := range datum {
			list[i] = literal(item)
		}
		return list
	case *data.Map:
		entries := &data.Map{}
		for key, item := range datum.All() {
			entries.Set(key, literal(item))
		}
		return entries
	}
	return datum
}

func asJSON(plain any) string {
	var text strings.Builder
	// Plain data can always be written.
	_ = codec.Write(&text, plain, codec.JSON)
	return text.String()
}
