package host

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/script/view"
	"github.com/partitura/partitura/library"
)

// blameDamage replaces the failures of library scripts with what is wrong in
// the Clouts that they were given, if anything is. Those scripts trust the
// format, and checking all of it beforehand would slow down every run.
func (h *host) blameDamage(entry string) {
	isLibraryFailure := func(p diag.Problem) bool {
		if p.Code != diag.CodeScriptError && p.Code != diag.CodeScriptTimeout {
			return false
		}
		_, found := library.Script(cmp.Or(p.Range.File, entry))
		return found
	}
	if !slices.ContainsFunc(h.problems, isLibraryFailure) {
		return
	}
	var found diag.Problems
	for _, flaw := range view.Check(h.initial) {
		found = append(found, flaw.Problem)
	}
	for _, document := range h.documents.All() {
		if root, ok := document.datum.(*data.Map); ok && document.shape != nil {
			for _, flaw := range view.Check(root) {
				flaw.Problem.Range = document.locator()(flaw.Path)
				found = append(found, flaw.Problem)
			}
		}
	}
	if len(found) > 0 {
		h.problems = append(slices.DeleteFunc(h.problems, isLibraryFailure), found...)
	}
}
