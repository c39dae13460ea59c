package inventory

import (
	"cmp"
	"fmt"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/model/secret"
)

var connectionKeys = []string{"ssh", "key", "known_hosts", "local", "address", "queue"}

type reader struct {
	*Inventory
	folder   string
	problems diag.Problems
}

// Read reads an inventory. The paths in it are relative to its file.
func Read(file string, src []byte) (*Inventory, diag.Problems) {
	root, problems := yamltree.Parse(file, src)
	r := reader{Inventory: &Inventory{listed: map[Host]Connection{}, queues: map[Host]string{}}, folder: filepath.Dir(file), problems: problems}
	if !problems.HasErrors() {
		r.checkKeys(root, "the inventory", "providers", "computes", "creates", "existing", "supplied")
		r.supplied(root.Get("supplied"))
		r.computes(root.Get("computes"))
		r.providers(root.Get("providers"))
		r.makers(root)
	}
	if r.problems.HasErrors() {
		return nil, secret.Unquote(r.problems.WithExcerpts(func(string) []byte { return yamltree.Decode(src) }), false)
	}
	return r.Inventory, r.problems
}

func (r *reader) fault(at *yamltree.Node, hint, format string, arguments ...any) {
	r.problems = append(r.problems, diag.Problem{Code: diag.CodeInvalidInventory, Message: fmt.Sprintf(format, arguments...), Range: at.Range(), Hint: hint})
}

func (r *reader) entries(n *yamltree.Node, what string) iter.Seq2[*yamltree.Node, *yamltree.Node] {
	if n != nil && n.Kind != yamltree.Map && n.Kind != yamltree.Null {
		r.fault(n, "", "%s must be a map, not %s", what, n.Kind)
	}
	return n.Entries()
}

func (r *reader) checkKeys(n *yamltree.Node, what string, keys ...string) {
	for key := range r.entries(n, what) {
		if !slices.Contains(keys, key.Text) {
			r.fault(key, cmp.Or(spell.Hint(key.Text, keys), "the keys here are "+strings.Join(keys, ", ")), "%s: unknown key %q", what, key.Text)
		}
	}
}

func (r *reader) computes(n *yamltree.Node) {
	for name, value := range r.entries(n, `"computes"`) {
		instances := []*yamltree.Node{value}
		if value.Kind == yamltree.List {
			instances = value.Items
		}
		for i, instance := range instances {
			spelt := name.Text
			if value.Kind == yamltree.List {
				spelt += fmt.Sprintf("[%d]", i)
			}
			r.checkKeys(instance, fmt.Sprintf("host %q", spelt), connectionKeys...)
			r.bind(Host{Name: name.Text, Instance: i}, instance)
		}
	}
}

func (r *reader) supplied(n *yamltree.Node) {
	for name, value := range r.entries(n, `"supplied"`) {
		attributes := map[string]string{}
		for key, attribute := range r.entries(value, fmt.Sprintf("the supplied node %q", name.Text)) {
			if attributes[key.Text] = attribute.Text; !attribute.IsScalar() {
				r.fault(attribute, "", "the supplied node %q: %q must be text, not %s", name.Text, key.Text, attribute.Kind)
			}
		}
		if r.Supplied == nil {
			r.Supplied = map[string]map[string]string{}
		}
		r.Supplied[name.Text] = attributes
	}
}

// providers leaves it to allocation to check all but the connections.
func (r *reader) providers(n *yamltree.Node) {
	for provider, value := range r.entries(n, `"providers"`) {
		if hosts := value.Get("hosts"); hosts != nil && hosts.Kind == yamltree.List {
			for _, host := range hosts.Items {
				if name := host.Get("name"); name != nil {
					r.bind(Host{Name: name.Text, Provider: provider.Text}, host)
				}
			}
		}
	}
}

func (r *reader) bind(host Host, n *yamltree.Node) {
	text := func(key string) string {
		value := n.Get(key)
		if value == nil {
			return ""
		}
		if !value.IsScalar() || value.Kind == yamltree.Null || value.Text == "" {
			r.fault(value, "", "host %q: %q must be text that is not empty", host, key)
		}
		return value.Text
	}
	c := Connection{Key: r.path(text("key")), KnownHosts: r.path(text("known_hosts")), Address: text("address")}
	if queue := text("queue"); queue != "" {
		r.queues[host] = queue
	}
	if local := n.Get("local"); local != nil && local.Kind != yamltree.Bool {
		r.fault(local, "", `host %q: "local" must be true or false`, host)
	} else {
		c.Local = local != nil && local.Bool()
	}
	switch destination := text("ssh"); {
	case destination != "" && c.Local:
		r.fault(n.Get("ssh"), "", `host %q has both "ssh" and "local"`, host)
	case destination != "" && !c.readDestination(destination):
		r.fault(n.Get("ssh"), "write [USER@]HOST[:PORT], with an IPv6 address in brackets", "host %q: %q is not an SSH destination", host, secret.MaskLogin(destination))
	case destination != "" || c.Local:
		if c.Local {
			c.Address = cmp.Or(c.Address, loopback)
		}
		r.listed[host] = c
	case c != Connection{}:
		// With --local, such a slip would run the host's operations on this machine.
		r.fault(n, "", `host %q has neither "ssh" nor "local: true"`, host)
	}
}

func (c *Connection) readDestination(destination string) bool {
	parsed, err := url.Parse("ssh://" + destination)
	if err != nil || strings.ContainsAny(destination, "/?# ") {
		return false
	}
	c.User, c.Hostname, c.Port = parsed.User.Username(), parsed.Hostname(), parsed.Port()
	_, hasPassword := parsed.User.Password()
	port, err := strconv.ParseUint(cmp.Or(c.Port, "22"), 10, 16)
	bareIPv6 := strings.Contains(c.Hostname, ":") && !strings.HasPrefix(parsed.Host, "[")
	return err == nil && port > 0 && !hasPassword && !bareIPv6 && c.Hostname != "" && c.Hostname[0] != '-' && !strings.HasPrefix(c.User, "-")
}

func (r *reader) path(written string) string {
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if written == "" || filepath.IsAbs(written) {
		return written
	}
	path := filepath.Join(r.folder, written)
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
