package diff

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/assetmcp/assetmcp/internal/tree"
)

// keywords compares what two variants say of one kind of value.
func (c *comparison) keywords(path *tree.Path, kind tree.Types, v pair[*variant]) {
	if !c.meter.Read(v.before.parts) || !c.meter.Read(v.after.parts) {
		return
	}
	c.annotations(path, v)
	path = path.To(v.after.path...)
	if kind != tree.Null {
		c.values(path, v)
	}
	switch kind {
	case tree.Object:
		c.bounds(path, v, "minProperties", "maxProperties")
		c.required(path, v)
		c.properties(path, v)
	case tree.Array:
		c.bounds(path, v, "minItems", "maxItems")
		c.items(path, v)
	case tree.String:
		c.bounds(path, v, "minLength", "maxLength")
	case tree.Number:
		c.bounds(path, v, "minimum", "maximum")
	}
	c.rules(path, kind, v)
}

func (c *comparison) annotations(path *tree.Path, v pair[*variant]) {
	// What changed beside a union is reported there, not at each branch.
	report := func(keyword string, class Class, message string) {
		if differ(both(v, func(v *variant) []*tree.Value { return (&variant{parts: v.parts[:v.shared]}).all(keyword) })) {
			c.report(path, class, message)
		} else {
			c.report(path.To(v.after.path...), class, message)
		}
	}
	for _, keyword := range proseKeywords {
		if differ(both(v, func(v *variant) []*tree.Value { return v.all(keyword) })) {
			report(keyword, Prose, keyword+" changed")
		}
	}
	// Generators write a default of null for "may be left out".
	defaults := both(v, func(v *variant) []*tree.Value {
		return slices.DeleteFunc(v.all("default"), func(d *tree.Value) bool { return d.Is(tree.Null) })
	})
	switch {
	case !differ(defaults):
	case len(defaults.before) == 0 && c.pending[0].wasRequired:
		report("default", Additive, "default "+quote(defaults.after)+" added")
	case len(defaults.before) == 0:
		report("default", Unsure, "default "+quote(defaults.after)+" added; it may not be what absence meant before")
	case len(defaults.after) == 0:
		report("default", Breaking, "default "+quote(defaults.before)+" removed")
	default:
		report("default", Breaking, "default changed from "+quote(defaults.before)+" to "+quote(defaults.after))
	}
}

func (c *comparison) values(path *tree.Path, v pair[*variant]) {
	switch before, after := v.before.values, v.after.values; {
	case before != nil && after != nil:
		if lost := before.without(after).list; len(lost) > 0 {
			c.report(path, c.narrower, "no longer allows "+quote(lost))
		}
		if gained := after.without(before).list; len(gained) > 0 {
			c.report(path, c.wider, "now allows "+quote(gained))
		}
		return
	case after != nil:
		c.report(path, c.narrower, "now allows only "+quote(after.list))
	case before != nil:
		c.report(path, c.wider, "no longer limited to "+quote(before.list))
	}
	if v.before.types&^v.after.types != 0 && v.after.values == nil {
		c.report(path, c.narrower, "now allows only integers")
	}
	if v.after.types&^v.before.types != 0 && v.before.values == nil {
		c.report(path, c.wider, "no longer limited to integers")
	}
}

// A bound is a limit in one direction. The zero bound is none.
type bound struct {
	limit     *tree.Value
	exclusive bool
}

func (b bound) String() string {
	switch {
	case b.limit == nil:
		return "none"
	case b.exclusive:
		return string(b.limit.JSON()) + " (exclusive)"
	}
	return string(b.limit.JSON())
}

// tighter reports whether b refuses something that other allows. The direction
// is 1 for lower bounds and -1 for upper ones.
func (b bound) tighter(other bound, direction int) bool {
	if b.limit == nil || other.limit == nil {
		return b.limit != nil
	}
	order := b.limit.Number().Cmp(other.limit.Number()) * direction
	return order > 0 || order == 0 && b.exclusive && !other.exclusive
}

// overIntegers returns the inclusive bound that admits the same integers as an
// exclusive one, so that "above 0" and "at least 1" compare as equal.
func (b bound) overIntegers(direction int) bound {
	if !b.exclusive {
		return b
	}
	const largest = 1 << 53
	n, accuracy := b.limit.Number().Int64()
	if accuracy != big.Exact || n < -largest || n > largest {
		return b
	}
	limit, _ := tree.Parse(strconv.AppendInt(nil, n+int64(direction), 10), 1) // an integer is JSON
	return bound{limit: limit}
}

func (v *variant) bound(keyword string, direction int) bound {
	var tightest bound
	consider := func(keyword string, exclusive bool) {
		for _, limit := range v.all(keyword) {
			if b := (bound{limit, exclusive}); limit.Number() != nil && b.tighter(tightest, direction) {
				tightest = b
			}
		}
	}
	consider(keyword, false)
	switch keyword {
	case "minimum":
		consider("exclusiveMinimum", true)
	case "maximum":
		consider("exclusiveMaximum", true)
	case "minLength", "minItems", "minProperties":
		if tightest.limit != nil && tightest.limit.Number().Sign() <= 0 {
			return bound{} // no count is below zero
		}
	}
	return tightest
}

func (c *comparison) bounds(path *tree.Path, v pair[*variant], lower, upper string) {
	compare := func(keyword string, direction int) {
		b := both(v, func(v *variant) bound { return v.bound(keyword, direction) })
		before, after, class := b.before, b.after, c.narrower
		if (v.before.types|v.after.types)&tree.Fraction == 0 {
			before, after = before.overIntegers(direction), after.overIntegers(direction)
		}
		if before.tighter(after, direction) {
			class = c.wider
		} else if !after.tighter(before, direction) {
			return
		}
		c.report(path, class, fmt.Sprintf("%s changed from %v to %v", keyword, b.before, b.after))
	}
	compare(lower, 1)
	compare(upper, -1)
}

func (c *comparison) items(path *tree.Path, v pair[*variant]) {
	length := 0
	for _, s := range slices.Concat(v.before.parts, v.after.parts) {
		leading, _ := tree.Tuple(s)
		length = max(length, len(leading))
	}
	at := func(index int) pair[[]*tree.Value] {
		return both(v, func(v *variant) (schemas []*tree.Value) {
			for _, s := range v.parts {
				if leading, rest := tree.Tuple(s); index < len(leading) {
					schemas = append(schemas, leading[index])
				} else if rest != nil {
					schemas = append(schemas, rest)
				}
			}
			return schemas
		})
	}
	for i := 0; i < length && c.meter.Spend(len(v.before.parts)+len(v.after.parts)); i++ {
		c.enqueue(task{path: path.To("prefixItems", strconv.Itoa(i)), pair: at(i)})
	}
	if !v.before.endsBy(length) && !v.after.endsBy(length) { // else maxItems tells the difference
		c.rest(path.To("items"), "further items", at(length))
	}
}

// endsBy reports whether maxItems allows no more items than length.
func (v *variant) endsBy(length int) bool {
	limit := v.bound("maxItems", -1).limit.Number()
	if limit == nil {
		return false
	}
	n, _ := limit.Int64()
	return n <= int64(length)
}

// rest compares the schemas for the keys or items that have none of their own.
func (c *comparison) rest(path *tree.Path, what string, schemas pair[[]*tree.Value]) {
	switch closed := both(schemas, forbids); {
	case closed.before == closed.after:
		c.enqueue(task{path: path, pair: schemas})
	case closed.after:
		c.report(path, c.narrower, "no longer allows "+what)
	default:
		c.report(path, c.wider, "now allows "+what)
	}
}
