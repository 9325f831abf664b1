package jsonx_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

func TestAppendFloatAgreesWithMarshal(t *testing.T) {
	numbers := []float64{0, 1, 1e-6, 1e-7, 9.999e-7, 1e-10, 1e21, 9.999e20, 5e-324, math.MaxFloat64}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		numbers = append(numbers, random.NormFloat64()*math.Pow(10, float64(random.IntN(60)-30)))
	}
	for _, f := range numbers {
		want, err := jsonx.Marshal(f)
		require.NoError(t, err)
		require.Equal(t, string(want), string(jsonx.AppendFloat(nil, f, 64)))
		if short := float32(f); !math.IsInf(float64(short), 0) {
			want, err = jsonx.Marshal(short)
			require.NoError(t, err)
			require.Equal(t, string(want), string(jsonx.AppendFloat(nil, float64(short), 32)))
		}
	}
}
