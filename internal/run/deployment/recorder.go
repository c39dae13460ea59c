package deployment

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// This file keeps the record as steps begin and end, in whatever workflow.

// checkOperation is the name of the operation, in any interface, that tests an instance.
const checkOperation = "check"

// protectKey is the metadata that keeps a node from being deleted.
const protectKey = "partitura.protect"

// stagesOf has the stage during each Standard operation, and the one after it.
var stagesOf = map[string][2]Stage{
	"create": {Creating, Created}, "configure": {Configuring, Configured}, "start": {Starting, Started},
	"stop": {Stopping, Stopped}, "delete": {Deleting, Deleted},
}

func bareName(typeName string) string {
	return strings.ToLower(typeName[strings.LastIndexAny(typeName, ".:/")+1:])
}

// lifecycleName returns the name of a node's Standard operation that a step calls, or "".
func (r *Run) lifecycleName(step *data.Map) string {
	if !step.Has(graph.OperationKey) || step.Has(graph.RequirementKey) || step.Has(graph.GroupKey) {
		return ""
	}
	o := r.topologyOf(step).operationOf(step)
	if _, known := stagesOf[o.name]; known && o.isStandard() {
		return o.name
	}
	return ""
}

func (o operation) isStandard() bool {
	isStandard := func(name string) bool { return bareName(name) == "standard" || bareName(name) == "lifecycle" }
	return isStandard(o.interfaceName) || slices.ContainsFunc(data.MapAt(o.shared, graph.TypesKey).Keys(), isStandard)
}

func operationName(step *data.Map) string {
	return strings.TrimPrefix(path.Ext(data.StringAt(step, graph.OperationKey)), ".")
}

// goesDown reports whether a step is part of taking something away.
func (r *Run) goesDown(step *data.Map) bool {
	return data.BoolAt(step, graph.OldKey) || r.State.Run.Kind() == Uninstall
}

// comesUp reports whether a step is part of deploying the run's Clout.
func (r *Run) comesUp(step *data.Map) bool {
	kind := r.State.Run.Kind()
	return (kind == Install || kind == Update) && !data.BoolAt(step, graph.OldKey)
}

// cloutOf returns the digest of the Clout that a step's names refer to.
func (r *Run) cloutOf(step *data.Map) string {
	if data.BoolAt(step, graph.OldKey) && r.old != r.current {
		return r.State.Deployed.Clout
	}
	return cmp.Or(data.StringAt(step, graph.CloutKey), r.State.Run.Clout)
}

// isFollowedUp reports whether more operations must run before a step's subject has come a stage further.
func (r *Run) isFollowedUp(i int) bool {
	if r.followedUp == nil {
		r.followedUp = r.findFollowedUp()
	}
	return r.followedUp[i]
}

func (r *Run) findFollowedUp() []bool {
	type subject struct {
		Entity
		targetInstallation string
	}
	// ahead is what comes later for a subject: the next state, and whether an operation comes before that.
	type ahead struct {
		state              Stage
		hasWork, isRemoval bool
	}
	later, followedUp := map[subject]ahead{}, make([]bool, len(r.Plan.Steps))
	for i, step := range slices.Backward(r.Plan.Steps) {
		key := subject{subjectOf(step.Data), data.StringAt(step.Data, graph.TargetInstallationKey)}
		next := later[key]
		switch {
		case step.Action == flow.SetState && key.Requirement == "":
			later[key] = ahead{state: Stage(data.StringAt(step.Data, graph.StateKey))}
		case step.Action != flow.Operation:
		case key.Requirement != "":
			isRemoval := r.removesLink(step.Data)
			followedUp[i], later[key] = next.hasWork && next.isRemoval == isRemoval, ahead{hasWork: true, isRemoval: isRemoval}
		default:
			followedUp[i], later[key] = next.hasWork && next.state == stagesOf[r.lifecycleName(step.Data)][1], ahead{state: next.state, hasWork: true}
		}
	}
	return followedUp
}

// touch returns the record of a step's subject for a change, and makes one if there is none.
func (r *Run) touch(step *data.Map) *Instance {
	e := subjectOf(step).Node()
	fact := r.State.Facts.edit(e)
	if fact.Deployed == nil {
		r.renewIfDeleted(e)
		now := r.State.Facts.Tick()
		fact.Deployed = &Instance{Stage: Creating, Moments: Moments{Made: now, Read: now}}
		if spare, ok := r.spares[e]; ok {
			fact.Deployed.Spare = &spare
		}
	} else if !r.comesUp(step) {
		return fact.Deployed
	}
	fact.Deployed.Clout, fact.Deployed.Protected = r.cloutOf(step), r.topologyOf(step).protects(e)
	return fact.Deployed
}

func (t *topology) protects(e Entity) bool {
	mark := data.MapAt(t.nodeOf(e), graph.MetadataKey).Get(protectKey)
	// A mark that is spelt otherwise than "true" must not lose data.
	return mark != nil && !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(fmt.Sprint(mark)))
}

