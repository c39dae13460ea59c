package cli

import (
	"io"
	"os"
	"os/signal"
	"syscall"
)

// patientWriter keeps its first error for the end, as a run must go on when nobody listens.
type patientWriter struct {
	w   io.Writer
	err error
}

func (p *patientWriter) Write(text []byte) (int, error) {
	if p.err == nil {
		_, p.err = p.w.Write(text)
	}
	return len(text), nil
}

// outlivePipe makes a closed pipe an error like any other, until its result is called.
func (p *patientWriter) outlivePipe() (release func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGPIPE)
	return func() { signal.Stop(signals) }
}
