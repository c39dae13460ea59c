package consolidation_test

import (
	"fmt"
	"slices"
	"strings"
)

// This file runs a choreography as BPEL engines would, by passing messages. It shares
// nothing with consolidation or with plans. Only tasks take time. What else can happen
// at one moment happens in every order.

// scenario fixes each condition, and which tasks fail.
type scenario map[string]bool

// The phases of an activity.
const (
	idle byte = iota
	// reached and doomed wait for their links; a doomed one then passes its doom on.
	reached
	doomed
	active
	dying
	// working is a task at work, or a call that waits for its reply.
	working
	// abandoned is a task at work in a scope that has a fault.
	abandoned
	faulting
	handling
	over
)

const (
	undecided byte = iota
	linkTrue
	linkFalse
)

var faults = []string{"", "failure", "oops", "joinFailure", "loopBound"}

// world is the whole state, in one slice so that it is cheap to copy and to compare.
type world struct {
	*choreography
	scenario scenario
	bytes    []byte
}

func newWorld(c *choreography, s scenario) world {
	w := world{c, s, make([]byte, 2*len(c.activities)+len(c.links)+(2+loopRounds)*len(c.messages)+2*len(c.processes))}
	for _, p := range c.processes {
		*w.phase(p) = reached
	}
	return w
}

func (w world) clone() world { w.bytes = slices.Clone(w.bytes); return w }

func (w world) phase(a *activity) *byte { return &w.bytes[a.number] }

// memo is a scope's fault, a loop's round, or the value that a task has read.
func (w world) memo(a *activity) *byte { return &w.bytes[len(w.activities)+a.number] }

func (w world) status(l *controlLink) *byte { return &w.bytes[2*len(w.activities)+l.number] }

// mailbox has how many messages were sent and taken, and their values.
func (w world) mailbox(m *messageLink) []byte {
	return w.bytes[2*len(w.activities)+len(w.links)+(2+loopRounds)*m.number:]
}

// variable holds the number of the task that made its value.
func (w world) variable(a *activity, name string) *byte {
	return &w.bytes[len(w.bytes)-1-2*slices.Index(w.processes, a.owner)-int(name[0]-'v')]
}

func (w world) every(activities []*activity, phase byte) bool {
	return !slices.ContainsFunc(activities, func(a *activity) bool { return *w.phase(a) != phase })
}

func (w world) end(a *activity, succeeded bool) {
	*w.phase(a) = over
	for _, link := range a.sources {
		if *w.status(link) != undecided {
			continue
		}
		if *w.status(link) = linkFalse; succeeded && (!link.hasCondition || w.scenario[link.name()]) {
			*w.status(link) = linkTrue
		}
	}
}

// stop ends activities and all in them. Tasks that are at work go on.
func (w world) stop(activities []*activity) {
	for _, a := range activities {
		atWork := a.kind == "task" && (*w.phase(a) == working || *w.phase(a) == abandoned)
		if w.end(a, false); atWork {
			*w.phase(a) = abandoned
		}
		w.stop(a.children)
		w.stop(a.handlers)
	}
}

func (w world) isQuiet(a *activity) bool {
	return *w.phase(a) != abandoned && !slices.ContainsFunc(slices.Concat(a.children, a.handlers), func(inner *activity) bool { return !w.isQuiet(inner) })
}

func (w world) raise(a *activity, fault byte) {
	for a = a.parent; a.kind != "process" && a.kind != "catch" && (a.kind != "scope" || len(a.handlers) == 0); {
		a = a.parent
	}
	*w.phase(a), *w.memo(a) = faulting, fault
	w.stop(a.children)
}

func faultNumber(name string) byte { return byte(slices.Index(faults, name)) }

// move returns what an activity can do next, or nil.
func (w world) move(a *activity) func(world) {
	switch *w.phase(a) {
	case reached, doomed:
		return w.join(a)
	case active, dying:
		if len(a.children) > 0 || a.kind == "sequence" {
			return w.steer(a)
		}
		return w.act(a)
	case working:
		return w.take(a, a.incoming)
	case faulting:
		if w.isQuiet(a) {
			return func(w world) { w.handle(a) }
		}
	case handling:
		if w.every(a.handlers, over) {
			return func(w world) { w.end(a, true) }
		}
	}
	return nil
}

