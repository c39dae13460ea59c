package deployment

import (
	"bytes"
	"time"

	"github.com/partitura/partitura/internal/base/codec"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/run/flow"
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
	// Inputs are the topology's that installs and updates were given, as {NAME: {given, was}}:
	// the VALUE, and the one that it replaced.
	Inputs Map     `json:"inputs,omitzero"`
	Run    Summary `json:"run,omitzero"`
}

// Version names a Clout by two digests.
type Version struct {
	// Source is of the Clout that the user named, under the inputs given.
	Source string `json:"source"`
	// Clout is of that Clout when allocated and planned.
	Clout string `json:"clout"`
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
	Workflow string `json:"workflow"`
	Version
	// Arguments are those of -a, and Inputs the plan's, as plain data.
	Arguments map[string]string `json:"arguments,omitempty"`
	Inputs    Map               `json:"inputs,omitzero"`
	Status    Status            `json:"status"`
	Started   time.Time         `json:"started"`
	Ended     time.Time         `json:"ended,omitzero"`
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
