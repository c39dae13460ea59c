package deployment

import (
	"maps"
	"slices"

	"github.com/partitura/partitura/internal/run/inventory"
)

// The record says what is deployed, and is what updates and uninstalls are
// planned from. Its JSON is stored, and is the planner's document "record" too.

// Stage is how far a lifecycle has come. Unlike the attribute "state", it
// follows what has really run: one that ends in -ing has begun and not ended.
type Stage string

// The stages of an instance. One that is deleted has no record.
const (
	Creating    Stage = "creating"
	Created     Stage = "created"
	Configuring Stage = "configuring"
	Configured  Stage = "configured"
	Starting    Stage = "starting"
	Started     Stage = "started"
	Stopping    Stage = "stopping"
	Stopped     Stage = "stopped"
	Deleting    Stage = "deleting"
	Deleted     Stage = "deleted"
)

// The stages of a relationship.
const (
	adding   Stage = "adding"
	added    Stage = "added"
	removing Stage = "removing"
	removed  Stage = "removed"
)

// Instance is the record of an instance, or of an installation, that exists.
type Instance struct {
	// Clout is the digest of the one that has the values and scripts that it was last created or configured with.
	Clout string `json:"clout"`
	// Settled is that of the latest install or update that succeeded with it. It
	// has all relationships of that Clout, but for those that a Link speaks of.
	Settled string `json:"settled,omitempty"`
	Stage   Stage  `json:"stage"`
	// Complete says that it has been started since it was created.
	Complete bool `json:"complete,omitempty"`
	// Fault names the operation that has failed, until it is started or, if that
	// was FailedCheck, until a check passes.
	Fault       string `json:"fault,omitempty"`
	FailedCheck bool   `json:"failedCheck,omitempty"`
	Protected   bool   `json:"protected,omitempty"`
	Spare       *Spare `json:"spare,omitempty"`
	// Altered says that a call has configured or started it with values that no Clout has.
	Altered bool `json:"altered,omitempty"`
	// Unread has the attributes and outputs that healing has changed, until an update brings their readers up to date.
	Unread []string `json:"unread,omitempty"`

	// Host is where its operations have run, and Machine what that was bound to.
	Host    inventory.Host    `json:"host,omitzero"`
	Machine inventory.Machine `json:"machine,omitzero"`
	Moments
}

// Moments order what has happened since the deployment was last as a Clout says,
// so that the planner sees who has not read what was set anew. Zero is before that.
type Moments struct {
	// Made is when it was created, Read when it read its configuration, Up when
	// an install or an update started it, and Addressed when its address changed.
	Made      int `json:"made,omitempty"`
	Read      int `json:"read,omitempty"`
	Up        int `json:"up,omitempty"`
	Addressed int `json:"addressed,omitempty"`
}

// Spare says which instance a spare copies, and which of its edges lead to other spares.
type Spare struct {
	Like    int           `json:"like"`
	Targets []SpareTarget `json:"targets,omitempty"`
}

// SpareTarget is the target of an edge, by its position.
type SpareTarget struct {
	Edge           int `json:"edge"`
	TargetInstance int `json:"targetInstance"`
}

// Link is the record of a relationship whose operations have run since its source was Settled.
type Link struct {
	TargetInstallation string `json:"targetInstallation,omitempty"`
	// Edge is a position in the source's vertex in Clout.
	Clout string `json:"clout"`
	Edge  int    `json:"edge"`
	Stage Stage  `json:"stage"`
	At    int    `json:"at"`
}

// Instance returns an entity's record, or nil. Change it only through Edit.
func (f *Facts) Instance(e Entity) *Instance {
	if fact := f.known[e]; fact != nil {
		return fact.Deployed
	}
	return nil
}

// Edit returns an entity's record, or nil, and notes that it changes.
func (f *Facts) Edit(e Entity) *Instance {
	if f.Instance(e) == nil {
		return nil
	}
	return f.edit(e).Deployed
}

// Deployed returns the facts that have a record, in order.
func (f *Facts) Deployed() []Fact {
	return slices.DeleteFunc(f.All(), func(fact Fact) bool { return fact.Deployed == nil })
}

// Forget drops an instance's record, whether or not it has been deleted. While it has resources, it is only being deleted.
func (f *Facts) Forget(e Entity) {
	switch {
	case f.Instance(e) == nil:
	case f.Workspace(e) != nil:
		f.Edit(e).Stage = Deleting
	default:
		f.edit(e).Deployed = nil
	}
}

// Abandon forgets an instance that stays where it is. Like one that is deleted, it keeps its attributes for those that let go of it.
func (f *Facts) Abandon(instance Entity) {
	for e := range f.known {
		if e.Node() == instance {
			fact := f.edit(e)
			fact.Deployed, fact.Links, fact.Module, fact.Abandoned = nil, nil, nil, e == instance
			if e.Capability == "" {
				fact.Attributes.set("state", string(Deleted))
			}
		}
	}
}

// Tick returns a moment that is later than all that are recorded.
func (f *Facts) Tick() int {
	if f.clock == 0 {
		for _, fact := range f.known {
			if record := fact.Deployed; record != nil {
				f.clock = max(f.clock, record.Made, record.Read, record.Up, record.Addressed)
			}
			for _, link := range fact.Links {
				f.clock = max(f.clock, link.At)
			}
		}
	}
	f.clock++
	return f.clock
}

// Readdress gives a host that is supplied its new address.
func (f *Facts) Readdress(e Entity, address string) {
	f.Edit(e).Addressed = f.Tick()
	if attributes := &f.edit(e).Attributes; attributes.Has(privateAddress) {
		attributes.set(privateAddress, address)
		attributes.set(publicAddress, address)
	}
}

// RecordedClouts returns the digests of the Clouts that describe what is deployed, the latest that was whole first.
func (s *State) RecordedClouts() []string {
	digests := map[string]bool{}
	for _, fact := range s.Facts.known {
		if record := fact.Deployed; record != nil {
			digests[record.Clout], digests[record.Settled] = true, true
		}
		for _, link := range fact.Links {
			digests[link.Clout] = true
		}
	}
	delete(digests, s.Deployed.Clout)
	return slices.DeleteFunc(append([]string{s.Deployed.Clout}, slices.Sorted(maps.Keys(digests))...), func(digest string) bool { return digest == "" })
}

// IsDeployed reports whether there is anything to update or to uninstall.
func (s *State) IsDeployed() bool {
	return s.Deployed.Clout != "" || len(s.Facts.Deployed())+len(s.Facts.Made()) > 0
}
