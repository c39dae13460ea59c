package parser

import (
	"slices"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/load/quirk"
)

// This file reads the descriptors of ETSI NFV-SOL 001 under the quirk "etsinfv".

const (
	etsiVNF      = "tosca.nodes.nfv.VNF"
	etsiVDU      = "tosca.nodes.nfv.Vdu.Compute"
	etsiLinkable = "tosca.capabilities.nfv.VirtualLinkable"
)

func (r *run) isETSI() bool {
	return r.quirks.Has(quirk.ETSINFV)
}

// isNamed reports whether t or an ancestor has a name. Packages bring their own copies of ETSI's types.
func (t *entityType) isNamed(name string) bool {
	for ; t != nil; t = t.parent {
		if t.name == name {
			return true
		}
	}
	return false
}

// isOpenLink reports whether a requirement is for a network. One that a VNF
// leaves out is for the service around it to give, not for its own links.
func (r *run) isOpenLink(def *requirementDef) bool {
	return r.isETSI() && def.capability.isNamed(etsiLinkable)
}

// admitAnyManager lifts ETSI's pattern from the names of a VNF's managers. Tacker's is "Tacker".
func (t *entityType) admitAnyManager() {
	if d := t.properties.Get("vnfm_info"); t.name == etsiVNF && t.file.isETSI() && d != nil && d.Entry != nil {
		d.Entry.Validators = nil
	}
}

// hintAtQuirks tells of the quirk that is for the files at hand, at their first error.
func (r *run) hintAtQuirks() {
	defines := func(prefix string) bool {
		return slices.ContainsFunc(r.files, func(f *file) bool {
			return slices.ContainsFunc(f.types, func(t *entityType) bool { return t.family == nodeFamily && strings.HasPrefix(t.name, prefix) })
		})
	}
	first := slices.IndexFunc(r.problems, func(p diag.Problem) bool { return p.Severity == diag.Error })
	var hint string
	switch {
	case first < 0 || r.isETSI() || r.isSDC():
		return
	case defines("org.openecomp."):
		hint = "this looks like an archive of ONAP's SDC, which --quirk onap reads"
	case defines(etsiVDU):
		hint = "this looks like an ETSI VNF package, which --quirk etsinfv reads"
	default:
		return
	}
	r.problems[first].Hint = strings.TrimPrefix(r.problems[first].Hint+"\n"+hint, "\n")
}
