package schema_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assetmcp/assetmcp/contracts/schema"
)

// These methods are small enough to be inlined into the compiler's wrappers.
// A method that was taken for another's would count twice, or not at all.
type (
	tally struct{ Runs int }

	heir       struct{ tally }
	grandHeir  struct{ heir }
	offsetHeir struct {
		Before int
		tally
	}
	heirOf[T any] struct{ tally }

	adder          struct{ tally }
	adderOf[T any] struct{ tally }
	delegator      struct{ tally }
	adderHeir      struct{ adderOf[int] }

	valueRuler struct{ Runs *int }
	valueHeir  struct{ valueRuler }
	valueAdder struct{ valueRuler }
)

func (t *tally) Rules(*schema.Faults)       { t.Runs++ }
func (a *adder) Rules(*schema.Faults)       { a.Runs += 10 }
func (a *adderOf[T]) Rules(*schema.Faults)  { a.Runs += 10 }
func (d *delegator) Rules(f *schema.Faults) { d.tally.Rules(f) }
func (v valueRuler) Rules(*schema.Faults)   { *v.Runs++ }
func (v valueAdder) Rules(*schema.Faults)   { *v.Runs += 10 }

func (tally) Conditions() []schema.Condition { return []schema.Condition{schema.AtLeast("/Runs", 0)} }

func normalized[T any](t *testing.T, v T) T {
	t.Helper()
	v, err := schema.Normalize(v)
	require.NoError(t, err)
	return v
}

// Reflection does not say whether a struct declares a method or inherits it, so
// the package asks the runtime where the method's code came from. If this test
// fails on a new Go version, the compiler has changed how it marks its wrappers.
func TestOwnMethodsAreToldFromInherited(t *testing.T) {
	assert.Equal(t, 1, normalized(t, heir{}).Runs)
	assert.Equal(t, 1, normalized(t, grandHeir{}).Runs)
	assert.Equal(t, 1, normalized(t, offsetHeir{}).Runs)
	assert.Equal(t, 1, normalized(t, heirOf[int]{}).Runs)
	assert.Equal(t, 1, normalized(t, struct{ tally }{}).Runs)
	assert.Equal(t, 1, *normalized(t, valueHeir{valueRuler{new(0)}}).Runs)

	assert.Equal(t, 11, normalized(t, adder{}).Runs)
	assert.Equal(t, 11, normalized(t, adderOf[int]{}).Runs)
	assert.Equal(t, 11, normalized(t, adderHeir{}).Runs)
	assert.Equal(t, 2, normalized(t, delegator{}).Runs)
	assert.Equal(t, 11, *normalized(t, valueAdder{valueRuler{new(0)}}).Runs)

	assert.Len(t, schema.For[grandHeir]().AllOf, 1)
}
