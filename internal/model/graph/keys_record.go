package graph

// The keys of a plan that is made from a deployment's record.
const (
	ChangesKey      = "changes"
	CloutKey        = "clout"
	CodeKey         = "code"
	NotificationKey = "notification"
	PatienceKey     = "patience"
	ReasonKey       = "reason"
	ResemblesKey    = "resembles"
	ScaleKey        = "scale"
)