func (w world) join(a *activity) func(world) {
	holding := 0
	for _, link := range a.targets {
		switch *w.status(link) {
		case undecided:
			return nil
		case linkTrue:
			holding++
		}
	}
	if a.kind == "process" && slices.ContainsFunc(w.activities, func(r *activity) bool { return r.owner == a && r.creates && w.waiting(r.incoming) == nil }) {
		return nil
	}
	holds := map[string]bool{"": holding > 0 || len(a.targets) == 0, "and": holding == len(a.targets), "nor": holding == 0}[a.join]
	return func(w world) {
		switch isLive := *w.phase(a) == reached; {
		case isLive && holds:
			*w.phase(a) = active
		case isLive && a.joinFailure:
			w.raise(a, faultNumber("joinFailure"))
		case len(a.handlers) > 0 || a.kind == "while" || a.kind == "forEach":
			w.stop([]*activity{a})
		default:
			*w.phase(a) = dying
		}
	}
}

// steer moves a structured activity on.
func (w world) steer(a *activity) func(world) {
	isLive := *w.phase(a) == active
	enter := func(w world, child *activity, isChosen bool) {
		if *w.phase(child) = doomed; isLive && isChosen {
			*w.phase(child) = reached
		}
	}
	switch {
	case a.kind == "while" || a.kind == "forEach":
		if w.every(a.children, over) || w.every(a.children, idle) {
			return func(w world) { w.repeat(a) }
		}
	case w.every(a.children, over):
		return func(w world) { w.stop(a.handlers); w.end(a, isLive) }
	case a.kind == "sequence":
		if next := a.children[slices.IndexFunc(a.children, func(child *activity) bool { return *w.phase(child) != over })]; *w.phase(next) == idle {
			return func(w world) { enter(w, next, true) }
		}
	case !w.every(a.children, idle):
	case a.kind == "pick" && isLive:
		var messages []*messageLink
		for _, branch := range a.children {
			messages = append(messages, branch.incoming...)
		}
		if m := w.waiting(messages); m != nil {
			return func(w world) {
				w.deliver(m)
				for _, branch := range a.children {
					enter(w, branch, branch == m.to)
				}
			}
		}
	default:
		return func(w world) {
			for i, child := range a.children {
				enter(w, child, a.kind != "if" || w.scenario[a.name] == (i == 0))
			}
		}
	}
	return nil
}

func (w world) repeat(loop *activity) {
	isLast := *w.memo(loop) == loopRounds
	switch {
	case loop.kind == "forEach" && isLast, loop.kind == "while" && !w.scenario[loop.name]:
		w.end(loop, true)
	case isLast:
		w.raise(loop, faultNumber("loopBound"))
	default:
		*w.memo(loop)++
		*w.phase(loop.children[0]) = reached
		for _, inner := range loop.children[0].children {
			*w.phase(inner) = idle
		}
	}
}

func (w world) act(a *activity) func(world) {
	switch {
	case *w.phase(a) == dying:
		return func(w world) { w.end(a, false) }
	case a.kind == "task":
		return nil
	case a.kind == "receive":
		return w.take(a, a.incoming)
	case a.kind == "throw":
		return func(w world) { w.raise(a, faultNumber(a.fault)) }
	case a.kind == "rethrow":
		return func(w world) { w.raise(a, *w.memo(a.owner)) }
	case a.kind == "onMessage":
		return func(w world) { w.end(a, true) }
	}
	return func(w world) {
		for _, m := range a.outgoing {
			box := w.mailbox(m)
			box[2+box[0]] = *w.variable(a, a.reads)
			box[0]++
		}
		if *w.phase(a) = working; a.kind != "call" {
			w.end(a, true)
		}
	}
}

// waiting returns the first link with a message. Of several callers, the one whose request was taken gets the reply.
func (w world) waiting(links []*messageLink) *messageLink {
	for _, m := range links {
		isLoser := m.request != nil && len(m.request.to.incoming) > 1 && w.mailbox(m.request)[1] == 0
		if box := w.mailbox(m); box[0] > box[1] && !isLoser {
			return m
		}
	}
	return nil
}

func (w world) deliver(m *messageLink) {
	box := w.mailbox(m)
	if value := box[2+box[1]]; value != 0 && m.from.fault == "" {
		*w.variable(m.to, m.to.writes) = value
	}
	box[1]++
}

func (w world) take(a *activity, links []*messageLink) func(world) {
	m := w.waiting(links)
	if m == nil {
		return nil
	}
	return func(w world) {
		if w.deliver(m); m.from.fault != "" {
			w.raise(a, faultNumber(m.from.fault))
		} else {
			w.end(a, true)
		}
	}
}

