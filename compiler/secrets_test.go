package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/partitura/partitura/clout"
	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/data"
	_ "github.com/partitura/partitura/internal/dev/testenv" // For its key.
	"github.com/partitura/partitura/js"
)

// shownBy returns what a script makes for people, which includes its problems.
func (l lawCase) shownBy(c *clout.Clout, script string, arguments map[string]string) string {
	l.Helper()
	result, problems := js.Run(l.Context(), c, script, js.Options{Arguments: arguments})
	if problems.HasErrors() {
		l.Fatalf("%s: %v", script, problems)
	}
	var text strings.Builder
	if err := result.Write(&text, clout.JSON); err != nil {
		l.Fatal(err)
	}
	return text.String() + fmt.Sprint(problems)
}

// Every generated password has "hush" in it. The other laws compile the same secrets.
func TestLawSecretsShowOnlyWhenAskedFor(t *testing.T) {
	forGeneratedTopologies(t, func(l lawCase) {
		c := l.through(l.through(l.compile(compiler.Options{Inputs: l.first}), clout.CBOR), clout.JSON)
		outputs := data.MapAt((*data.Map)(l.exec(c, "tosca.coerce", js.Inputs{}).Clout), "properties", "tosca", "outputs")
		if got, want := outputs.Get("login"), "root:"+l.first.Values["db_password"]; got != want {
			l.Errorf("the output is %q, want %q", got, want)
		}
		shown := func() string {
			return l.shownBy(c, "tosca.plan", map[string]string{"workflow": "install"}) + l.shownBy(c, "tosca.visualize", nil)
		}
		withKey := shown()
		if strings.Contains(withKey, "hush") {
			l.Error("a secret shows")
		}
		l.Setenv("PARTITURA_KEY", "a key that has not sealed these secrets")
		if shown() != withKey {
			l.Error("the plan or the page depends on the key")
		}
	})
}
