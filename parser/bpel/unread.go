package bpel

import (
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/xmltree"
)

// withoutEffect are the elements that tell nothing of order or data, or that are reported where they matter.
var withoutEffect = []string{
	"completionCondition", "correlationSets", "correlations", "documentation", "extensions", "for", "fromParts", "import",
	"messageExchanges", "partnerLinks", "repeatEvery", "toParts", "until",
}

// keptWhole are the elements whose content is an expression, or reaches the plan as XML.
var keptWhole = []string{"assign", "extensionActivity", "from"}

// ReportUnread reports what is misspelt or misplaced in e, and so would be lost. Other namespaces hold extensions.
func (im *Importer) ReportUnread(e *xmltree.Element) {
	if im.Errors > 0 {
		return
	}
	for _, child := range e.Children {
		switch name := child.Name.Local; {
		case child.IsRead && !slices.Contains(keptWhole, name) && !slices.Contains(withoutEffect, name):
			im.ReportUnread(child)
		case !child.IsRead && child.Name.Space == e.Name.Space && !slices.Contains(withoutEffect, name):
			im.Recoverf(child, diag.CodeLeftOut, "the plan leaves out this %s: it has no meaning in the %s", name, e.Name.Local)
		}
	}
}
