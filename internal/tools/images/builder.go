package images

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Builder is the name of a program that builds images.
type Builder string

// The builders, in the order in which they are tried.
const (
	Docker  Builder = "docker"
	Podman  Builder = "podman"
	Buildah Builder = "buildah"
)

const (
	probeTimeout = 30 * time.Second
	// grace is how long an interrupted builder has to remove its working containers.
	grace = 15 * time.Second
)

// FindBuilder returns the wanted builder, or with none the first that works.
// Docker's client is often installed where no engine runs.
func FindBuilder(ctx context.Context, wanted Builder) (Builder, error) {
	candidates := []Builder{Docker, Podman, Buildah}
	if wanted != "" {
		candidates = []Builder{wanted}
	}
	var reasons []string
	for _, b := range candidates {
		if _, err := exec.LookPath(string(b)); err != nil {
			reasons = append(reasons, string(b)+" is not installed")
			continue
		}
		limited, cancel := context.WithTimeout(ctx, probeTimeout)
		_, err := b.output(limited, "images", "--quiet")
		cancel()
		if err == nil {
			return b, nil
		}
		reasons = append(reasons, fmt.Sprintf("%s does not work (%v)", b, err))
	}
	return "", fmt.Errorf("cannot build images: %s", strings.Join(reasons, "; "))
}

func (b Builder) command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, string(b), arguments...)
	command.WaitDelay = grace
	command.Cancel = func() error {
		if command.Process.Signal(os.Interrupt) != nil {
			return command.Process.Kill()
		}
		return nil
	}
	return command
}

// output runs a quiet command, and returns what it prints.
func (b Builder) output(ctx context.Context, arguments ...string) (string, error) {
	var printed bytes.Buffer
	command := b.command(ctx, arguments...)
	command.Stdout = &printed
	_, err := execute(command, io.Discard)
	return strings.TrimSpace(printed.String()), err
}

// execute copies a command's messages to progress, and returns their end. An error holds the last line.
func execute(command *exec.Cmd, progress io.Writer) (string, error) {
	var end tail
	command.Stderr = io.MultiWriter(&end, progress)
	if command.Stdout == nil {
		command.Stdout = command.Stderr
	}
	err := command.Run()
	text := strings.TrimSpace(string(end))
	if err != nil && text != "" {
		err = fmt.Errorf("%w: %s", err, text[strings.LastIndexByte(text, '\n')+1:])
	}
	return text, err
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4096
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(p), nil
}
