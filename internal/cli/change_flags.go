package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/inventory"
	"github.com/partitura/partitura/internal/run/launch"
	"github.com/partitura/partitura/internal/run/state"
	"github.com/partitura/partitura/internal/script/planner"
)

// changeFlags say what a deployment is to become. clout run, plan and diff share them, so that what is shown is what would run.
type changeFlags struct {
	inputs inputFlags
	script scriptFlags
	where  engineFlags
	orders launch.Orders

	forget          []string
	files           string
	to              int
	local, deployed bool
}

func (f *changeFlags) register(command *cobra.Command, stateUsage string) {
	flags := command.Flags()
	f.inputs.register(command)
	f.script.arguments.register(command, "argument", "a", "KEY=VALUE", "set an input of the workflow, or an option of the planner")
	f.script.documents.register(command, "with", "", "inventory=FILE", "say how hosts are reached; another name gives the planner a document")
	f.script.registerBuiltin(command)
	f.where.register(command, stateUsage)
	flags.BoolVar(&f.local, "local", false, "bind to this machine all hosts that no inventory binds")
	flags.BoolVar(&f.deployed, "deployed", false, "take the Clout that is deployed, in place of FILE")
	flags.IntVar(&f.to, "to", 0, "go back to the Clout and the inputs of run `N`, in place of FILE")
	flags.StringArrayVar(&f.orders.Moved, "moved", nil, "rename a deployed node, as `OLD=NEW`; * matches the rest of a name (repeatable)")
	flags.StringArrayVar(&f.orders.Keep, "keep", nil, "accept a change without deleting `NODE` (repeatable)")
	flags.StringArrayVar(&f.orders.Replace, "replace", nil, "delete `NODE` and install it again (repeatable)")
	flags.StringArrayVar(&f.forget, "forget-input", nil, "drop the remembered value of the input `NAME` (repeatable)")
	registerFiles(command, &f.files)
	for _, name := range []string{"keep", "replace"} {
		// It fails only for a flag that does not exist, or has a completion.
		_ = command.RegisterFlagCompletionFunc(name, f.where.completeNodes)
	}
}

// needState lists the flags that mean nothing without --state.
var needState = []string{"deployed", "to", "moved", "keep", "replace", "forget-input", "local", "files", "engine"}

func refuseWithoutState(command *cobra.Command) error {
	if at := slices.IndexFunc(needState, command.Flags().Changed); at >= 0 {
		return wrongCallf("--%s needs --state DIR", needState[at])
	}
	return nil
}

// check takes the optional FILE, given the arguments from its position on.
func (f *changeFlags) check(workflow string, file []string) error {
	isUpdate := launch.WorkflowNamed(workflow) == deployment.Update
	isMalformed := func(move string) bool {
		old, renamed, _ := strings.Cut(move, "=")
		stars := strings.Count(old, "*")
		return old == "" || renamed == "" || stars != strings.Count(renamed, "*") || stars > 1 || stars == 1 && (!strings.HasSuffix(old, "*") || !strings.HasSuffix(renamed, "*"))
	}
	switch {
	case f.to < 0:
		return wrongCall("--to takes the number of a run, which clout history lists")
	case f.deployed && f.to > 0, (f.deployed || f.to > 0) && len(file) > 0:
		return wrongCall("FILE, --deployed and --to each name the Clout; give one of them")
	case !isUpdate && (f.to > 0 || len(f.orders.Moved)+len(f.orders.Replace) > 0):
		return wrongCall(`--to, --moved and --replace are for the workflow "update"`)
	case slices.ContainsFunc(f.orders.Moved, isMalformed):
		return wrongCall("--moved takes OLD=NEW, where both or neither end in *")
	}
	return nil
}

func (f *changeFlags) read(s *session, workflow string, file []string) (command launch.Command, err error) {
	options, err := f.script.readWith(s, planner.PlanScript, &f.inputs)
	if err != nil {
		return command, err
	}
	command = launch.Command{
		Workflow: workflow, Folder: templateFolder(f.files, file), Script: options,
		Orders: f.orders, Forget: f.forget, Local: f.local, Stateless: !f.where.namesState(),
	}
	for _, document := range options.Documents {
		switch document.Name {
		case "old", "record":
			return command, wrongCallf("the state knows what is deployed, so --with %s is not needed", document.Name)
		case "inventory":
		default:
			// With --local, this slip would run the operations of its hosts on this machine.
			if hosts, _ := inventory.Read(document.File, document.Data); hosts != nil && hosts.ListsHosts() {
				return command, wrongCallf("--with %s is an inventory, which counts only as --with inventory=FILE", document.Name)
			}
		}
	}
	s.noteState(f.where.state)
	if f.deployed || f.to > 0 {
		return command, nil
	}
	c, err := s.readCloutOr("name a Clout, or give --deployed for the one that the state has", file)
	if err == nil {
		command.Root, err = secret.SealBound((*data.Map)(c))
	}
	return command, err
}

// takeState finishes the migration of a state, and gives a command the earlier runs that it needs.
func (f *changeFlags) takeState(command *launch.Command, store *state.Store) error {
	if err := store.Seal(); err != nil {
		return err
	}
	if command.Suspended = store.Suspended(); f.to == 0 {
		return nil
	}
	run, err := f.where.runNumbered(store, f.to)
	if err == nil && (!run.IsLifecycle() || run.Workflow == deployment.Uninstall) {
		err = f.where.conflict("clout history lists the runs", "run %d is of %q, and --to takes an install or an update", f.to, run.Workflow)
	}
	command.To = &run
	return err
}

func (f *engineFlags) runNumbered(store *state.Store, number int) (deployment.Summary, error) {
	runs := store.History()
	if at := slices.IndexFunc(runs, func(run deployment.Summary) bool { return run.Number == number }); at >= 0 {
		return runs[at], nil
	}
	return deployment.Summary{}, diag.Problems{{
		Code: diag.CodeStateConflict, Message: fmt.Sprintf("the state has no run %d", number), Range: diag.Range{File: f.state}, Hint: "clout history lists those that it keeps",
	}}
}