// reach moves a step's subject to a stage.
func (r *Run) reach(step *data.Map, stage Stage) {
	e, facts := subjectOf(step).Node(), &r.State.Facts
	if stage == Deleted {
		facts.Forget(e)
		return
	}
	if facts.Instance(e) == nil && (stage == Stopping || stage == Stopped || stage == Deleting) {
		return
	}
	record := r.touch(step)
	if r.comesUp(step) && (stage == Configuring || slices.Contains([]Stage{Creating, Created, Stopped}, record.Stage)) {
		record.Read = facts.Tick()
	}
	switch record.Stage = stage; stage {
	case Creating:
		record.Made = facts.Tick()
	case Started:
		if record.Complete = true; r.comesUp(step) {
			record.Up, record.Altered = facts.Tick(), false
		}
		record.Fault, record.FailedCheck = "", false
	}
}

// noteState follows a step that sets a state. One that ends in -ing counts only once an operation begins.
func (r *Run) noteState(step *data.Map) {
	state := Stage(data.StringAt(step, graph.StateKey))
	record := r.State.Facts.Instance(subjectOf(step))
	// A written workflow may announce a state that the instance has not earned.
	isUnearned := state == Started && record != nil && record.Fault != "" && !r.comesUp(step) && record.Stage == Started
	if !step.Has(graph.RequirementKey) && !isUnearned && slices.Contains([]Stage{Created, Configured, Started, Stopped, Deleted}, state) {
		r.reach(step, state)
	}
}

func (r *Run) noteHost(step *data.Map, host inventory.Host) {
	record := r.State.Facts.Edit(subjectOf(step).Node())
	if record == nil || host.Name == "" || record.Host.Name != "" && (record.Host == host || !r.comesUp(step) || r.lifecycleName(step) == "") {
		return
	}
	record.Host, record.Machine = host, r.machineOf(host)
}

func (r *Run) machineOf(host inventory.Host) inventory.Machine {
	if machine, isMade := r.State.Facts.MadeMachine(host); isMade || r.options.Machine == nil {
		return machine
	}
	return r.options.Machine(host)
}

// keepsRunning reports whether an operation leaves an instance that is started at that stage.
func keepsRunning(record *Instance, name string) bool {
	return record != nil && record.Stage == Started && (name == "create" || name == "configure")
}

// noteBegin follows an operation that is about to be executed.
func (r *Run) noteBegin(i int) {
	step := r.Plan.Steps[i].Data
	if step.Has(graph.RequirementKey) {
		r.noteLink(i, false)
		return
	}
	name, record := r.lifecycleName(step), r.State.Facts.Instance(r.Subject(i))
	state := Stage(r.State.Facts.State(r.Subject(i)))
	switch {
	case record == nil && !r.comesUp(step) && name != "create":
	case keepsRunning(record, name):
		r.touch(step)
	case name == "create" && r.reapplies(step):
		r.reach(step, Configuring)
	case name != "":
		r.reach(step, stagesOf[name][0])
	case r.comesUp(step) && (state == Configuring || state == Starting), r.goesDown(step) && (state == Stopping || state == Deleting):
		r.reach(step, state)
	case r.comesUp(step):
		r.touch(step)
	}
	r.noteHost(step, hostOf(step))
	r.noteArguments(step, name)
}

// noteEnd follows a step that has ended, well or not.
func (r *Run) noteEnd(i int, hasSucceeded bool) {
	step := r.Plan.Steps[i].Data
	switch action := r.Plan.Steps[i].Action; {
	case action == flow.SetState:
		r.noteState(step)
	case action == flow.Delegate:
		r.noteDelegate(i, hasSucceeded)
	case action != flow.Operation:
	case !step.Has(graph.RequirementKey):
		r.noteOperation(i, hasSucceeded)
	case hasSucceeded:
		r.noteLink(i, true)
	}
}

func (r *Run) noteOperation(i int, hasSucceeded bool) {
	step := r.Plan.Steps[i].Data
	name, record := r.lifecycleName(step), r.State.Facts.Edit(r.Subject(i))
	switch {
	case record == nil:
	case operationName(step) == checkOperation && !step.Has(graph.NotificationKey):
		// Its host, or what else is checked of it, may have failed just before.
		record.noteCheck(hasSucceeded && !r.failed[r.Subject(i)])
	case !hasSucceeded && (name != "" || r.comesUp(step) || r.goesDown(step)):
		// If it could not even begin, the instance is as it was.
		if r.begun[i] {
			record.Fault, record.FailedCheck = "operation "+data.StringAt(step, graph.OperationKey), false
		}
	case hasSucceeded && name != "" && !keepsRunning(record, name) && !r.isFollowedUp(i):
		r.reach(step, stagesOf[name][1])
	}
}

