package data

import (
	"math"
	"strconv"
)

// AppendFloat appends the shortest text that YAML 1.2 reads as the same float.
func AppendFloat(buf []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(buf, ".nan"...)
	case math.IsInf(f, 1):
		return append(buf, ".inf"...)
	case math.IsInf(f, -1):
		return append(buf, "-.inf"...)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.AppendFloat(buf, f, 'e', -1, 64)
	case f == math.Trunc(f):
		return append(strconv.AppendFloat(buf, f, 'f', -1, 64), ".0"...)
	}
	return strconv.AppendFloat(buf, f, 'f', -1, 64)
}
