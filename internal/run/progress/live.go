package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/partitura/partitura/diag"
)

const (
	refresh      = 200 * time.Millisecond
	runningShown = 8
	barWidth     = 24
	longestLine  = 400
)

// Live shows a terminal what is running, below the lines of what has ended.
type Live struct {
	terminal          io.Writer
	colour, isVerbose bool

	mutex   sync.Mutex
	running []Event
	// latest has the last line that each running step has printed.
	latest      map[string]string
	done, total int
	// finished has the lines that are not yet shown, and drawn counts those to erase.
	finished strings.Builder
	drawn    int

	stop, stopped chan struct{}
}

// NewLive returns a display, which must be closed.
func NewLive(terminal io.Writer, colour, isVerbose bool) *Live {
	l := &Live{terminal: terminal, colour: colour, isVerbose: isVerbose, latest: map[string]string{}, stop: make(chan struct{}), stopped: make(chan struct{})}
	go func() {
		defer close(l.stopped)
		for ticks := time.Tick(refresh); ; {
			select {
			case <-ticks:
				l.draw(true)
			case <-l.stop:
				l.draw(false)
				return
			}
		}
	}()
	return l
}

// Close leaves only the lines of what has ended.
func (l *Live) Close() {
	close(l.stop)
	<-l.stopped
}

// Show is the display's Sink.
func (l *Live) Show(e Event) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.done, l.total = e.Done, e.Total
	switch e.Kind {
	case StepStarted:
		l.running = append(l.running, e)
		return
	case StepOutput:
		if text := strings.Join(strings.Fields(lastDrawn(*e.Line)), " "); text != "" {
			l.latest[e.ID] = "  | " + diag.Printable(strings.ToValidUTF8(text[:min(len(text), longestLine)], ""))
		}
		if !l.isVerbose {
			return
		}
	case StepSucceeded, StepFailed:
		delete(l.latest, e.ID)
		l.running = slices.DeleteFunc(l.running, func(started Event) bool { return started.ID == e.ID })
	}
	text := line(e)
	style := map[string]string{StepFailed: "31", StepRetrying: "33", Notice: "33", RunEnded: "1"}[e.Kind]
	if l.colour && style != "" {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	if text != "" {
		l.finished.WriteString(text + "\n")
	}
}

func (l *Live) draw(withRunning bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var frame strings.Builder
	if l.drawn > 0 {
		fmt.Fprintf(&frame, "\r\x1b[%dA\x1b[J", l.drawn)
	}
	frame.WriteString(l.finished.String())
	l.finished.Reset()
	var lines []string
	if withRunning && len(l.running) > 0 {
		for _, e := range l.running[:min(len(l.running), runningShown)] {
			lines = append(lines, fmt.Sprintf("%7s  %s%s", Duration(time.Since(e.Time).Seconds()), where(e.Description), l.latest[e.ID]))
		}
		filled := barWidth * min(l.done, l.total) / max(l.total, 1)
		lines = append(lines, fmt.Sprintf("[%-*s] %d/%d, %d running", barWidth, strings.Repeat("=", filled), l.done, l.total, len(l.running)))
		// Wrapping is off for these, so that each is one line to erase.
		frame.WriteString("\x1b[?7l" + strings.Join(lines, "\n") + "\x1b[?7h\n")
	}
	l.drawn = len(lines)
	fmt.Fprint(l.terminal, frame.String())
}
