package planning

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// instance is what the operations have left on a machine.
type instance struct {
	state            string
	release, setting int
	host             unit
}

type connection struct {
	source, target unit
	requirement    string
	// side is the end that was told.
	side string
}

// world runs plans, and objects to whatever would fail on real machines.
type world struct {
	*testing.T
	instances   map[unit]instance
	connections map[connection]int
	// touched are the units whose state was set.
	touched map[unit]bool
}

func newWorld(t *testing.T) *world {
	return &world{T: t, instances: map[unit]instance{}, connections: map[connection]int{}}
}

// run does the steps in a random order that the plan allows.
func (w *world) run(g *generator, steps []step, old, now deployment, afterEach func()) {
	w.touched = map[unit]bool{}
	done, pending := map[string]bool{}, slices.Clone(steps)
	for len(pending) > 0 {
		g.Shuffle(len(pending), func(i, j int) { pending[i], pending[j] = pending[j], pending[i] })
		at := slices.IndexFunc(pending, func(s step) bool { return !slices.ContainsFunc(s.After, func(id string) bool { return !done[id] }) })
		s := pending[at]
		pending, done[s.ID] = slices.Delete(pending, at, at+1), true
		if s.Old {
			w.do(s, old)
		} else if s.Node != "" {
			w.do(s, now)
		}
		afterEach()
	}
}

func (w *world) do(s step, d deployment) {
	u, spec := s.unit(), d.node(s.Node)
	if s.Requirement != "" {
		w.connect(s)
		return
	}
	own, exists := w.instances[u]
	state := cmp.Or(s.State, map[string]string{"install": "started", "uninstall": "deleted"}[s.Delegate])
	// A supplied host that has changed is looked at again, so that the relationships to it hear of that.
	if s.Delegate == "install" && own.state == "started" {
		return
	}
	if begins := state == "creating" || s.Delegate == "install"; begins == exists {
		w.Fatalf("%s finds %v %q", s.ID, u, own.state)
	}
	switch {
	case s.Delegate == "install" || s.Operation == "Standard.create":
		if own.host = d.hostOf[u]; !spec.isCompute {
			own.release = spec.release
		}
		if host, isHosted := d.hostOf[u]; isHosted && w.instances[host].state != "started" {
			w.Fatalf("%s finds its host %q", s.ID, w.instances[host].state)
		}
	case s.Operation == "Standard.configure":
		own.setting = spec.setting
	}
	if state != "" {
		own.state, w.touched[u] = state, true
	}
	if w.instances[u] = own; state != "deleted" {
		return
	}
	delete(w.instances, u)
	for guest, other := range w.instances {
		if other.host == u {
			w.Fatalf("%s takes the host from under %v", s.ID, guest)
		}
	}
	for c := range w.connections {
		if c.source == u || c.target == u {
			w.Fatalf("%s leaves %v behind", s.ID, c)
		}
	}
}

func (w *world) connect(s step) {
	verb, side, _ := strings.Cut(strings.TrimPrefix(s.Operation, "Configure."), "_")
	change, isChange := map[string]int{"add": 1, "remove": -1}[verb]
	if !isChange {
		return
	}
	for _, end := range []unit{s.unit(), s.target()} {
		if w.instances[end].state != "started" {
			w.Fatalf("%s finds %v %q", s.ID, end, w.instances[end].state)
		}
	}
	c := connection{s.unit(), s.target(), s.Requirement, side}
	if w.connections[c] += change; w.connections[c] < 0 {
		w.Fatalf("%s removes what is not there", s.ID)
	}
	if w.connections[c] == 0 {
		delete(w.connections, c)
	}
}

