package deployment

import (
	"bytes"
	"strings"
	"time"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/flow"
	"github.com/partitura/partitura/internal/run/inventory"
)

// The JSON of the types in this file and in facts.go is stored, so a key keeps
// its name and its meaning.

// State is all that is known of a deployment, but for its Clouts and logs.
type State struct {
	Header
	// Record is of the latest run, and is nil if there has been none.
	Record *flow.Record `json:"record"`
	Facts  Facts        `json:"facts"`
}

// Header is the part of a State that changes only when a run starts or ends.
type Header struct {
	// Deployed is zero unless an install has begun, and no uninstall has undone it.
	Deployed Version `json:"deployed,omitzero"`
	// Installed says that the install has succeeded.
	Installed bool `json:"installed,omitempty"`
	// Unfinished is the latest install, update or uninstall, unless that has succeeded.
	Unfinished string `json:"unfinished,omitempty"`
	// Inputs are the topology's that installs and updates were given, as {NAME: {given, was, run}}:
	// the VALUE, the Clout's own, and the number of the run.
	Inputs Map `json:"inputs,omitzero"`
	// Unsealed says that secret inputs may stand in the clear, as format 1 has them.
	Unsealed bool `json:"unsealed,omitempty"`
	// InstallArguments serve the steps of a written install in updates too.
	InstallArguments map[string]string `json:"installArguments,omitempty"`
	Hosts            Hosts             `json:"hosts,omitzero"`
	// Queue is the task queue that was last named, on Temporal.
	Queue string  `json:"queue,omitempty"`
	Run   Summary `json:"run,omitzero"`
}

// Hosts is how the latest run was told to reach them: the inventory's path and text, and --local.
type Hosts struct {
	File  string `json:"file,omitempty"`
	Text  string `json:"text,omitempty"`
	Local bool   `json:"local,omitempty"`
	// Makers is what the inventory says of modules, with the digests of their copies.
	Makers inventory.Makers `json:"makers,omitzero"`
}

// The keys of a remembered input.
const (
	GivenKey = "given"
	WasKey   = "was"
	RunKey   = "run"
)

// Version names a Clout by two digests.
type Version struct {
	// Source is of the Clout that the user named, under the inputs given. It is empty if that is not known.
	Source string `json:"source"`
	// Clout is of that Clout when resolved and allocated.
	Clout string `json:"clout"`
	// Given has those inputs, as Header.Inputs does, and Folder the Clout's large files.
	Given  Map    `json:"given,omitzero"`
	Folder string `json:"folder,omitempty"`
}

// Status is where a run stands.
type Status string

// The statuses. A run that was killed is stored as Running.
const (
	Running     Status = "running"
	Interrupted Status = "interrupted"
	Failed      Status = "failed"
	Succeeded   Status = "succeeded"
)

// Summary describes a run.
type Summary struct {
	// Number counts a deployment's runs from 1. A run that is resumed keeps its own.
	Number   int    `json:"number,omitempty"`
	Workflow string `json:"workflow"`
	// Subject is set if Workflow is a command, such as call, and says what that is given.
	Subject string `json:"subject,omitempty"`
	Version
	// Plan is the digest of the plan's vertex, or empty if that is in the Clout. Needs has those of the other Clouts that its steps name.
	Plan  string   `json:"plan,omitempty"`
	Needs []string `json:"needs,omitempty"`
	// Orders are the flags that name nodes, and Force is --force.
	Orders  []string `json:"orders,omitempty"`
	Force   bool     `json:"force,omitempty"`
	Changes []Change `json:"changes,omitempty"`
	// Cause says what has started it, if that was no operator.
	Cause string `json:"cause,omitempty"`
	// Shown has the "inputs" that were given and the "arguments", as plain data with the secrets masked.
	Shown Map `json:"shown,omitzero"`
	// Yes is --yes, and Plans has what was shown of OpenTofu's, by workspace.
	Yes   bool             `json:"yes,omitempty"`
	Plans map[string]Shown `json:"plans,omitempty"`
	// Arguments are those of -a, and Inputs the plan's, as plain data.
	Arguments map[string]string `json:"arguments,omitempty"`
	Inputs    Map               `json:"inputs,omitzero"`
	Status    Status            `json:"status"`
	Started   time.Time         `json:"started"`
	Ended     time.Time         `json:"ended,omitzero"`
}

// Change is what an update does to an instance.
type Change struct {
	Instance string `json:"instance"`
	Action   string `json:"action"`
	Reason   string `json:"reason,omitempty"`
}

// Kind returns the name of a workflow without that of its part, and nothing for a command.
func (s Summary) Kind() string {
	if s.Subject != "" {
		return ""
	}
	return s.Workflow[strings.LastIndexByte(s.Workflow, '/')+1:]
}

// IsLifecycle reports whether the run is an install, an update or an uninstall of the whole deployment.
func (s Summary) IsLifecycle() bool {
	return s.Subject == "" && (s.Workflow == Install || s.Workflow == Update || s.Workflow == Uninstall)
}

// Map is plain data that keeps its order and its kinds of number in JSON.
type Map struct {
	*data.Map
}

// MarshalJSON writes what package codec does.
func (m Map) MarshalJSON() ([]byte, error) {
	if m.Map == nil {
		return []byte("null"), nil
	}
	var text bytes.Buffer
	err := codec.Write(&text, m.Map, codec.JSON)
	return text.Bytes(), err
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (m *Map) UnmarshalJSON(text []byte) error {
	datum, _, err := codec.ReadString("", string(text))
	m.Map, _ = datum.(*data.Map)
	return err
}

func (m *Map) set(key string, value any) {
	if m.Map == nil {
		m.Map = &data.Map{}
	}
	m.Set(key, value)
}
