// Package eval is TOSCA's functions and constraints, for every version, on
// the data of a Clout. docs/functions.md describes them for users.
package eval

import (
	"github.com/partitura/partitura/diag"
	"github.com/partitura/partitura/internal/base/data"
	"github.com/partitura/partitura/internal/model/graph"
	"github.com/partitura/partitura/internal/model/secret"
	"github.com/partitura/partitura/internal/model/values"
)

// Site is where a value stands, which decides what SELF, SOURCE, TARGET, HOST
// and $node_index mean.
type Site struct {
	// Vertex is an ID, or "" for the topology itself.
	Vertex string
	Index  int
	// Edge is a Relationship edge from Vertex, which is then SELF. It need not
	// be in the graph.
	Edge *data.Map
	// Inputs are a workflow's, as plain data. get_input sees them first.
	Inputs *data.Map
}

// The reasons that a value is unknown.
const (
	NeedsInput        = "input"
	NeedsRelationship = "relationship"
	NeedsAttribute    = "attribute"
)

// Unknown is what a value waits for.
type Unknown struct {
	Reason string
	// Name is that of the input, the requirement or the attribute.
	Name string
	// Vertex and Index say who has the requirement or the attribute.
	Vertex string
	Index  int
	// Sealed is set if the value reads an input that is sealed with an absent key. It
	// is a digest of all that the value is made from, so equal ones mean equal values.
	Sealed string
}

// Result is a value as plain data, unless Unknown or Problem is set.
type Result struct {
	Value   any
	Unknown *Unknown
	Problem *diag.Problem
}

// Verdict is the result of testing a value. It is zero if all validators hold.
type Verdict struct {
	// Needs is what the first broken validator asks for, such as "at least
	// 4 GB", and Actual is the value that broke it.
	Needs, Actual string
	Unknown       *Unknown
	Problem       *diag.Problem
}

// Scripts runs users' JavaScript: functions, constraints, converters and comparers.
type Scripts interface {
	// Has reports whether there is a script of this dotted name.
	Has(script string) bool
	// Call runs one export of a script on plain data. The script may evaluate
	// values in turn. The error may be a diag.Problem or diag.Problems.
	Call(script, function string, site Site, arguments []any) (any, error)
}

// Entity is a node instance, or one of its capabilities or relationships.
type Entity struct {
	Vertex     string
	Index      int
	Capability string
	Edge       *data.Map
}

// Runtime supplies what only a running deployment knows, as plain data.
type Runtime interface {
	Attribute(of Entity, name string) (value any, ok bool)
	OperationOutput(of Entity, interfaceName, operation, output string) (value any, ok bool)
	// IsExposed says whether an operation of an entity has been given a secret, which its results may then hold.
	IsExposed(of Entity) bool
	// ArtifactPath says where an operation will find an artifact. place is "" unless
	// the call names one, and then isLent says that the copy is to be removed afterwards.
	ArtifactPath(of Entity, artifact, place string, isLent bool) (path string, ok bool)
}

// Options connects an Evaluator to the world. Any field may be nil.
type Options struct {
	Scripts Scripts
	Runtime Runtime
	// Secrets saves working out which names are secret, and may know values to search for.
	Secrets func() *secret.Masker
}

// Evaluator evaluates the values of one Clout. It remembers results, so make a
// new one when the Clout or the Runtime's answers change. It is not safe for
// concurrent use.
type Evaluator struct {
	root *data.Map
	Options
	definitions       *data.Map
	types             *values.Table
	resolved, coerced bool
	// static treats every input as unknown.
	static bool
	// allowed is nil until a fault is judged, and warnings are of the faults that were let through.
	allowed  diag.Allowed
	warnings diag.Problems

	agenda
	masking
	indexes
	// bytesMade and hintsMade count against maxBytesMade and maxHints.
	bytesMade, hintsMade int
}

// New returns an Evaluator, in constant time.
func New(root *data.Map, options Options) *Evaluator {
	definitions := graph.Definitions(root)
	return &Evaluator{
		root:        root,
		Options:     options,
		definitions: definitions,
		types:       values.NewTable(definitions),
		resolved:    graph.HasStage(root, graph.Resolve),
		coerced:     graph.IsCoerced(root),
	}
}

// Evaluate returns what a VALUE comes to at a site. Plain data, as a coerced
// Clout holds it, comes to itself with the calls in it evaluated.
func (e *Evaluator) Evaluate(value any, site Site) Result {
	out := e.evaluateAt(value, site)
	unknown, problem := out.halt.export()
	return Result{Value: out.value, Unknown: unknown, Problem: problem}
}

func (e *Evaluator) evaluateAt(value any, site Site) outcome {
	within, h := e.contextOf(site)
	if h != nil {
		return outcome{halt: h}
	}
	return e.evaluate(lift(value), &scope{context: within})
}

// Validate tests a subject, evaluated at subjectSite, against a filter's
// validators, evaluated at site. A subject that is unset, or of another type
// than a validator asks for, breaks it.
func (e *Evaluator) Validate(validators []any, site Site, subject any, subjectSite Site) Verdict {
	within, pending := e.contextOf(site)
	if pending == nil {
		tested := e.evaluateAt(subject, subjectSite)
		sc := &scope{context: within, subject: &tested, filtering: true}
		for _, validator := range validators {
			broken, h := e.test(lift(validator), sc)
			if broken != nil {
				return e.discreetVerdict(broken, lift(validator), lift(subject), subjectSite, sc)
			}
			pending = pending.and(h)
		}
	}
	unknown, problem := pending.export()
	return Verdict{Unknown: unknown, Problem: problem}
}

// TestLiteral tests a value with no graph at hand. It returns what the
// validator asks for if the value breaks it, and "" if it holds or needs a
// graph or a user's script. An error means that the validator itself is faulty.
func TestLiteral(validator *values.Value, subject any, schema *values.Schema, types *values.Table) (needs string, err error) {
	e := Evaluator{types: types}
	broken, h := e.test(validator, &scope{subject: &outcome{value: subject, schema: schema}, local: true})
	if broken != nil {
		return broken.needs, nil
	}
	if _, problem := h.export(); problem != nil {
		return "", *problem
	}
	return "", nil
}
