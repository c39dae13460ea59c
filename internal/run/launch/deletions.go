package launch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/inventory"
)

const (
	deletionsShown = 40
	unprotect      = "to delete it, first run an update that only removes its metadata partitura.protect"
)

// findDeletions refuses to delete what is protected, and notes what the operator must agree to.
func (l *launcher) findDeletions() bool {
	run, seen := l.launch.Run, once{}
	deletions := run.Deletions()
	for _, deletion := range deletions {
		if name := deletion.Of.Name(); run.IsProtected(deletion.Of) && seen.isNew(name) {
			problem := diag.Problem{
				Code: diag.CodeProtected, Message: fmt.Sprintf("node %q is protected, and this run would delete it", name),
				Hint: unprotect,
			}
			if deletion.Action == Replace {
				problem.Message += ": " + deletion.Reason
				problem.Hint = fmt.Sprintf("--keep %s accepts the change without that; %s", name, problem.Hint)
			}
			l.report(problem)
		}
	}
	if l.report() {
		l.guardKept(deletions)
		l.guardDependents(deletions)
	}
	if l.state.Run.Kind() != deployment.Uninstall {
		l.launch.Deletions = deletions
	}
	return l.report()
}

// guardKept refuses to delete what --keep names. For a supplied host, that flag is about its machine.
func (l *launcher) guardKept(deletions []deployment.Deletion) {
	run := l.launch.Run
	for _, deletion := range deletions {
		if e := deletion.Of; l.orders[e].Action == Keep && run.Affects(e) {
			hint := fmt.Sprintf("--keep '%s' leaves it running and forgets it; to let it go, give --keep only the other instances", indexed(e))
			if l.Workflow != deployment.Update {
				hint = "to leave it running, first update to a Clout that lacks it, with --keep"
			}
			l.refuse(hint, "--keep names %s, and this run would delete it", run.NameOf(e))
			return
		}
	}
}

// dependent is an instance that would be lost with any of its hosts.
type dependent struct {
	name    string
	hosts   []deployment.Entity
	machine inventory.Host
}

func (l *launcher) dependent(e deployment.Entity) dependent {
	return dependent{l.nameOf(e), e.HostsIn(l.cloutOf(e)), l.state.Facts.Instance(e).Host}
}

// guardDependents refuses to delete the host of what is kept or protected.
func (l *launcher) guardDependents(deletions []deployment.Deletion) {
	run := l.launch.Run
	guard := func(guest dependent, code, why, hint string) {
		at := slices.IndexFunc(deletions, func(d deployment.Deletion) bool {
			isHost := slices.Contains(guest.hosts, deployment.Entity{Vertex: d.Of.Vertex, Instance: d.Of.Instance}) || guest.machine.Provider != "" && guest.machine == d.Of.Host()
			// A change to some of a module's resources leaves its guests where they are.
			return isHost && d.Action != "change" && run.Affects(d.Of)
		})
		if at >= 0 {
			l.report(diag.Problem{Code: code, Message: fmt.Sprintf("%s is %s, and this run would delete its host %s", guest.name, why, run.NameOf(deletions[at].Of)), Hint: hint})
		}
	}
	for _, guest := range l.abandoned {
		guard(guest, diag.CodeStateConflict, "kept", "keep that too")
	}
	// An update or an uninstall deletes the guests with their hosts, which is refused already.
	if len(deletions) == 0 || l.state.Run.IsLifecycle() {
		return
	}
	for _, fact := range l.state.Facts.Deployed() {
		if run.IsProtected(fact.Of) {
			guard(l.dependent(fact.Of), diag.CodeProtected, "protected", unprotect)
		}
	}
}

// Question returns what must be agreed to before a launch with Deletions may start.
func (l *Launch) Question() diag.Problem {
	count := "1 deployed instance"
	if len(l.Deletions) > 1 {
		count = fmt.Sprintf("%d deployed instances", len(l.Deletions))
	}
	problem := diag.Problem{Code: diag.CodeWouldDelete, Message: fmt.Sprintf("%s would delete %s", l.Run.State.Run.Workflow, count)}
	note := func(format string, arguments ...any) {
		problem.Notes = append(problem.Notes, diag.Note{Message: l.Run.Masker.Text(fmt.Sprintf(format, arguments...))})
	}
	for _, deletion := range l.Deletions[:min(len(l.Deletions), deletionsShown)] {
		switch name := l.Run.NameOf(deletion.Of); deletion.Action {
		case "":
			note("delete %s", name)
		default:
			note("%s %s: %s", deletion.Action, name, cmp.Or(deletion.Reason, "the Clout does not have it"))
		}
	}
	if more := len(l.Deletions) - deletionsShown; more > 0 {
		note("and %d more, which clout diff --state lists", more)
	}
	for _, notice := range l.Notices {
		note("%s", notice)
	}
	if problem.Hint = "add --yes to go ahead"; l.WaysOut() != "" {
		problem.Hint += "; " + l.WaysOut()
	}
	return problem
}

// WaysOut says how an update can do without its Deletions.
func (l *Launch) WaysOut() string {
	if l.Run.State.Run.Workflow != deployment.Update {
		return ""
	}
	const others = "--keep NODE accepts a change without deleting the node, and --replace NODE forces a replacement"
	if moves := suggestedMoves(l.Deletions); moves != "" {
		return "if it is only renamed, add " + moves + "; " + others
	}
	return "--moved OLD=NEW renames a node, " + others
}

// suggestedMoves returns the flags that rename each removed node to the one that it resembles.
func suggestedMoves(deletions []deployment.Deletion) string {
	var moves, prefixes []string
	for _, deletion := range deletions {
		old := deletion.Of.Name()
		if move := fmt.Sprintf("--moved %s=%s", old, deletion.Resembles); deletion.Resembles != "" && !slices.Contains(moves, move) {
			prefix, _ := strings.CutSuffix(deletion.Resembles, old)
			moves, prefixes = append(moves, move), append(prefixes, prefix)
		}
	}
	if prefixes = slices.Compact(prefixes); len(prefixes) == 1 && strings.HasSuffix(prefixes[0], "/") {
		return fmt.Sprintf("--moved '*=%s*'", prefixes[0])
	}
	return strings.Join(moves[:min(len(moves), deletionsShown)], " ")
}
