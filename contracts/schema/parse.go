package schema

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/assetmcp/assetmcp/internal/jsonx"
)

const ruleOnce = "must occur only once"

// value reads the next JSON value into the addressable, zero v.
func (p *parser) value(n *node, v reflect.Value) {
	switch k := p.peek(); {
	case k == '"' && n.kind == kindString:
		p.string(n, v)
	case k == '0' && n.kind == kindNumber:
		p.number(n, v)
	case k == '{' && n.kind == kindRecord:
		if p.token() {
			p.record(n, v)
		}
	case k == '[' && (n.kind == kindList || n.kind == kindTuple):
		p.list(n, v)
	case (k == 't' || k == 'f') && n.kind == kindBool:
		if p.token() && checkEnum(n, k == 't', &p.faults) {
			v.SetBool(k == 't')
		}
	default:
		p.other(n, v, k)
	}
}

// other reads the rarer kinds of value, and those of the wrong type.
func (p *parser) other(n *node, v reflect.Value, k jsonx.Kind) {
	switch {
	case k == 'n' && n.kind == kindPointer:
		p.token()
	case n.kind == kindPointer:
		p.value(n.elem, allocate(v))
	case n.kind == kindOptional:
		value, state := as[optional](v).parts()
		if k == 'n' {
			*state = isNull
			p.token()
		} else {
			*state = isSet
			p.value(n.elem, value)
		}
	case n.kind == kindAny:
		p.any(n, v, k)
	case k == '"' && n.kind == kindText:
		if text, ok := p.text(); ok {
			n.setText(v, string(text), &p.faults)
		}
	case k == '{' && n.kind == kindMap:
		p.object(n, v)
	case n.kind == kindUnion && n.discriminator == "":
		p.firstMatch(n, v)
	case k == '{' && n.kind == kindUnion:
		p.union(n, v)
	case n.kind == kindRaw && (k == '{' || !n.objectOnly):
		p.raw(v)
	default:
		if p.skip(); p.broken {
			return
		}
		rule := "must be " + article(n.jsonType())
		if k == 'n' {
			rule += ", not null"
		}
		p.faults.Add("", CodeType, rule)
	}
}

func article(noun string) string {
	if noun[0] == 'a' || noun[0] == 'i' || noun[0] == 'o' {
		return "an " + noun
	}
	return "a " + noun
}

// allocate points v at a new value and returns that value.
func allocate(v reflect.Value) reflect.Value {
	v.Set(reflect.New(v.Type().Elem()))
	return v.Elem()
}

func (p *parser) string(n *node, v reflect.Value) {
	raw, err := p.dec.ReadValue() // p.text, without the cost of two calls
	if err != nil {
		p.fail(err)
		return
	}
	text := p.unquote(raw)
	for _, member := range n.enum {
		if s := member.(string); s == string(text) {
			v.SetString(s) // saves a copy
			return
		}
	}
	v.SetString(n.checkString(p.keep(text), &p.faults))
}

func (p *parser) number(n *node, v reflect.Value) {
	if raw, ok := p.literal(); ok {
		n.setNumber(v, toFloat(raw), &p.faults)
	}
}

// toFloat returns the double nearest a JSON number, or an infinity.
//
// Up to 15 digits and a power of ten that small are both exact in a double, so
// one division rounds a plain decimal correctly.
func toFloat(raw []byte) float64 {
	const exactDigits = 15
	digits, scale, sign := int64(0), 0, 1.0
	for i, c := range raw {
		switch {
		case i == exactDigits || c == 'e' || c == 'E':
			x, _ := strconv.ParseFloat(string(raw), 64)
			return x
		case c == '-':
			sign = -1
		case c == '.':
			scale = len(raw) - i - 1
		default:
			digits = digits*10 + int64(c-'0')
		}
	}
	return sign * float64(digits) / math.Pow10(scale)
}

func (p *parser) list(n *node, v reflect.Value) {
	const (
		firstBlock = 32 // bytes; small items start out two or four at a time
		firstItems = 4  // of those that the list must have
	)
	start, depth := len(p.faults.list), p.dec.StackDepth()
	if !p.token() || !p.withinDepth() {
		return
	}
	count := 0
	for ; p.more(); count++ {
		if count == n.maxSize {
			n.checkSize(count+1, &p.faults)
			p.skipTo(depth)
			return
		}
		if n.kind == kindList {
			if count == v.Cap() {
				v.Grow(max(1, min(n.minSize, firstItems), min(n.maxSize, firstBlock/int(max(n.elem.typ.Size(), 1)))))
			}
			v.SetLen(count + 1)
		}
		mark := len(p.faults.list)
		p.value(n.elem, v.Index(count))
		p.faults.prefixIndex(mark, count)
	}
	if count == 0 && n.kind == kindList {
		v.Set(reflect.MakeSlice(n.typ, 0, 0))
	}
	if !p.stopped() && n.checkSize(count, &p.faults) && len(p.faults.list) == start {
		n.checkUnique(v, &p.faults)
	}
}

// record reads the members of an object whose opening brace is consumed.
func (p *parser) record(n *node, v reflect.Value) {
	if !p.withinDepth() {
		return
	}
	start, base := len(p.faults.list), len(p.seen)
	p.seen = append(p.seen, make([]bool, len(n.fields))...)
	for next := 0; p.more(); {
		quoted, err := p.dec.ReadValue()
		if err != nil {
			p.fail(err)
			break
		}
		// Keys mostly come in the order declared.
		i := next
		if i >= len(n.fields) || n.fields[i].quoted != string(quoted) {
			key := p.unquote(quoted)
			var ok bool
			if i, ok = n.byName[string(key)]; !ok {
				p.unknown(n, string(key))
				continue
			}
		}
		mark := len(p.faults.list)
		fd := n.fields[i]
		switch {
		case p.seen[base+i]:
			p.faults.Add("", CodeDuplicateKey, ruleOnce)
			p.skip()
		case fd.optional:
			p.optional(fd, fd.of(v))
		default:
			p.value(fd.node, fd.of(v))
		}
		p.faults.prefix(mark, fd.pointer)
		p.seen[base+i], next = true, i+1
	}
	if !p.stopped() {
		p.missing(n, v, p.seen[base:])
	}
	p.seen = p.seen[:base]
	if len(p.faults.list) == start {
		n.checkRecord(v, &p.faults)
	}
}

