package diag_test

import (
	"io"
	"testing"

	"github.com/partitura/partitura/diag"
)

func TestAllowed(t *testing.T) {
	allowed := diag.Allowed{diag.CodeUnknownKey}
	if p := allowed.Judge(diag.Problem{Code: diag.CodeUnknownKey, Hint: "h"}); p.Severity != diag.Warning || p.Hint != "h" {
		t.Errorf("an allowed error became %+v", p)
	}
	if p := allowed.Judge(diag.Problem{Code: diag.CodeConstraint, Hint: "h"}); p.Severity != diag.Error || p.Hint != "h\n--allow constraint makes this a warning" {
		t.Errorf("another error became %+v", p)
	}
	strict := allowed.Strict(diag.Problems{{Severity: diag.Warning, Code: diag.CodeUnknownKey}, {Severity: diag.Warning, Code: diag.CodeConstraint}})
	if strict[0].Severity != diag.Warning || strict[1].Severity != diag.Error {
		t.Errorf("Strict gave %+v", strict)
	}
	if problems := (diag.Allowed{diag.CodeConstraint, diag.CodeSyntax}).Check(); problems.Error() != `errors of the code "syntax" cannot be allowed` {
		t.Errorf("Check gave %v", problems)
	}
}

func TestFolded(t *testing.T) {
	in := func(file, code string, severity diag.Severity) diag.Problem {
		return diag.Problem{Severity: severity, Code: code, Message: "m", Range: diag.Range{File: file, Line: 1}, Imported: file != "app"}
	}
	problems := diag.Problems{
		in("app", "a", diag.Error), in("app", "b", diag.Warning), in("few", "a", diag.Warning),
		in("lib", "a", diag.Warning), in("lib", "b", diag.Warning), in("lib", "b", diag.Warning), in("lib", "c", diag.Error),
	}
	want := `few:1: warning[a]: m
lib: warning: 3 warnings in this import (b, a); -v shows them

app:1: warning[b]: m

app:1: error[a]: m

lib:1: error[c]: m

2 errors, 5 warnings
`
	if got := written(t, func(w io.Writer) error { return problems.WriteFolded(w, false) }); got != want {
		t.Errorf("got\n%s", got)
	}
}
