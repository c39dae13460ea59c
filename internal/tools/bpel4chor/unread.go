package bpel4chor

import (
	"slices"

	"github.com/partitura/partitura/diag"
)

// withoutEffect are the elements that tell nothing of order or data, or that are reported where they matter.
var withoutEffect = []string{
	"completionCondition", "correlationSets", "correlations", "documentation", "extensions", "for", "fromParts", "import",
	"messageExchanges", "partnerLinks", "repeatEvery", "toParts", "until",
}

// keptWhole are the elements whose content is an expression, or reaches the plan as XML.
var keptWhole = []string{"assign", "extensionActivity", "from"}

// warnOfUnread reports what is misspelt or misplaced in e, and so would be lost. Other namespaces hold extensions.
func (im *importer) warnOfUnread(e *element) {
	if im.errors > 0 {
		return
	}
	for _, child := range e.children {
		switch name := child.name.Local; {
		case child.isRead && !slices.Contains(keptWhole, name) && !slices.Contains(withoutEffect, name):
			im.warnOfUnread(child)
		case !child.isRead && child.name.Space == e.name.Space && !slices.Contains(withoutEffect, name):
			im.warnf(child, diag.CodeLeftOut, "the plan leaves out this %s: it has no meaning in the %s", name, e.name.Local)
		}
	}
}
