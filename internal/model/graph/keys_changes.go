package graph

// The keys that only a list of changes has, which is no part of a Clout.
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
