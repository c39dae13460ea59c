package opentosca

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/base/spell"
	"github.com/partitura/partitura/internal/base/xmltree"
	"github.com/partitura/partitura/internal/base/yamltree"
)

// property is one of Winery's key-value properties, or a key that a template gives without one.
type property struct {
	name string
	at   diag.Range
	// dataType is shared with the property that this one redefines. It becomes string if a value does not fit.
	dataType *string
	// definition is nil if there is none.
	definition *element
}

func (e *entityType) property(name string) *property {
	return inherited(e, name, func(e *entityType) *data.Ordered[*property] { return &e.properties })
}

// dataTypeOf takes a decimal for text, as a float would turn 8080 into 8080.0, and 1.10 into 1.1.
func dataTypeOf(schemaType string) string {
	switch name := strings.ToLower(xmltree.LocalName(schemaType)); {
	case name == "boolean":
		return name
	case name == "float" || name == "double":
		return "float"
	case strings.HasSuffix(name, "integer") || slices.Contains([]string{"int", "long", "short", "byte"}, strings.TrimPrefix(name, "unsigned")):
		return "integer"
	}
	return "string"
}

// typed returns text as a value of a data type, or nil if it is none.
func typed(written, dataType string) *node {
	trimmed := strings.TrimSpace(written)
	switch dataType {
	case "integer":
		if number, err := strconv.ParseInt(trimmed, 10, 64); err == nil {
			return &node{Kind: yamltree.Int, Text: strconv.FormatInt(number, 10)}
		}
	case "float":
		if number, err := strconv.ParseFloat(trimmed, 64); err == nil && strings.Trim(trimmed, "0123456789+-.eE") == "" {
			return &node{Kind: yamltree.Float, Text: strconv.FormatFloat(number, 'e', -1, 64)}
		}
	case "boolean":
		if truth, err := strconv.ParseBool(trimmed); err == nil {
			return nodeOf(truth)
		}
	default:
		return text(written)
	}
	return nil
}

// checkFit keeps a property as text if a value does not fit its type. Winery does not check, and OpenTOSCA passes text.
func (t *translator) checkFit(p *property, value *element) {
	if written := value.Content(); written != "" && typed(written, *p.dataType) == nil {
		message := "the property " + strconv.Quote(p.name) + " has the type " + *p.dataType + ", which this value does not fit, so it is read as text"
		t.Add(diag.Problem{Severity: diag.Warning, Code: diag.CodeWrongType, Range: value.ContentAt(), Message: message})
		*p.dataType = "string"
	}
}

func (t *translator) readPropertyDefinitions(e *entityType) {
	for definition := range e.element.All("PropertiesDefinition", "properties") {
		key := definition.First("key")
		if key.Content() == "" {
			t.Warnf(definition, diag.CodeMissingKey, "this property of %q has no key, and is left out", e.name.Local)
			continue
		}
		dataType := dataTypeOf(definition.First("type").Content())
		p := &property{name: key.Content(), at: key.ContentAt(), dataType: &dataType, definition: definition}
		if earlier := e.property(p.name); earlier != nil {
			if p.dataType = earlier.dataType; *p.dataType != dataType {
				*p.dataType = "string"
			}
		}
		if fallback := definition.First("defaultValue"); inputNamed(fallback) == "" {
			t.checkFit(p, fallback)
		}
		e.properties.Set(p.name, p)
		e.hasKeys = true
	}
}

// writePropertyDefinitions makes each optional: Winery leaves empty what a run finds out.
func (t *translator) writePropertyDefinitions(definers []*entityType) *node {
	definitions, seen := mapOf(), map[string]bool{}
	for _, e := range definers {
		for name, p := range e.properties.All() {
			if seen[name] {
				continue
			}
			seen[name] = true
			m := mapOf("type", *p.dataType, "required", false, "description", p.definition.First("description").Content())
			if fallback := p.definition.First("defaultValue"); fallback.Content() != "" && inputNamed(fallback) == "" {
				put(m, "default", p.literal(fallback))
			}
			put(m, "constraints", t.writeConstraints(p))
			add(definitions, placed(text(name), p.at), m)
		}
	}
	return definitions
}

func (p *property) literal(value *element) *node {
	written := string(value.Text)
	if len(value.Children) > 0 {
		// A value with a structure of its own stays the XML that it is.
		written = string(value.Source)
	}
	return placed(cmp.Or(typed(written, *p.dataType), text(written)), value.ContentAt())
}

// assignment is the value that a template gives a property.
type assignment struct {
	*property
	value *element
}

type assignments = data.Ordered[assignment]

// keysIn returns the elements of a template's values. Those lie in a wrapper, whose name means nothing.
func keysIn(template *element) (keys []*element) {
	for properties := range template.All("Properties") {
		for _, wrapper := range properties.Children {
			if len(wrapper.Children) == 0 && wrapper.Content() != "" {
				keys = append(keys, wrapper)
			} else if wrapper.Name.Local != "PropertyMappings" {
				keys = append(keys, wrapper.Children...)
			}
		}
	}
	return keys
}

// assign adds values to those that a template has. An empty element assigns nothing.
func (t *translator) assign(values *assignments, e *entityType, keys []*element) {
	seen := map[string]bool{}
	for _, key := range keys {
		name, isEmpty := key.Name.Local, key.Content() == "" && len(key.Children) == 0
		if !isEmpty && seen[name] {
			t.Warnf(key, diag.CodeDuplicateKey, "the property %q has several values, and the last one counts", name)
		}
		seen[name] = !isEmpty
		p := e.property(name)
		if p == nil {
			if !isEmpty && name != runningKey && key.At.File == t.entry.Name && e.has(func(e *entityType) bool { return e.hasKeys }) {
				t.Warnf(key, diag.CodeUnknownProperty, "the type %q has no property %q, which is read as a string", e.name.Local, name).
					Hint(spell.Hint(name, e.properties.Keys()))
			}
			p = &property{name: name, at: key.At, dataType: new("string")}
			e.properties.Set(name, p)
		}
		if !isEmpty {
			values.Set(name, assignment{p, key})
			t.noteValue(p, key)
		}
	}
	for ancestor := range e.ancestry() {
		for name, p := range ancestor.properties.All() {
			// A type's default cannot read an input, so each template does.
			if fallback := p.definition.First("defaultValue"); inputNamed(fallback) != "" && !values.Has(name) && e.property(name) == p {
				values.Set(name, assignment{p, fallback})
				t.noteValue(p, fallback)
			}
		}
	}
}

func writeAssignments(values *assignments) *node {
	m := mapOf()
	for name, a := range values.All() {
		value := a.literal(a.value)
		if input := inputNamed(a.value); input != "" {
			value = callOf("get_input", a.value.ContentAt(), input)
		}
		add(m, placed(text(name), a.value.At), value)
	}
	return m
}
