// Package inventory reads how hosts are reached. Their facts, which allocation
// needs, are read by the script tosca.allocate.
package inventory

import "fmt"

// Host names a host as a plan does. The zero Host is the orchestrator.
type Host struct {
	// Name is a node's name or, with a Provider, an allocated host's.
	Name     string `json:"name,omitempty"`
	Instance int    `json:"instance,omitempty"`
	Provider string `json:"provider,omitempty"`
	// Former names the machine that the host moves away from, while both are in use.
	Former string `json:"former,omitempty"`
}

func (h Host) String() string {
	switch {
	case h.Name == "":
		return "the orchestrator"
	case h.Provider != "":
		return h.Provider + "/" + h.Name
	case h.Instance > 0:
		return fmt.Sprintf("%s[%d]", h.Name, h.Instance)
	}
	return h.Name
}

// Connection says how to reach a host.
type Connection struct {
	// Local means this machine. The fields for SSH are empty then.
	Local    bool   `json:"local,omitempty"`
	User     string `json:"user,omitempty"`
	Hostname string `json:"hostname,omitempty"`
	Port     string `json:"port,omitempty"`
	// Key and KnownHosts are absolute paths, or empty for what ssh would use.
	Key        string `json:"key,omitempty"`
	KnownHosts string `json:"knownHosts,omitempty"`
	// KeyText and KnownHostsText stand for those files, where a module has made the host.
	KeyText        string `json:"keyText,omitempty"`
	KnownHostsText string `json:"knownHostsText,omitempty"`
	// Address is what other nodes are told, or empty if that follows from Hostname.
	Address string `json:"address,omitempty"`
}

// Inventory binds hosts. The zero Inventory binds none.
type Inventory struct {
	// Local binds to this machine every host that is not listed.
	Local bool
	// Supplied has the nodes that exist already, each with its attributes.
	Supplied map[string]map[string]string
	// Makers is empty unless a file was read.
	Makers Makers

	// listed is nil unless a file was read.
	listed map[Host]Connection
	queues map[Host]string
}

// ListsHosts reports whether a file has said how any host is reached.
func (inv *Inventory) ListsHosts() bool {
	return len(inv.listed)+len(inv.queues)+len(inv.Makers.Creates) > 0
}

const loopback = "127.0.0.1"

func lookUp[T any](listed map[Host]T, host Host) (T, bool) {
	entry, ok := listed[host]
	if !ok && host.Former != "" {
		host.Former = ""
		entry, ok = listed[host]
	}
	if !ok && host.Provider != "" {
		// A host that has yet to be created cannot be listed among its provider's.
		entry, ok = listed[Host{Name: host.String()}]
	}
	return entry, ok
}

// Queue returns the Temporal task queue that a host's operations are routed to, or "".
func (inv *Inventory) Queue(host Host) string {
	queue, _ := lookUp(inv.queues, host)
	return queue
}

// Connection returns how to reach a host, if it is bound.
func (inv *Inventory) Connection(host Host) (Connection, bool) {
	if connection, ok := lookUp(inv.listed, host); ok {
		return connection, true
	}
	return Connection{Local: true, Address: loopback}, inv.Local || host.Name == "" && inv.listed != nil
}

// Address returns what other nodes are told of a host, or "" if it is not bound.
func (inv *Inventory) Address(host Host) string {
	if connection, ok := inv.Connection(host); ok {
		return connection.PublicName()
	}
	return ""
}
