package jsonx

import (
	"math"
	"strconv"
)

// AppendFloat appends a finite number of 32 or 64 bits as ECMAScript prints it,
// which RFC 8785 requires. Only the newest versions of jsontext export this.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	small, large := 1e-6, 1e21
	if bits == 32 {
		small, large = float64(float32(small)), float64(float32(large))
	}
	if abs := math.Abs(f); abs == 0 || small <= abs && abs < large {
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, bits)
	if exponent := dst[len(dst)-len("e-07"):]; string(exponent[:3]) == "e-0" {
		return append(dst[:len(dst)-2], exponent[3])
	}
	return dst
}
