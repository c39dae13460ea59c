package launch

import (
	"encoding/json"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/run/deployment"
	"github.com/partitura/partitura/internal/script/host"
)

// This file writes the planner's document "record". Planning.DeploymentRecord is its type there.

// The actions of an Order.
const (
	Replace = "replace"
	Keep    = "keep"
	// Adjust installs a supplied node again, where it is.
	Adjust = "adjust"
)

// Order overrides what the planner would decide for an instance.
type Order struct {
	Action string `json:"action"`
	Reason string `json:"reason"`
	// IsJudged says that OpenTofu has planned its module, and Changes has the attributes that get new values by that.
	IsJudged bool     `json:"isJudged,omitempty"`
	Changes  []string `json:"changes,omitempty"`
}

type recordDocument struct {
	// Command is a workflow, a command that has a Subject, or "diff".
	Command   string             `json:"command"`
	Deployed  string             `json:"deployed"`
	Clouts    []string           `json:"clouts"`
	Instances []recordedInstance `json:"instances"`
	Hosts     []recordedHost     `json:"hosts,omitempty"`
	Subject   *Subject           `json:"subject,omitempty"`
}

type recordedInstance struct {
	Node         string `json:"node"`
	Index        int    `json:"instance"`
	Installation string `json:"installation,omitempty"`
	deployment.Instance
	Links  []recordedLink  `json:"links,omitempty"`
	Order  Order           `json:"order,omitzero"`
	Module *recordedModule `json:"module,omitempty"`
}

// recordedModule says that OpenTofu has made an instance.
type recordedModule struct {
	ReadsTosca bool `json:"readsTosca,omitempty"`
}

type recordedLink struct {
	Requirement    string `json:"requirement"`
	Target         string `json:"target"`
	TargetInstance int    `json:"targetInstance"`
	deployment.Link
}

func (l *launcher) recordedInstances() []recordedInstance {
	facts, links := l.state.Facts.All(), map[deployment.Entity][]recordedLink{}
	for _, fact := range facts {
		e := fact.Of
		for _, link := range fact.Links {
			// One that is older than its source belonged to an instance that has been deleted.
			if source := l.state.Facts.Instance(e.Node()); source != nil && link.At > source.Made {
				links[e.Node()] = append(links[e.Node()], recordedLink{e.Requirement, deployment.Entity{Vertex: e.Target}.Name(), e.TargetInstance, link})
			}
		}
	}
	instances := []recordedInstance{}
	for _, fact := range facts {
		if e := fact.Of; fact.Deployed != nil {
			var module *recordedModule
			if w := l.state.Facts.Workspace(e); w != nil {
				module = &recordedModule{w.ReadsTosca}
			}
			instances = append(instances, recordedInstance{e.Name(), e.Instance, e.Installation, *fact.Deployed, links[e], l.orders[e], module})
		}
	}
	return instances
}

// withRecord returns the options of a script that plans from the record.
func (l *launcher) withRecord(command string) (host.Options, bool) {
	options, digests := l.scriptOptions(), l.state.RecordedClouts()
	text, err := json.Marshal(recordDocument{Command: command, Deployed: digests[0], Clouts: digests, Instances: l.recordedInstances(), Hosts: l.recordedHosts(), Subject: l.Subject})
	if err != nil {
		return options, l.report(diag.Problem{Code: diag.CodeDamagedState, Message: err.Error()})
	}
	options.Documents = append(options.Documents, host.Document{Name: "record", File: "the state", Data: text})
	for _, digest := range digests {
		options.Documents = append(options.Documents, host.Document{Name: digest, File: "a deployed Clout", Data: l.clouts(digest)})
	}
	return options, true
}
