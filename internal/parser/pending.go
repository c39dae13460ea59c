package parser

// pending is work that has to wait. Data types may refer to each other in any
// order, so no value is read while one of them is half done.
type pending struct {
	// dataTypes have been referred to, but are not complete.
	dataTypes []*entityType
	// validators have arguments still to be read by their type.
	validators []func()
	// checks only report, and nothing waits for them.
	checks []func()
}

// settle makes every data type that has been referred to ready for reading values.
func (r *run) settle() {
	for p := &r.pending; ; {
		switch {
		case len(p.dataTypes) > 0:
			take(&p.dataTypes).complete()
		case len(p.validators) > 0:
			take(&p.validators)()
		default:
			return
		}
	}
}

// later has check run once the types are complete. Normative types need no checks.
func (f *file) later(check func()) {
	if f.source != nil {
		f.pending.checks = append(f.pending.checks, check)
	}
}

func (r *run) runChecks() {
	for r.settle(); len(r.pending.checks) > 0; r.settle() {
		take(&r.pending.checks)()
	}
}

func take[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}
