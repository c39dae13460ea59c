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
	LeastKey        = "least"
	MostKey         = "most"
	InputKey        = "input"
	WatchedKey      = "watched"
)

// The keys that only a diff has.
const (
	AddressKey     = "address"
	ConnectsKey    = "connects"
	DisconnectsKey = "disconnects"
	NewKey         = "new"
	OfKey          = "of"
	OthersKey      = "others"
	ResourcesKey   = "resources"
	ValuesKey      = "values"
)
