package schema

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

// any plans an interface, which once normalized holds one of five plain types.
func (p *planner) any(n *node) (err error) {
	n.kind, n.shared, n.plain = kindAny, false, map[reflect.Type]*node{}
	for _, k := range []jsonx.Kind{'t', '0', '"', '[', '{'} {
		if n.plain[plainType(k)], err = p.plan(plainType(k)); err != nil {
			return err
		}
	}
	return nil
}

// plainType returns the type for a value whose first token is of kind k, or nil.
func plainType(k jsonx.Kind) reflect.Type {
	switch k {
	case 't', 'f':
		return reflect.TypeFor[bool]()
	case '0':
		return reflect.TypeFor[float64]()
	case '"':
		return reflect.TypeFor[string]()
	case '[':
		return reflect.TypeFor[[]any]()
	case '{':
		return reflect.TypeFor[map[string]any]()
	}
	return nil
}

// any reads a value whose first token is of kind k into the interface v.
func (p *parser) any(n *node, v reflect.Value, k jsonx.Kind) {
	plan := n.plain[plainType(k)]
	if plan == nil {
		p.token() // null, or broken JSON
		return
	}
	value := reflect.New(plan.typ).Elem()
	if k != '0' {
		p.value(plan, value)
	} else if raw, ok := p.literal(); ok {
		if x := toFloat(raw); losesDigits(raw, x) {
			p.faults.Add("", CodeType, "must be a number that a 64-bit float holds exactly; send a longer integer as a string")
		} else {
			plan.setNumber(value, x, &p.faults)
		}
	}
	v.Set(value)
}

// losesDigits reports whether raw is an integer, such as an id, that would be
// written back as another if it were kept as x.
func losesDigits(raw []byte, x float64) bool {
	return (x > maxInteger || x < -maxInteger) && !bytes.ContainsAny(raw, ".eE") && strconv.FormatFloat(x, 'f', -1, 64) != string(raw)
}

// held returns a shallow copy of what the interface v holds, as one of the plain
// types, and its plan. The plan is nil for null, and after a fault.
func (n *node) held(v reflect.Value, depth int, f *Faults) (*node, reflect.Value) {
	if !v.IsNil() && n.plain[v.Elem().Type()] == nil {
		mark := len(f.list)
		data := marshalForeign(v.Elem(), f)
		v = reflect.New(n.typ).Elem()
		if len(f.list) == mark && !f.full() {
			f.Include("", parse(n, v, data, depth))
		}
		if len(f.list) > mark {
			v.SetZero()
		}
	}
	if v.IsNil() {
		return nil, v
	}
	return n.plain[v.Elem().Type()], copyOf(v.Elem())
}

// marshalForeign writes a value for which there is no declaration, as
// encoding/json does, or records a fault.
func marshalForeign(v reflect.Value, f *Faults) (data []byte) {
	if !checkForeign(v, 0, f) {
		return nil
	}
	defer func() { f.Check(data != nil, "", CodeType, "must be a value that JSON can hold") }()
	defer contain()
	if written, err := json.Marshal(v.Interface()); err == nil {
		data = written
	}
	return data
}

// checkForeign finds what encoding/json would not refuse: invalid UTF-8, which it
// replaces, and some cycles, on which it overflows the stack.
func checkForeign(v reflect.Value, steps int, f *Faults) bool {
	const stepsPerLevel = 4 // such as an interface, a pointer, a struct and one embedded in it
	switch t := v.Type(); {
	case !checkDepth(steps/stepsPerLevel, f):
		return false
	case hasOwnEncoding(t) && !isOptional(t):
		return true
	}
	ok := true
	switch v.Kind() {
	case reflect.String:
		ok = utf8.ValidString(v.String())
		f.Check(ok, "", CodeSyntax, ruleUTF8)
	case reflect.Pointer, reflect.Interface:
		ok = v.IsNil() || checkForeign(v.Elem(), steps+1, f)
	case reflect.Slice, reflect.Array:
		for i := 0; ok && i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			ok = checkForeign(v.Index(i), steps+1, f)
		}
	case reflect.Map:
		for it := v.MapRange(); ok && it.Next(); {
			ok = checkForeign(it.Key(), steps+1, f) && checkForeign(it.Value(), steps+1, f)
		}
	case reflect.Struct:
		for sf, field := range v.Fields() {
			written := (sf.IsExported() || sf.Anonymous || isOptional(v.Type())) && sf.Tag.Get("json") != "-"
			ok = ok && (!written || checkForeign(field, steps+1, f))
		}
	}
	return ok
}
