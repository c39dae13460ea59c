package parser

import "github.com/partitura/partitura/internal/model/values"

// pending is work that has to wait. Data types may refer to each other in any
// order, so no value is read while one of them is half done.
type pending struct {
	// dataTypes have been referred to, but are not complete.
	dataTypes []*entityType
	// validators have arguments still to be read by their type.
	validators []func()
	// isReadingValidator keeps each validator from starting the next, which would nest them all.
	isReadingValidator bool
	// checks only report, and nothing waits for them.
	checks []func()
}

// settle makes every data type that has been referred to ready for reading values.
func (r *run) settle() {
	for p := &r.pending; ; {
		switch {
		case len(p.dataTypes) > 0:
			take(&p.dataTypes).complete()
		case len(p.validators) > 0 && !p.isReadingValidator:
			p.readNextValidator()
		default:
			return
		}
	}
}

func (p *pending) readNextValidator() {
	outer := p.isReadingValidator
	p.isReadingValidator = true
	take(&p.validators)()
	p.isReadingValidator = outer
}

// addValidator returns a validator that stays empty until it is read.
func (r *run) addValidator(read func() *values.Value) *values.Value {
	validator := &values.Value{}
	r.pending.validators = append(r.pending.validators, r.inUnit(func() {
		// Its own arguments may need it.
		*validator = *values.Invalid
		*validator = *read()
	}))
	return validator
}

// await reads a validator that the argument of an earlier one needs.
func (p *pending) await(validator *values.Value) {
	for validator.Len() == 0 && len(p.validators) > 0 {
		p.readNextValidator()
	}
}

// later has check run once no type is half done. Normative types need no checks.
func (f *file) later(check func()) {
	if f.source != nil {
		f.pending.checks = append(f.pending.checks, f.inUnit(check))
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