// optional reads the value of an optional field, which may stand for absence.
func (p *parser) optional(fd *field, v reflect.Value) {
	switch {
	case fd.nullIsAbsent && p.peek() == 'n':
		p.token()
		fd.fillDefault(v, p.depth(), &p.faults)
	case fd.value() != fd.node:
		p.value(fd.value(), allocate(v))
	default:
		if p.value(fd.node, v); fd.omitEmpty && isEmpty(v) {
			fd.fillDefault(v, p.depth(), &p.faults)
		}
	}
}

func (p *parser) unknown(n *node, key string) {
	mark := len(p.faults.list)
	p.faults.Add("", CodeUnknownKey, n.unknownKeyRule(key))
	p.skip()
	p.faults.prefixKey(mark, key)
}

func (p *parser) missing(n *node, v reflect.Value, seen []bool) {
	for i, fd := range n.fields {
		switch {
		case seen[i]:
		case fd.defaulted:
			mark := len(p.faults.list)
			fd.fillDefault(fd.of(v), p.depth()+1, &p.faults) // the record is closed by now
			p.faults.prefix(mark, fd.pointer)
		case !fd.optional:
			p.faults.Add(fd.pointer, CodeRequired, "is required")
		}
	}
}

// object reads a map.
func (p *parser) object(n *node, v reflect.Value) {
	depth := p.dec.StackDepth()
	if !p.token() || !p.withinDepth() {
		return
	}
	v.Set(reflect.MakeMap(n.typ))
	var textKeys stringSet
	for p.more() {
		if v.Len() == n.maxSize {
			n.checkSize(v.Len()+1, &p.faults)
			p.skipTo(depth)
			return
		}
		text, ok := p.text()
		if !ok {
			return
		}
		key, value, mark := string(text), reflect.New(n.elem.typ).Elem(), len(p.faults.list)
		p.value(n.elem, value)
		n.setMember(v, key, value, &textKeys, &p.faults)
		p.faults.prefixKey(mark, key)
	}
	if !p.stopped() {
		n.checkSize(v.Len(), &p.faults)
	}
}

func (p *parser) raw(v reflect.Value) {
	span, ok := p.span()
	if !ok {
		return
	}
	raw := jsonx.Value(bytes.Clone(span))
	// The syntax is known to be good, so only a repeated key can fail.
	p.faults.Check(raw.Compact(jsonx.AllowDuplicateNames(false)) == nil, "", CodeDuplicateKey, "must not repeat a key in any object")
	v.SetBytes(raw)
}

func (p *parser) union(n *node, v reflect.Value) {
	depth := p.dec.StackDepth()
	if !p.token() {
		return
	}
	if alt := p.discriminate(n, p.data[p.dec.InputOffset()-1:]); alt != nil {
		p.record(alt.value(), allocate(alt.of(v)))
		return
	}
	p.skipTo(depth) // and meet any broken JSON that the look ahead met
}

// discriminate looks ahead in the object at the start of data for the
// alternative that it names. If there is none it returns nil, and records a
// fault unless the JSON is broken.
func (p *parser) discriminate(n *node, data []byte) *field {
	p.ahead.open(data)
	dec := &p.ahead.dec
	if open, err := dec.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for dec.PeekKind() != '}' {
		key, err := dec.ReadValue()
		if err != nil {
			return nil
		}
		found := string(p.unquote(key)) == n.discriminator
		value, err := dec.ReadValue()
		if err != nil {
			return nil
		}
		if found {
			return p.alternativeFor(n, value)
		}
	}
	p.faults.Add("/"+n.discriminator, CodeRequired, "is required, and must be "+spellChoice(n.enum))
	return nil
}

func (p *parser) alternativeFor(n *node, value jsonx.Value) *field {
	i := slices.IndexFunc(n.enum, func(literal any) bool {
		switch l := literal.(type) {
		case string:
			return value.Kind() == '"' && string(p.unquote(value)) == l
		case bool:
			return string(value) == strconv.FormatBool(l)
		}
		return value.Kind() == '0' && toFloat(value) == literal.(float64)
	})
	if i < 0 {
		n.enumFault("/"+n.discriminator, &p.faults)
		return nil
	}
	return n.fields[i]
}

func (p *parser) firstMatch(n *node, v reflect.Value) {
	span, ok := p.span()
	if !ok {
		return
	}
	var reasons []string
	for _, alt := range n.fields {
		value := reflect.New(alt.value().typ)
		var f Faults
		if f.Include("", parse(alt.value(), value.Elem(), span, p.depth())); len(f.list) == 0 {
			alt.of(v).Set(value)
			return
		}
		// In a union that contains itself, each level quotes the reasons below it.
		const maxRule = 1000
		first := f.list[0]
		if first.Code == CodeAnyOf && len(first.Rule) > maxRule {
			first.Rule = "must fit one of its alternatives"
		}
		reasons = append(reasons, first.String())
	}
	p.faults.Add("", CodeAnyOf, "must fit one of its alternatives: "+strings.Join(reasons, ", or else "))
}