// handle deals with a fault once its scope is quiet. No fault leaves a process.
func (w world) handle(a *activity) {
	fault := *w.memo(a)
	switch {
	case len(a.handlers) > 0 && (a.handlers[0].fault == "" || a.handlers[0].fault == faults[fault]):
		*w.phase(a), *w.phase(a.handlers[0]) = handling, reached
	case a.kind == "process" || a.parent.kind == "process":
		w.stop([]*activity{a})
	case a.kind == "catch":
		w.raise(a.parent, fault)
	default:
		w.raise(a, fault)
	}
}

// interpreter enumerates traces.
type interpreter struct {
	// isVolatile marks the processes in which a fault can arise or spread with no task ending.
	isVolatile map[*activity]bool
	traces     map[string]traces
	// hasTies is set if the order of what happens at one moment made a difference.
	hasTies bool
}

func interpret(c *choreography, s scenario) (found traces, hasTies bool) {
	in := &interpreter{isVolatile: map[*activity]bool{}, traces: map[string]traces{}}
	for _, a := range c.activities {
		if a.joinFailure || a.kind == "throw" || a.kind == "while" || a.kind == "scope" || slices.ContainsFunc(a.incoming, func(m *messageLink) bool { return m.from.fault != "" }) {
			in.isVolatile[a.owner] = true
		}
	}
	found = in.from(newWorld(c, s))
	return found, in.hasTies
}

// settle returns the states in which nothing is left to do but tasks, and starts those.
func (in *interpreter) settle(start world) (settled []world) {
	seen := map[string]bool{}
	for agenda := []world{start}; len(agenda) > 0; {
		w := agenda[len(agenda)-1]
		agenda = agenda[:len(agenda)-1]
		moves := in.contendingMoves(w)
		if seen[string(w.bytes)] {
			continue
		}
		seen[string(w.bytes)] = true
		for _, move := range moves {
			next := w.clone()
			move(next)
			agenda = append(agenda, next)
		}
		if len(moves) > 0 {
			continue
		}
		for _, a := range w.activities {
			if a.kind == "task" && *w.phase(a) == active {
				*w.phase(a), *w.memo(a) = working, *w.variable(a, a.reads)
			}
		}
		settled = append(settled, w)
	}
	return settled
}

// contendingMoves makes the moves whose order cannot matter, and returns the others.
func (in *interpreter) contendingMoves(w world) (moves []func(world)) {
	for moved := true; moved; {
		moved, moves = false, nil
		for _, a := range w.activities {
			move := w.move(a)
			communicates := *w.phase(a) != reached && *w.phase(a) != doomed && *w.phase(a) != dying && (a.kind == "pick" || len(a.incoming)+len(a.outgoing) > 0)
			mayFail := *w.phase(a) == faulting || *w.phase(a) == reached && a.joinFailure || *w.phase(a) == active && slices.Contains([]string{"throw", "while"}, a.kind)
			// A link that is decided can let something outside a scope go on before a fault comes to that scope.
			switch {
			case move == nil:
			case communicates || mayFail || in.isVolatile[a.owner] && len(a.sources) > 0:
				moves = append(moves, move)
			default:
				move(w)
				moved = true
			}
		}
	}
	return moves
}

func (in *interpreter) from(start world) traces {
	key := string(start.bytes)
	if found, ok := in.traces[key]; ok {
		return found
	}
	var found traces
	for i, w := range in.settle(start) {
		own := in.fromSettled(w)
		in.hasTies = in.hasTies || i > 0 && !slices.Equal(found, own)
		found = found.with("", own)
	}
	in.traces[key] = found
	return found
}

func (in *interpreter) fromSettled(w world) (found traces) {
	for _, task := range w.ofKind("task") {
		phase := *w.phase(task)
		if phase != working && phase != abandoned {
			continue
		}
		next, read := w.clone(), ""
		if value := *w.memo(task); value != 0 {
			read = w.activities[value].name
		}
		*next.memo(task) = 0
		next.end(task, !w.scenario[task.name])
		if !w.scenario[task.name] {
			*next.variable(task, task.writes) = byte(task.number)
		} else if phase == working {
			next.raise(task, faultNumber("failure"))
		}
		found = found.with(fmt.Sprintf("%s(%s) ", task.name, read), in.from(next))
	}
	if found != nil {
		return found
	}
	var outcomes []string
	for _, p := range w.processes {
		outcome := "completed"
		if *w.memo(p) != 0 {
			outcome = "faulted"
		} else if *w.phase(p) != over {
			outcome = "blocked"
		}
		outcomes = append(outcomes, p.name+" "+outcome)
	}
	return traces{"| " + strings.Join(outcomes, ", ")}
}
