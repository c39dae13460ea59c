package inventory

import "encoding/json"

// outline is what another machine is told of an inventory: which hosts it
// binds and routes, and not how it logs in to them.
type outline struct {
	Local   bool         `json:"local,omitempty"`
	WasRead bool         `json:"wasRead,omitempty"`
	Bound   []boundHost  `json:"bound,omitempty"`
	Routed  []routedHost `json:"routed,omitempty"`

	Supplied map[string]map[string]string `json:"supplied,omitempty"`
}

type boundHost struct {
	Host
	Local   bool   `json:"local,omitempty"`
	Address string `json:"address"`
	// Hostname and Port tell one machine from another.
	Hostname string `json:"hostname,omitempty"`
	Port     string `json:"port,omitempty"`
}

type routedHost struct {
	Host
	Queue string `json:"queue"`
}

// MarshalJSON leaves out users and keys.
func (inv *Inventory) MarshalJSON() ([]byte, error) {
	o := outline{Local: inv.Local, WasRead: inv.listed != nil, Supplied: inv.Supplied}
	for host, connection := range inv.listed {
		o.Bound = append(o.Bound, boundHost{host, connection.Local, connection.PublicName(), connection.Hostname, connection.Port})
	}
	for host, queue := range inv.queues {
		o.Routed = append(o.Routed, routedHost{host, queue})
	}
	return json.Marshal(o)
}

// UnmarshalJSON reads an inventory that can be asked about hosts, and cannot reach them.
func (inv *Inventory) UnmarshalJSON(text []byte) error {
	var o outline
	if err := json.Unmarshal(text, &o); err != nil {
		return err
	}
	if *inv = (Inventory{Local: o.Local, Supplied: o.Supplied}); !o.WasRead {
		return nil
	}
	inv.listed, inv.queues = map[Host]Connection{}, map[Host]string{}
	for _, bound := range o.Bound {
		inv.listed[bound.Host] = Connection{Local: bound.Local, Address: bound.Address, Hostname: bound.Hostname, Port: bound.Port}
	}
	for _, routed := range o.Routed {
		inv.queues[routed.Host] = routed.Queue
	}
	return nil
}
