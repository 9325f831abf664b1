package schematest_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/internal/schematest"
	"github.com/assetmcp/assetmcp/internal/validate"
)

// The command's validator is tested here because only this tree can import the generator.
func TestValidatorAgreesWithTheIndependentOne(t *testing.T) {
	verdicts := make(map[bool]int)
	for seed := range uint64(1000) {
		src := schematest.New(seed)
		doc := schematest.JSON(t, src.Schema())
		fits := schematest.Judge(t, doc)
		for range 15 {
			v := src.Value(3)
			unchecked, err := validate.Value(doc, schematest.JSON(t, v))
			_, refused := errors.AsType[*schema.Error](err)
			require.Empty(t, unchecked)
			require.Equal(t, refused, err != nil)
			require.Equal(t, fits(v), !refused, "seed %d: %s\n%s\n%v", seed, doc, schematest.JSON(t, v), err)
			verdicts[refused]++
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 3000)
}

func TestValidatorBoundsItsWork(t *testing.T) {
	for _, doc := range [][]byte{schematest.FanOut(60, schematest.FanOutTemplates["anyOf"], `false`), []byte(`{"$ref":"#"}`)} {
		_, err := validate.Value(doc, []byte(`{"x":1}`))
		assert.ErrorContains(t, err, "too entangled")
	}
}
