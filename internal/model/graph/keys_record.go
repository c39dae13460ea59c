package graph

// The keys of a plan that is made from a deployment's record.
const (
	ChangesKey   = "changes"
	CloutKey     = "clout"
	PatienceKey  = "patience"
	ReasonKey    = "reason"
	ResemblesKey = "resembles"
)
