package launch

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/progress"
)

// This file decides how a run follows the latest one.

// takeUpSuspended lets a run go on that checks have followed, as those change nothing. It gets a new number.
func (l *launcher) takeUpSuspended() {
	s := l.Suspended
	// To resume an install would pass over what has died since it was started.
	hasDied := func(fact deployment.Fact) bool { return fact.Deployed.Complete && fact.Deployed.FailedCheck }
	if l.Workflow == deployment.Install && slices.ContainsFunc(l.state.Facts.Deployed(), hasDied) {
		return
	}
	if s != nil && !l.Attaches && l.continues(s.Run) && l.Workflow != deployment.Update && l.Workflow != deployment.Uninstall {
		s.Run.Number = l.state.Run.Number + 1
		l.state.Run, l.state.Record = s.Run, s.Record
	}
}

func (l *launcher) refuseBusy() bool {
	return l.refuse("wait for it to end, or repeat its command to attach to it; clout status shows how far it is",
		"another run, of %q, is using this state", l.state.Run.Workflow)
}

func (l *launcher) continues(last deployment.Summary) bool {
	return !l.Restart && last.Workflow == l.Workflow && last.Subject == "" && last.Status != deployment.Succeeded
}

// repeats reports whether the command is that of a run that has not finished.
func (l *launcher) repeats(last deployment.Summary) bool {
	isSame := last.Source == l.version.Source && slices.Equal(last.Orders, l.words()) && maps.Equal(last.Arguments, l.Script.Arguments)
	if l.Attaches {
		return last.Workflow == l.Workflow && last.Subject == "" && (isSame || last.Source == "")
	}
	// Asking again would not help an instance that has failed its check.
	needsRestart := l.Workflow == deployment.Update && slices.ContainsFunc(l.state.Facts.Deployed(), func(fact deployment.Fact) bool { return fact.Deployed.FailedCheck })
	// OpenTofu's plans are spent, and must be made and shown anew.
	hasResources := l.Workflow == deployment.Update && len(l.state.Facts.Made()) > 0
	return isSame && l.continues(last) && !needsRestart && !hasResources
}

// mends reports whether the run goes on from the steps of the latest, with another Clout. An update or an uninstall is planned anew.
func (l *launcher) mends(last deployment.Summary) bool {
	return l.continues(last) && l.Workflow != deployment.Update && l.Workflow != deployment.Uninstall && len(l.Moved) == 0
}

// isAsDeployed reports whether the Clout is installed, and all its instances are running.
func (l *launcher) isAsDeployed() bool {
	isDown := func(fact deployment.Fact) bool {
		return fact.Deployed.Stage != deployment.Started || fact.Deployed.Fault != ""
	}
	return l.state.Installed && l.state.Unfinished == "" && !slices.ContainsFunc(l.state.Facts.Deployed(), isDown) && l.isDeployedClout()
}

// mayFollow refuses a run that does not fit what is deployed.
func (l *launcher) mayFollow() bool {
	last, s := l.state.Run, l.state
	const orRestart = "run update to get from there to this Clout, or add --restart to install over it"
	switch isInstall := l.Workflow == deployment.Install; {
	case l.Workflow == deployment.Update && !s.IsDeployed():
		return l.refuse("check --state, or run install first", "nothing is installed, so there is nothing to update")
	case l.Workflow == deployment.Uninstall && !s.IsDeployed() && !l.Stateless:
		return l.refuse("check --state", "nothing is deployed here, so there is nothing to uninstall")
	case l.Workflow == deployment.Update, l.Workflow == deployment.Uninstall, l.Restart, l.mends(last):
	case isInstall && s.Unfinished != "":
		return l.refuse(orRestart, "the run of workflow %q has not finished", s.Unfinished)
	case isInstall && s.Installed && !l.isDeployedClout():
		return l.refuse(orRestart, "another Clout is installed, or this one under other inputs")
	case isInstall && s.Installed:
		return l.refuse(orRestart, "this Clout is installed, and not all of its instances are running")
	case isInstall && s.Deployed.Clout != "":
		return l.refuse(orRestart, "an earlier install was abandoned halfway")
	case s.Unfinished != "":
		return l.refuse(fmt.Sprintf("run %s again or run update, or add --restart to go ahead as things are", s.Unfinished),
			"the run of workflow %q has not finished", s.Unfinished)
	case last.Workflow != "" && last.Subject == "" && last.Status != deployment.Succeeded && last.Status != deployment.Failed:
		return l.refuse(fmt.Sprintf("run %s again to resume it, or add --restart to abandon it", last.Workflow),
			"the run of workflow %q has not finished", last.Workflow)
	}
	return true
}

// coversRecord refuses an install that would leave instances behind.
func (l *launcher) coversRecord() bool {
	var names []string
	for _, e := range l.launch.Run.Strays() {
		names = append(names, l.launch.Run.NameOf(e))
	}
	return names == nil || l.refuse("run update, which removes them", "this Clout lacks instances that are deployed, or puts them elsewhere: %s", progress.Some(names))
}

func (l *launcher) reopen() bool {
	root, err := l.clouts.Planned(l.state.Run)
	if l.Root = root; err != nil {
		return l.damaged(err)
	}
	return l.bindHosts() && l.open()
}

func (l *launcher) resume() bool {
	// What the orders name may be gone by now, and they have been checked before.
	known := len(l.problems)
	l.readOrders()
	l.problems = l.problems[:known]
	if !l.reopen() || !l.followBindings() {
		return false
	}
	if l.Workflow == deployment.Update {
		l.state.Inputs = l.state.Run.Given
	}
	run := l.launch.Run
	l.noteResumed(run)
	if l.state.Run.Status == deployment.Failed || l.state.Record.IsStopping() || l.Workflow == deployment.Uninstall && !l.Attaches {
		l.state.Record = l.state.Record.Retry(run.Plan, run.Plan)
	}
	l.state.Run.Status, l.state.Run.Ended, l.state.Run.Force = deployment.Running, time.Time{}, l.Force
	return true
}

// resumeChanged goes on with a Clout that has been mended.
func (l *launcher) resumeChanged(before *deployment.State) bool {
	root, err := l.clouts.Planned(before.Run)
	if err != nil {
		return l.damaged(err)
	}
	earlier := l.newRun(root, before)
	if earlier == nil || !l.open() {
		return false
	}
	if id, changed := earlier.FirstChanged(l.launch.Run); changed {
		hint := "resume with the earlier Clout and inputs, or add --restart to run all steps again"
		if l.Workflow == deployment.Install {
			hint = "run update, which leads from what is there to this Clout"
		}
		return l.refuse(hint, "the run of workflow %q has not finished, and this Clout changes its step %q, which has already run", l.Workflow, id)
	}
	l.noteResumed(earlier)
	l.state.Record = before.Record.Retry(earlier.Plan, l.launch.Run.Plan)
	// The inputs that this command gives belong to the run that it resumes.
	for name := range l.version.Given.All() {
		given := data.MapAt(l.version.Given.Map, name)
		if number, _ := data.IntAt(given, deployment.RunKey); number > before.Run.Number {
			l.version.Given.Set(name, data.With(given, []string{deployment.RunKey}, int64(before.Run.Number)))
		}
	}
	l.state.Run.Number, l.state.Run.Started = before.Run.Number, before.Run.Started
	return true
}

func (l *launcher) noteResumed(run *deployment.Run) {
	l.launch.Mode = Resumed
	for i, step := range run.Plan.Steps {
		if run.State.Record.Status(i) == flow.Running {
			l.launch.Interrupted = append(l.launch.Interrupted, step.ID)
		}
	}
}
