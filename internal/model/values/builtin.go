package values

import (
	"sync"

	"github.com/partitura/partitura/internal/base/data"
)

const sizeName = "scalar-unit.size"

// Builtin returns the built-in type of that name, or nil. It knows those of
// every TOSCA version. "null" and "nil" are one type.
func Builtin(name string) *Type {
	return builtins()[name]
}

var builtins = sync.OnceValue(func() map[string]*Type {
	types := map[string]*Type{}
	for name, kind := range map[string]Kind{
		"string": String, "integer": Integer, "float": Float, "boolean": Boolean, "null": Null, "bytes": Bytes,
		"timestamp": Timestamp, "version": Version, "range": Range, "list": List, "map": Map, "scalar": Scalar,
	} {
		types[name] = &Type{Name: name, Kind: kind}
	}
	types["nil"] = types["null"]
	for name, units := range map[string]*Units{
		sizeName:                {Canonical: "B", Multipliers: sizeUnits(), IgnoreCase: true, Integral: true},
		"scalar-unit.time":      {Canonical: "s", Multipliers: timeUnits(), IgnoreCase: true},
		"scalar-unit.frequency": {Canonical: "Hz", Multipliers: frequencyUnits(), IgnoreCase: true},
		"scalar-unit.bitrate":   {Canonical: "bps", Multipliers: bitrateUnits()},
	} {
		types[name] = &Type{Name: name, Kind: Scalar, Units: units}
	}
	return types
})

type multiple struct {
	symbol string
	factor float64
}

func unitTable(multiples ...multiple) *data.Ordered[float64] {
	table := data.NewOrdered[float64](len(multiples))
	for _, m := range multiples {
		table.Set(m.symbol, m.factor)
	}
	return table
}

// prefixed returns a unit with each decimal and binary prefix. Sizes and
// bitrates spell kilo differently.
func prefixed(kilo, unit string, factor float64) []multiple {
	multiples := []multiple{
		{"", 1}, {kilo, 1e3}, {"Ki", 1 << 10}, {"M", 1e6}, {"Mi", 1 << 20},
		{"G", 1e9}, {"Gi", 1 << 30}, {"T", 1e12}, {"Ti", 1 << 40},
	}
	for i, prefix := range multiples {
		multiples[i] = multiple{prefix.symbol + unit, prefix.factor * factor}
	}
	return multiples
}

func sizeUnits() *data.Ordered[float64] {
	return unitTable(prefixed("k", "B", 1)...)
}

func bitrateUnits() *data.Ordered[float64] {
	return unitTable(append(prefixed("K", "bps", 1), prefixed("K", "Bps", 8)...)...)
}

func timeUnits() *data.Ordered[float64] {
	return unitTable([]multiple{{"d", 86400}, {"h", 3600}, {"m", 60}, {"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}}...)
}

func frequencyUnits() *data.Ordered[float64] {
	return unitTable([]multiple{{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {"GHz", 1e9}}...)
}
