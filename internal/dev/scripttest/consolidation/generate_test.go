package consolidation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const mostTasks = 10

// generator grows all processes along one clock. Links and messages only lead forwards, so there is no deadlock.
type generator struct {
	choreography
	*rand.Rand
	// plain leaves out conditions, faults, races and loops.
	plain bool
	tasks int
	// open has each process's unfinished activities, and finished those that a link can leave.
	open, finished [][]*activity
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 6)) }

func generate(seed uint64, plain bool) *choreography {
	g := &generator{Rand: newRandom(seed), plain: plain}
	for i := range 2 + g.IntN(3) {
		p := g.add(nil, "process")
		p.name, p.owner = fmt.Sprintf("p%d", i), p
		g.processes = append(g.processes, p)
		flow := g.add(p, "flow")
		g.open, g.finished = append(g.open, []*activity{flow, g.add(flow, "sequence")}), append(g.finished, nil)
	}
	for tasks := 3 + g.IntN(5); g.tasks < tasks; {
		g.grow()
	}
	for p, process := range g.processes {
		if !plain && g.IntN(6) == 0 {
			g.open[p] = []*activity{g.addHandler(process)}
			g.addTask(g.top(p))
			if g.IntN(2) == 0 {
				g.add(g.top(p), "rethrow")
			}
		}
	}
	return &g.choreography
}

func (g *generator) newActivity(parent *activity, kind string) *activity {
	a := &activity{kind: kind, number: len(g.activities), parent: parent}
	a.name = fmt.Sprintf("%s%d", kind, a.number)
	if parent != nil {
		a.owner = parent.owner
	}
	g.activities = append(g.activities, a)
	return a
}

func (g *generator) add(parent *activity, kind string) *activity {
	a := g.newActivity(parent, kind)
	if parent != nil {
		parent.children = append(parent.children, a)
	}
	if slices.Contains([]string{"task", "send", "call", "reply"}, kind) {
		a.reads = g.oneOf("v", "v", "w")
	}
	if slices.Contains([]string{"task", "receive", "call", "onMessage"}, kind) {
		a.writes = g.oneOf("v", "v", "w")
	}
	return a
}

func (g *generator) oneOf(words ...string) string { return words[g.IntN(len(words))] }

func (g *generator) top(p int) *activity { return g.open[p][len(g.open[p])-1] }

func (g *generator) addTask(parent *activity) {
	if g.tasks++; g.tasks <= mostTasks {
		g.add(parent, "task")
	}
}

// addHandler returns the handler's body.
func (g *generator) addHandler(scope *activity) *activity {
	handler := g.newActivity(scope, "catch")
	handler.fault = g.oneOf("", "failure", "oops")
	scope.handlers = append(scope.handlers, handler)
	return g.add(handler, "sequence")
}

// begin adds an activity to a process, and perhaps control links to it.
func (g *generator) begin(p int, kind string) *activity {
	a := g.add(g.top(p), kind)
	for around := a; around != nil; around = around.parent {
		if around.kind == "catch" {
			return a
		}
	}
	for _, i := range g.Perm(len(g.finished[p])) {
		if len(a.targets) == 2 || g.IntN(5) > 1 {
			break
		}
		link := &controlLink{len(g.links), g.finished[p][i], a, !g.plain && g.IntN(2) == 0}
		g.links, a.targets, link.source.sources = append(g.links, link), append(a.targets, link), append(link.source.sources, link)
	}
	if len(a.targets) > 0 && !g.plain {
		a.join, a.joinFailure = g.oneOf("", "", "", "and", "and", "nor"), g.IntN(8) == 0
	}
	return a
}

func (g *generator) leaf(p int, kind string) *activity {
	a := g.begin(p, kind)
	g.finished[p] = append(g.finished[p], a)
	return a
}

func (g *generator) task(p int) {
	if g.tasks++; g.tasks <= mostTasks {
		g.leaf(p, "task")
	}
}

