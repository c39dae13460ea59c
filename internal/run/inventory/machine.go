package inventory

import (
	"cmp"
	"net"
)

// Machine is where a host was bound when something was deployed on it. It is stored as JSON.
type Machine struct {
	Connection
	// Queue is the task queue that its operations were routed to, on Temporal.
	Queue string `json:"queue,omitempty"`
}

// IsReachable is false for a machine of which only an address is known, or nothing.
func (m Machine) IsReachable() bool {
	return m.Local || m.Hostname != ""
}

// SameDestination reports whether operations arrive in the same place, whoever logs in.
func (m Machine) SameDestination(other Machine) bool {
	return m.Local == other.Local && m.Hostname == other.Hostname && cmp.Or(m.Port, "22") == cmp.Or(other.Port, "22") && (!m.Local || m.Queue == other.Queue)
}

// Is reports whether a binding leads to this machine, as far as that is known.
func (m Machine) Is(bound Machine) bool {
	if !m.IsReachable() {
		return m.Address == "" || m.Address == bound.Hostname || m.Address == bound.PublicName()
	}
	return m.SameDestination(bound) && cmp.Or(m.Address, m.Hostname) == cmp.Or(bound.Address, bound.Hostname)
}

func (m Machine) String() string {
	text := m.Hostname
	switch {
	case !m.IsReachable():
		return m.Address
	case m.Local && m.Queue != "":
		text = "the workers of queue " + m.Queue
	case m.Local:
		text = "this machine"
	case m.Port != "":
		text = net.JoinHostPort(m.Hostname, m.Port)
	}
	if m.User != "" {
		text = m.User + "@" + text
	}
	if m.Address != "" && m.Address != m.Hostname && (!m.Local || m.Address != loopback) {
		text += " (" + m.Address + ")"
	}
	return text
}

// Machine returns where a host is bound, or the zero Machine.
func (inv *Inventory) Machine(host Host) Machine {
	if connection, ok := inv.Connection(host); ok {
		return Machine{Connection: connection}
	}
	return Machine{}
}

// Remember binds and routes a host as an earlier run did, unless the inventory lists it.
func (inv *Inventory) Remember(host Host, m Machine) {
	_, isListed := lookUp(inv.listed, host)
	if _, isRouted := lookUp(inv.queues, host); host.Former == "" && (isListed || isRouted) || !m.IsReachable() {
		return
	}
	if inv.listed == nil {
		inv.listed, inv.queues = map[Host]Connection{}, map[Host]string{}
	}
	inv.listed[host] = m.Connection
	if m.Queue != "" || host.Former != "" {
		inv.queues[host] = m.Queue
	}
}
