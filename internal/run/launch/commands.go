package launch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/run/deployment"
)

// This file launches call, check and notify, which take the deployment as it is.

// Subject is what such a command is given. Planning.CommandSubject is its type in the planner.
type Subject struct {
	// Names are nodes or instances, and Operation may be a notification.
	Names     []string `json:"names"`
	Operation string   `json:"operation"`
	// Now is in milliseconds.
	Now int64 `json:"now"`
}

func (s *Subject) String() string {
	return cmp.Or(strings.TrimSpace(strings.Join(s.Names, " ")+" "+s.Operation), "*")
}

// Scaling says what the triggers of a notification have asked for, and of which deployed Clout.
type Scaling struct {
	Counts []deployment.Scaling
	Clout  string
}

func (l *launcher) prepareCommand(now time.Time) bool {
	last := l.state.Run
	l.state.Queue = cmp.Or(l.Queue, l.state.Queue)
	switch {
	case l.Attaches && last.Workflow == l.Workflow && last.Subject == l.Subject.String() && maps.Equal(last.Arguments, l.Script.Arguments):
		return l.resume()
	case l.Attaches:
		return l.refuseBusy()
	case !l.state.IsDeployed():
		return l.refuse("check --state, or run install first", "nothing is deployed here")
	case l.Workflow == deployment.Notify && l.state.Unfinished != "":
		// Its triggers would act on instances that are not as their Clout says.
		return l.refuse("run update first", "the run of workflow %q has not finished", l.state.Unfinished)
	}
	l.version, l.Subject.Now = l.state.Deployed, now.UnixMilli()
	l.version.Clout = l.state.RecordedClouts()[0]
	if l.Root = l.stored(l.version.Clout); l.Root == nil || !l.bindHosts() || !l.followBindings() {
		return false
	}
	plan := l.planFromRecord(l.Workflow)
	if plan == nil {
		return false
	}
	l.Root = withPlan(l.Root, l.Workflow, plan)
	return l.summarize(now) && l.start(last) && l.findDeletions()
}

// limitScaling lets the update of a trigger delete, unasked, the instances that it scales in and nothing else.
func (l *launcher) limitScaling() bool {
	if l.Scaling == nil {
		return true
	}
	if l.state.Deployed.Clout != l.Scaling.Clout {
		return l.refuse("send the notification again", "another run has changed the deployment since the notification")
	}
	var causes []string
	scalesIn := false
	for _, count := range l.Scaling.Counts {
		causes, scalesIn = append(causes, "trigger "+count.Trigger), scalesIn || count.To < count.From
	}
	l.state.Run.Cause = strings.Join(causes, ", ")
	l.launch.Deletions = slices.DeleteFunc(l.launch.Deletions, func(d deployment.Deletion) bool {
		return scalesIn && d.Action == "remove" && l.launch.Run.IsBeyondCount(d.Of)
	})
	if len(l.launch.Deletions) == 0 {
		return true
	}
	problem := l.launch.Question()
	problem.Message = fmt.Sprintf("%s does not scale, as the %s that it does not scale in", l.state.Run.Cause, problem.Message)
	problem.Hint = fmt.Sprintf("to go ahead, run update --deployed -i %s=%d", l.Scaling.Counts[0].Input, l.Scaling.Counts[0].To)
	return l.report(problem)
}
