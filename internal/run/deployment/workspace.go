package deployment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/run/executor"
	"github.com/partitura/partitura/internal/run/inventory"
)

// Workspace is what is known of an instance, or an allocated host, that OpenTofu makes. Its state is
// package tofu's. It is stored before OpenTofu first runs, and the instance keeps its record until it is destroyed.
type Workspace struct {
	ID string `json:"id"`
	// Maker is the inventory's, or nil if the module is the node's create. Called has the variables that a written step gave that.
	Maker  *inventory.Maker `json:"maker,omitempty"`
	Called Map              `json:"called,omitzero"`
	// HasState says that an apply has begun, IsWhole that one has succeeded, and HasFailed that the last destroy has not.
	HasState    bool `json:"hasState,omitempty"`
	IsWhole     bool `json:"isWhole,omitempty"`
	HasFailed   bool `json:"hasFailed,omitempty"`
	IsDestroyed bool `json:"isDestroyed,omitempty"`
	// ReadsTosca and Backend are as package tofu has told them.
	ReadsTosca bool   `json:"readsTosca,omitempty"`
	Backend    string `json:"backend,omitempty"`
	// Outputs names those of the last apply, and Secrets has the sensitive ones.
	Outputs    []string              `json:"outputs,omitempty"`
	Secrets    Map                   `json:"secrets,omitzero"`
	Connection *inventory.Connection `json:"connection,omitempty"`
	// Unread has the outputs that applies may have changed since an install or an update last succeeded.
	Unread []string `json:"unread,omitempty"`
}

func (w *Workspace) noteUnread(outputs []string) {
	if w.IsWhole {
		w.Unread = slices.Compact(slices.Sorted(slices.Values(slices.Concat(w.Unread, outputs))))
	}
}

// Shown is what an update has shown of OpenTofu's plan for a workspace.
type Shown struct {
	// Plan is its digest, and Deletes has the resources that it destroys or replaces.
	Plan    string   `json:"plan,omitempty"`
	Deletes []string `json:"deletes,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	// Outputs are those that it changes.
	Outputs []string `json:"outputs,omitempty"`
	// Renews says that it makes a new machine, so that the apply stands for the destroy too. IsKept says that --keep has refused it.
	Renews bool `json:"renews,omitempty"`
	IsKept bool `json:"isKept,omitempty"`
}

// Workspace returns that of an entity, or nil if it has none or that is destroyed.
func (f *Facts) Workspace(e Entity) *Workspace {
	if fact := f.known[e]; fact != nil && fact.Module != nil && !fact.Module.IsDestroyed {
		return fact.Module
	}
	return nil
}

// Made returns the facts whose workspaces are not destroyed, in order.
func (f *Facts) Made() []Fact {
	return slices.DeleteFunc(f.All(), func(fact Fact) bool { return f.Workspace(fact.Of) == nil })
}

// MadeMachine returns the machine that a module has made for a host, without its keys.
func (f *Facts) MadeMachine(host inventory.Host) (machine inventory.Machine, ok bool) {
	connection := f.connectionOf(host)
	if connection != nil {
		machine.Connection = *connection
		machine.KeyText, machine.KnownHostsText = "", ""
	}
	return machine, connection != nil
}

func (f *Facts) connectionOf(host inventory.Host) *inventory.Connection {
	if w := f.Workspace(entityOf(host)); w != nil {
		return w.Connection
	}
	return nil
}

// ModuleCopies returns the digests of the modules that the inventory names.
func (s *State) ModuleCopies() (digests []string) {
	for _, maker := range s.Hosts.Makers.All() {
		digests = append(digests, maker.Copy)
	}
	return digests
}

const hostPrefix = "host:"

// entityOf returns the node that a host is, or for an allocated one its vertex.
func entityOf(host inventory.Host) Entity {
	if host.Provider == "" {
		return Entity{Vertex: graph.NodeID(host.Name), Instance: host.Instance}
	}
	return Entity{Vertex: hostPrefix + host.Provider + "/" + strings.NewReplacer("%", "%25", "/", "%2F").Replace(host.Name)}
}

// Host returns the host that an entity would be.
func (e Entity) Host() inventory.Host {
	name, isAllocated := strings.CutPrefix(e.Vertex, hostPrefix)
	if at := strings.LastIndexByte(name, '/'); isAllocated && at >= 0 {
		return inventory.Host{Provider: name[:at], Name: strings.NewReplacer("%25", "%", "%2F", "/").Replace(name[at+1:])}
	}
	return inventory.Host{Name: e.Name(), Instance: e.Instance}
}

// ownerOf returns the entity whose workspace a step would use.
func ownerOf(step *data.Map) Entity {
	if step.Has(graph.DelegateKey) && step.Has(graph.ProviderKey) {
		return entityOf(hostOf(step))
	}
	return subjectOf(step)
}

// newWorkspaceID differs for each life of an instance, and hints at its name.
func (r *Run) newWorkspaceID(e Entity) string {
	const hashed, longest = len("sha256:"), 40
	earlier := ""
	if fact, _ := r.State.Facts.Get(e); fact.Module != nil {
		earlier = fact.Module.ID
	}
	name := executor.VariableName(fmt.Sprint(e.Name(), "_", e.Instance))
	return name[:min(len(name), longest)] + "-" + executor.Digest(fmt.Append(nil, e.sortKey(), r.State.Run.Started.UnixNano(), earlier))[hashed:][:12]
}

// guestsOf returns the instances on a host, but for the host itself.
func (f *Facts) guestsOf(e Entity) (guests []Entity) {
	for _, fact := range f.Deployed() {
		if fact.Deployed.Host == e.Host() && fact.Of != e {
			guests = append(guests, fact.Of)
		}
	}
	return guests
}

// Guests returns the deployed instances that a machine hosts, directly or not.
func (r *Run) Guests(machine Entity) []Entity {
	guests, host := r.State.Facts.guestsOf(machine), machine.Host()
	for _, fact := range r.State.Facts.Deployed() {
		e := fact.Of
		// One that has no operation has no host in its record.
		isOn := host.Provider != "" && strings.HasPrefix(e.Installation, host.String()+"/") || e.Installation == "" && e != machine && r.recordedTopology(e).machineOf(e) == machine
		if isOn && !slices.Contains(guests, e) {
			guests = append(guests, e)
		}
	}
	return guests
}
