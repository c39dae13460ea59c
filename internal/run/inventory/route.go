package inventory

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Route is what the user's SSH configuration makes of a connection.
type Route struct {
	User, Hostname string
	// FirstServer is the same for all connections that log in to one sshd first.
	FirstServer string
}

// routes has a func() Route for each Connection, as asking takes a process.
var routes sync.Map

// Route asks ssh, which connects to nothing for it. If ssh cannot tell, it is as the connection is written.
func (c Connection) Route() Route {
	once, _ := routes.LoadOrStore(c, sync.OnceValue(c.askRoute))
	return once.(func() Route)()
}

func (c Connection) askRoute() Route {
	arguments := []string{"-G"}
	if c.User != "" {
		arguments = append(arguments, "-l", c.User)
	}
	if c.Port != "" {
		arguments = append(arguments, "-p", c.Port)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	printed, _ := exec.CommandContext(ctx, "ssh", append(arguments, "--", c.Hostname)...).Output()
	settings := map[string]string{}
	for line := range strings.Lines(string(printed)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		settings[name] = value
	}
	route := Route{User: cmp.Or(settings["user"], c.User), Hostname: cmp.Or(settings["hostname"], c.Hostname)}
	jump, _, _ := strings.Cut(settings["proxyjump"], ",")
	route.FirstServer = cmp.Or(jump, settings["proxycommand"], net.JoinHostPort(route.Hostname, cmp.Or(settings["port"], c.Port)))
	return route
}

// PublicName returns what other nodes are told. An alias of the SSH configuration means nothing to them.
func (c Connection) PublicName() string {
	if _, err := netip.ParseAddr(c.Hostname); err == nil || c.Address != "" {
		return cmp.Or(c.Address, c.Hostname)
	}
	return c.Route().Hostname
}