// mustChange returns the units whose state an update cannot leave alone.
func mustChange(old, now deployment) map[unit]bool {
	changed, replaced := map[unit]bool{}, map[unit]bool{}
	for _, u := range old.units {
		if !slices.Contains(now.units, u) {
			changed[u] = true
		}
	}
	for _, u := range now.units {
		if !slices.Contains(old.units, u) {
			changed[u] = true
			continue
		}
		before, after := old.node(u.node), now.node(u.node)
		replaced[u] = before.release != after.release && !after.isCompute || old.hostOf[u] != now.hostOf[u] || replaced[now.hostOf[u]]
		if replaced[u] || before.setting != after.setting {
			changed[u] = true
		}
	}
	return changed
}

func TestUpdateEndsWhereInstallDoes(t *testing.T) {
	planned := map[string]int{}
	for seed := range uint64(45) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newGenerator(seed, 1)
			oldSpec := g.topology()
			newSpec := g.changed(oldSpec)
			oldClout, newClout := compile(t, oldSpec.source()), compile(t, newSpec.source())
			old, now := deploy(oldSpec, oldClout), deploy(newSpec, newClout)
			installOld, _ := plan(t, oldClout, "install", nil)
			installNew, _ := plan(t, newClout, "install", nil)
			want := newWorld(t)
			want.run(g, installNew, now, now, func() {})

			for _, rolling := range []struct{ batch, surge int }{{}, {1 + g.IntN(2), 0}, {1 + g.IntN(2), 1 + g.IntN(2)}} {
				given := arguments{}
				if rolling.batch > 0 {
					given = arguments{"batch": fmt.Sprint(rolling.batch), "surge": fmt.Sprint(rolling.surge)}
				}
				c, problems := tryPlan(t, newClout, "update", given, asOld(t, oldClout))
				if c == nil && rolling.batch > 0 && problems[0].Code == "cannot-roll" {
					continue
				} else if len(problems) > 0 {
					t.Fatalf("%v: %v", given, problems)
				}
				planned[fmt.Sprint(rolling.batch > 0, rolling.surge > 0)]++
				w := newWorld(t)
				w.run(g, installOld, old, old, func() {})
				w.run(g, stepsOf(t, c, "update"), old, now, func() {
					if rolling.batch > 0 {
						w.checkStarted(old, now, rolling.batch, rolling.surge)
					}
				})
				if !maps.Equal(w.instances, want.instances) || !maps.Equal(w.connections, want.connections) {
					t.Fatalf("%v: the update ends in\n%v %v, and an install in\n%v %v", given, w.instances, w.connections, want.instances, want.connections)
				}
				if needed := mustChange(old, now); rolling.surge == 0 && !maps.Equal(w.touched, needed) {
					t.Fatalf("%v: the update touches %v, want %v", given, w.touched, needed)
				}
			}
		})
	}
	if planned["true false"] < 30 || planned["true true"] < 30 {
		t.Errorf("too few rolling updates could be planned: %v", planned)
	}
}

func (w *world) checkStarted(old, now deployment, batch, surge int) {
	started := map[string]int{}
	for u, own := range w.instances {
		if own.state == "started" {
			started[u.node]++
		}
	}
	for _, after := range now.topology {
		if !slices.Contains(old.units, unit{after.name, 0}) {
			continue
		}
		count, down := min(max(1, old.node(after.name).count), max(1, after.count)), batch
		if after.count > 0 {
			down = max(0, batch-surge)
		}
		if started[after.name] < count-down {
			w.Fatalf("%d of the %d instances of %s are started, with a batch of %d and a surge of %d", started[after.name], count, after.name, batch, surge)
		}
	}
}

func TestNothingChangedGivesAnEmptyPlan(t *testing.T) {
	for seed := range uint64(10) {
		source := newGenerator(seed, 0.5).topology().source()
		// Every line moves, which is no change.
		moved := strings.Replace(source, "\n", "\ndescription: moved\n", 1)
		c, problems := tryPlan(t, compile(t, moved), "update", arguments{"batch": "1"}, asOld(t, compile(t, source)))
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		if steps := stepsOf(t, c, "update"); len(steps) > 0 {
			t.Errorf("seed %d: %v", seed, steps)
		}
	}
}
