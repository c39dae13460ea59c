package secret_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/dev/testenv"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

func sealed(t *testing.T, plain any) *values.Value {
	t.Helper()
	v, err := secret.Seal(values.FromPlain(plain))
	if err != nil {
		t.Error(err)
	}
	return v
}

func TestSealedValuesOpenWhole(t *testing.T) {
	for _, plain := range []any{"", "a ", "Grüße\n\x00", int64(1<<63 - 1), 1.0, []any{"a"}, data.NewMap("z", "1", "a", int64(1))} {
		opened, err := secret.Open(sealed(t, plain))
		if err != nil || !data.Equal(opened, values.FromPlain(plain)) {
			t.Errorf("%#v opens as %v, %v", plain, opened, err)
		}
	}
	if short, long := sealed(t, "a"), sealed(t, "a password of some length"); len(values.Text(short)) != len(values.Text(long)) {
		t.Error("the length of a password shows")
	}
}

// Stored Clouts hold such texts, so this one has to open in every later release.
func TestAStoredValueOpens(t *testing.T) {
	const stored = "c34ad4c6.di2qJDGmC-IpgVAN_HxRbZ7Ji4ZfCoHSQnoORGFxNMPIhaV60hAI0vNV2meAp9JIpVLH2PjsFAxrZtfSBSUykw3aWSisCpIIVhuxHXxAS24"
	if got := data.StringAt(sealed(t, "hush"), graph.SealedKey); got != stored {
		t.Errorf("it is sealed as %s", got)
	}
	if opened, err := secret.Open(data.NewMap(graph.SealedKey, stored)); err != nil || opened.Get(graph.PrimitiveKey) != "hush" {
		t.Errorf("it opens as %v, %v", opened, err)
	}
}

func TestOnlyTheKeyOpensAndDamageShows(t *testing.T) {
	old := sealed(t, "hush")
	text := data.StringAt(old, graph.SealedKey)
	for _, damaged := range []string{"", text[:len(text)-4], text[:20] + "AAAA" + text[24:], text + "!"} {
		if _, err := secret.Open(data.NewMap(graph.SealedKey, damaged)); err == nil || errors.Is(err, secret.ErrNoKey) {
			t.Errorf("%q gives %v", damaged, err)
		}
	}
	t.Setenv(secret.KeyVariable, "short")
	if _, err := secret.Open(old); !errors.Is(err, secret.ErrNoKey) {
		t.Errorf("another key gives %v", err)
	}
	fresh := sealed(t, "hush")
	t.Setenv(secret.KeyVariable, "short\r\n"+testenv.Key+"\r\n")
	if _, err := secret.Open(old); err != nil || !data.Equal(sealed(t, "hush"), fresh) {
		t.Errorf("of two keys the first must seal and the second open: %v", err)
	}
}

func TestThoseWhoMakeAKeyAtOnceAgree(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv(secret.KeyVariable, "")
	results := make([]*values.Value, 4)
	var all sync.WaitGroup
	for i := range results {
		all.Go(func() { results[i] = sealed(t, "hush") })
	}
	all.Wait()
	for _, result := range results {
		if !data.Equal(result, sealed(t, "hush")) {
			t.Error("a value is sealed with a key that was not kept")
		}
	}
}

func TestWhatShellsTraceIsMasked(t *testing.T) {
	for _, password := range []string{"hu'sh qq", `hu"sh$qq\`, "hush\tqq\x01'", "hüsh qq", "hush\nqqqq"} {
		m := &secret.Masker{}
		m.Add(password)
		for _, locale := range []string{"C", "C.UTF-8"} {
			for _, shell := range []string{"bash", "sh"} {
				command := exec.CommandContext(t.Context(), testenv.Program(t, shell), "-xc", `: "-p$P"`)
				command.Env = append(os.Environ(), "P="+password, "LC_ALL="+locale)
				trace, _ := command.CombinedOutput()
				if got := m.Text(string(trace)); strings.Contains(got, "qq") || !strings.Contains(got, secret.Mask) {
					t.Errorf("%s in the locale %s: %s", shell, locale, got)
				}
			}
		}
	}
}

func TestASecretThatAShellSplitsIsMasked(t *testing.T) {
	m := &secret.Masker{}
	m.Add("qq1  it's qq2 qq$3 qq4")
	for _, shell := range []string{"bash", "sh"} {
		command := exec.CommandContext(t.Context(), testenv.Program(t, shell), "-xc", `echo $P; : "a;"$P; : $P";"; : "a;"$P";"`)
		command.Env = append(os.Environ(), "P=qq1  it's qq2 qq$3 qq4")
		trace, _ := command.CombinedOutput()
		if got := m.Text(string(trace)); strings.Contains(got, "qq") || strings.Count(got, secret.Mask) != 5 {
			t.Errorf("%s: %s", shell, got)
		}
	}
}

// Package testenv gives tests a key of their own.
func TestNoTestCanReachTheUsersKey(t *testing.T) {
	command := exec.CommandContext(t.Context(), testenv.Program(t, "go"), "list", "-test", "-f", "{{.ImportPath}} {{.Deps}}", "./...")
	command.Dir = testenv.Root(t)
	listed, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		name, needs, _ := strings.Cut(line, " ")
		if strings.HasSuffix(name, ".test") && strings.Contains(needs, "/internal/script/host") && !strings.Contains(needs, "/internal/dev/testenv") {
			t.Errorf("the tests of %s can bind inputs, so they must import internal/dev/testenv", strings.TrimSuffix(name, ".test"))
		}
	}
}
