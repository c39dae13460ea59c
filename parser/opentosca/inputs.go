package opentosca

import (
	"cmp"
	"slices"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/lazy"
)

var inputCall = lazy.Regexp(`^get_input\s*(?::\s*(.*))?$`)

// inputNamed returns the input that a value stands for, or "". Without a name it is the property's.
func inputNamed(value *element) string {
	if match := inputCall().FindStringSubmatch(value.Content()); match != nil {
		return cmp.Or(match[1], value.Name.Local)
	}
	return ""
}

// input is an input of the topology. Nothing declares it: it has the type of the properties that read it.
type input struct {
	at      diag.Range
	readers []*property
}

func (t *translator) noteValue(p *property, value *element) {
	name := inputNamed(value)
	if name == "" {
		t.checkFit(p, value)
		return
	}
	if !t.inputs.Has(name) {
		t.inputs.Set(name, &input{at: value.ContentAt()})
	}
	in := t.inputs.Get(name)
	in.readers = append(in.readers, p)
}

// dataType is that of the readers that are not strings. A number can become a string, and a string never a number.
func (in *input) dataType() string {
	dataType := "string"
	for _, p := range in.readers {
		if dataType == "string" || *p.dataType == "integer" {
			dataType = *p.dataType
		}
	}
	return dataType
}

// settleInputs keeps as text the properties for which one input would have to be both a boolean and a number.
func (t *translator) settleInputs() {
	for _, in := range t.inputs.All() {
		isReadAs := func(dataType string) bool {
			return slices.ContainsFunc(in.readers, func(p *property) bool { return *p.dataType == dataType })
		}
		if isReadAs("boolean") && (isReadAs("integer") || isReadAs("float")) {
			for _, p := range in.readers {
				*p.dataType = "string"
			}
		}
	}
}

func (t *translator) writeInputs() *node {
	inputs := mapOf()
	for name, in := range t.inputs.All() {
		add(inputs, placed(text(name), in.at), mapOf("type", in.dataType()))
	}
	return inputs
}