// receive may be what creates its process, if nothing came before it.
func (g *generator) receive(p int) *activity {
	isFirst := len(g.finished[p]) == 0 && len(g.open[p]) == 2 && len(g.open[p][0].children) == 1 && len(g.top(p).children) == 0
	a := g.leaf(p, "receive")
	a.creates = isFirst && g.IntN(2) == 0
	return a
}

func (g *generator) connect(from, to *activity, request *messageLink) *messageLink {
	link := &messageLink{len(g.messages), from, to, request}
	g.messages, from.outgoing, to.incoming = append(g.messages, link), append(from.outgoing, link), append(to.incoming, link)
	return link
}

func (g *generator) grow() {
	order := g.Perm(len(g.processes))
	p, q, r := order[0], order[1], order[len(order)-1]
	if r == q {
		r = p
	}
	moves := []string{"task", "task", "task", "message", "message", "message", "call", "flow", "close", "close"}
	if !g.plain {
		moves = append(moves, "if", "scope", "close", "compete", "pick", g.oneOf("throw", "loop", "loop"))
	}
	switch move := g.oneOf(moves...); move {
	case "task":
		g.task(p)
	case "message":
		g.connect(g.leaf(p, "send"), g.receive(q), nil)
	case "call":
		g.addCall(p, q, r)
	case "flow", "if", "scope":
		a := g.begin(p, move)
		g.open[p] = append(g.open[p], a, g.add(a, "sequence"))
	case "close":
		g.close(p)
	case "throw":
		g.leaf(p, "throw").fault = "oops"
	case "loop":
		kind := g.oneOf("forEach", "forEach", "while")
		sender, receiver := g.add(g.leaf(p, kind), "sequence"), g.add(g.leaf(q, "forEach"), "sequence")
		g.addTask(sender)
		g.connect(g.add(sender, "send"), g.add(receiver, "receive"), nil)
		g.addTask(receiver)
		g.tasks += 2
	default:
		g.addRace(move, p, q, r)
	}
}

// close ends a branch, and begins another or ends the activity that it belongs to.
func (g *generator) close(p int) {
	open := g.open[p]
	holder := open[len(open)-2]
	switch again := g.IntN(3) > 0; {
	case len(open) == 2 || again && (holder.kind == "flow" || holder.kind == "if") && len(holder.children) == 1:
		open[len(open)-1] = g.add(holder, "sequence")
	case holder.kind == "scope" && len(holder.handlers) == 0:
		open[len(open)-1] = g.addHandler(holder)
	default:
		g.open[p], g.finished[p] = open[:len(open)-2], append(g.finished[p], holder)
	}
}

func (g *generator) addCall(p, q, r int) {
	calls := []*activity{g.leaf(p, "call")}
	if r != p && !g.plain && g.IntN(4) == 0 {
		calls = append(calls, g.leaf(r, "call"))
	}
	receive := g.receive(q)
	// A reply lies beside its receive, so that it has a request to answer.
	work := g.add(g.top(q), "sequence")
	g.addTask(work)
	var replies []*activity
	if g.plain || g.IntN(2) == 0 {
		replies = []*activity{g.add(work, "reply")}
	} else {
		choice := g.add(work, "if")
		replies = []*activity{g.add(choice, "reply"), g.add(choice, "reply")}
		replies[1].fault = g.oneOf("", "oops", "oops")
	}
	for _, call := range calls {
		request := g.connect(call, receive, nil)
		for _, reply := range replies {
			g.connect(reply, call, request)
		}
	}
}

func (g *generator) addRace(kind string, p, q, r int) {
	var sends []*activity
	for _, sender := range []int{p, r} {
		g.task(sender)
		sends = append(sends, g.leaf(sender, "send"))
	}
	if kind == "compete" {
		receive := g.receive(q)
		g.connect(sends[0], receive, nil)
		g.connect(sends[1], receive, nil)
		return
	}
	pick := g.leaf(q, "pick")
	for _, send := range sends {
		branch := g.add(pick, "onMessage")
		g.connect(send, branch, nil)
		g.addTask(branch)
	}
}