func (record *Instance) noteCheck(hasPassed bool) {
	switch {
	case !hasPassed:
		record.Fault, record.FailedCheck = cmp.Or(record.Fault, checkOperation), record.Fault == "" || record.FailedCheck
	case record.FailedCheck:
		record.Fault, record.FailedCheck = "", false
	}
}

func (r *Run) noteDelegate(i int, hasSucceeded bool) {
	step := &r.Plan.Steps[i]
	switch name := data.StringAt(step.Data, graph.DelegateKey); {
	case name == checkOperation && !step.Data.Has(graph.HostKey):
		if record := r.State.Facts.Edit(r.Subject(i)); record != nil {
			record.noteCheck(hasSucceeded)
		}
	case !hasSucceeded:
	case name == Uninstall:
		r.reach(step.Data, Deleted)
	case name == Install:
		if r.reach(step.Data, Started); r.reachesHost(step) {
			r.noteHost(step.Data, delegatedHost(step))
		}
	}
}

func (r *Run) removesLink(step *data.Map) bool {
	return strings.HasPrefix(operationName(step), "remove_") || r.goesDown(step)
}

// noteLink follows an operation of a relationship that begins, or that has succeeded.
func (r *Run) noteLink(i int, hasEnded bool) {
	step := r.Plan.Steps[i].Data
	name, stages := operationName(step), [2]Stage{adding, added}
	// These also run on a relationship that stays, which they must not call into doubt.
	adjusts := name == "target_changed" || strings.Contains(name, "_configure_")
	switch {
	case r.removesLink(step):
		stages = [2]Stage{removing, removed}
	case !r.comesUp(step) && !strings.HasPrefix(name, "add_"), adjusts && !hasEnded:
		return
	}
	if hasEnded && r.isFollowedUp(i) {
		return
	}
	link := Link{TargetInstallation: data.StringAt(step, graph.TargetInstallationKey), Clout: r.cloutOf(step), Stage: stages[0], At: r.State.Facts.Tick()}
	if link.Edge, _ = data.IntAt(step, graph.EdgeKey); hasEnded {
		link.Stage = stages[1]
	}
	fact := r.State.Facts.edit(subjectOf(step))
	fact.Links = append(slices.DeleteFunc(fact.Links, func(other Link) bool { return other.TargetInstallation == link.TargetInstallation }), link)
}

// settle records that all is as the run's Clout says.
func (r *Run) settle() {
	facts, digest := &r.State.Facts, r.State.Run.Clout
	wanted := map[Entity]bool{}
	for _, e := range r.Instances() {
		wanted[e] = true
		// A process in another language does not say what it installs.
		if facts.Instance(e) == nil && !r.current.isAllocated(e) {
			facts.edit(e).Deployed = &Instance{}
		}
	}
	for _, fact := range facts.All() {
		e, record := fact.Of, fact.Deployed
		if len(fact.Links) > 0 {
			facts.edit(e).Links = nil
		}
		if fact.Module != nil {
			facts.edit(e).Module.Unread = nil
		}
		if record == nil {
			continue
		} else if !wanted[e.anywhere()] {
			facts.Forget(e)
			continue
		}
		*facts.Edit(e) = Instance{
			Clout: digest, Settled: digest, Stage: Started, Complete: true, Protected: r.current.protects(e), Host: record.Host, Machine: record.Machine,
			Unread: slices.DeleteFunc(record.Unread, func(name string) bool { return !r.watches(e, name) }),
		}
		// A run that failed elsewhere may have announced what it never began.
		if state := facts.State(e); r.State.Run.Workflow == Update && slices.Contains([]Stage{Configuring, Starting, Stopping, Deleting}, Stage(state)) {
			r.setAttribute(e, "state", string(Started))
		}
	}
}

// hostOf returns the instance that another is hosted on.
func (t *topology) hostOf(e Entity) (host Entity, isHosted bool) {
	for edge := range graph.Edges(graph.Vertex(t.root, e.Vertex), graph.Relationship) {
		relationship := graph.Properties(edge)
		index, _ := data.IntAt(relationship, graph.SourceIndexKey)
		isHosting := slices.ContainsFunc(data.MapAt(relationship, graph.TypesKey).Keys(), func(name string) bool { return strings.ReplaceAll(bareName(name), "_", "") == "hostedon" })
		if index == e.Instance && (isHosting || graph.Name(relationship) == "host") {
			return targetOf(edge), true
		}
	}
	return Entity{}, false
}

// isAllocated reports whether an instance exists only as installations, of its own or of a host's.
func (t *topology) isAllocated(e Entity) bool {
	if !graph.HasStage(t.root, graph.Allocate) {
		return false
	}
	seen := map[Entity]bool{}
	for isHosted := true; isHosted && !seen[e]; e, isHosted = t.hostOf(e) {
		seen[e] = true
		for edge := range graph.Edges(graph.Vertex(t.root, e.Vertex), graph.Relationship) {
			if data.MapAt(edge, graph.MetadataKey, graph.PartituraKey).Has("installations") {
				return true
			}
		}
	}
	return false
}
