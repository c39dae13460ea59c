package launch

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/tofu"
)

const hostsShown = 10

func (l *launcher) newRun(root *data.Map, state *deployment.State) *deployment.Run {
	options := deployment.Options{Dry: l.Dry, Address: l.launch.Inventory.Address, Supplied: l.launch.Inventory.Supplied, Machine: l.machineOf, Clouts: l.clouts}
	extra := map[string][]byte{}
	for _, digest := range state.ModuleCopies() {
		extra[digest] = l.clouts(digest)
	}
	if l.Tasks.File != "" {
		file := executor.File{Path: filepath.Base(l.Tasks.File), Digest: executor.Digest(l.Tasks.Data)}
		options.Tasks = executor.Request{Kind: deployment.KindOf(file.Path, "", string(l.Tasks.Data)), Program: file.Path, Files: []executor.File{file}}
		if extra[file.Digest] = l.Tasks.Data; options.Tasks.Kind == "" {
			l.report(diag.Problem{Code: diag.CodeCannotRun, Message: `this is not a script that a run knows, and has no "#!" line`, Range: diag.Range{File: l.Tasks.File}})
			return nil
		}
	}
	run, err := deployment.NewRun(l.ctx, root, state, options)
	if err != nil {
		l.report(diag.Problem{Code: diag.CodeInvalidClout, Message: err.Error()})
		return nil
	}
	run.Files.Folder, run.Files.Extra = cmp.Or(l.Folder, state.Run.Folder), extra
	return run
}

// check reports all that is missing for the steps that remain.
func (l *launcher) check() bool {
	run := l.launch.Run
	outlines, problems := run.Check()
	l.report(problems...)
	for i, work := range outlines {
		outlines[i].Request.Host = run.HostFor(work.Step, work.Request.Host)
	}
	l.launch.Outlines = outlines
	l.gatherFiles(run, outlines)
	if !l.Elsewhere {
		l.report(CheckHosts(run, outlines, l.launch.Inventory, executor.IsInstalled, l.Dry)...)
	}
	return l.report()
}

// CheckHosts reports the hosts and the programs that the machine lacks which is to execute outlines.
func CheckHosts(run *deployment.Run, outlines []deployment.Work, hosts *inventory.Inventory, isInstalled func(program string) bool, isDry bool) (problems diag.Problems) {
	here, seen := executor.New(&run.Files, hosts), once{}
	var unbound []inventory.Host
	for _, work := range outlines {
		if _, bound := here.Connection(work.Request); !bound {
			if seen.isNew(work.Request.Host) {
				unbound = append(unbound, work.Request.Host)
			}
			continue
		}
		for _, program := range here.Programs(work.Request) {
			if seen.isNew(program) && !isInstalled(program) {
				message := fmt.Sprintf("step %q needs the program %s, which is not installed", run.Plan.Steps[work.Step].ID, program)
				problems = append(problems, diag.Problem{Code: diag.CodeCannotRun, Message: message, Hint: map[string]string{tofu.Name: tofu.HowToGet}[program]})
			}
		}
	}
	if len(unbound) > 0 {
		problems = append(problems, unboundHosts(run, unbound, isDry))
	}
	return problems
}

type once map[any]bool

func (o once) isNew(key any) bool {
	defer func() { o[key] = true }()
	return !o[key]
}

func unboundHosts(run *deployment.Run, hosts []inventory.Host, isDry bool) diag.Problem {
	var names []string
	for _, host := range hosts[:min(len(hosts), hostsShown)] {
		names = append(names, run.HostName(host))
	}
	if more := len(hosts) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	problem := diag.Problem{
		Code: diag.CodeUnboundHost, Message: "the plan needs hosts that have no connection: " + strings.Join(names, ", "),
		Hint: `bind each under "computes", or name its module under "creates", in the file given as --with inventory=FILE, or add --local to run their operations on this machine`,
	}
	if isDry {
		problem.Severity = diag.Warning
	}
	return problem
}
