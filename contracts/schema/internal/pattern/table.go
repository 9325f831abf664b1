package pattern

import (
	"encoding/binary"
	"math"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A table is a deterministic automaton.
type table struct {
	states []state
	// cuts divides the runes into ranges that the expression cannot tell
	// apart: range i starts at cuts[i].
	cuts []rune
}

type state struct {
	byByte  [256]uint8
	byRange []uint8
	accepts bool // whether the text may end here
}

const (
	undecided = iota // a byte outside ASCII needs the rest of its rune
	failed           // no later character changes the verdict
	matched          // likewise
	start
)

func (t *table) match(s string) bool {
	at, row := uint8(start), &t.states[start]
	for i := 0; i < len(s); i++ {
		next := row.byByte[s[i]]
		if next == at {
			// A state that stays put once mostly does so for a long run.
			for i+8 < len(s) && row.keeps(s[i+1:i+9], at) {
				i += 8
			}
			for i+1 < len(s) && row.byByte[s[i+1]] == at {
				i++
			}
			continue
		}
		if next == undecided {
			r, size := utf8.DecodeRuneInString(s[i:])
			next = row.byRange[t.rangeOf(r)]
			i += size - 1
		}
		if next < start {
			return next == matched
		}
		at, row = next, &t.states[next]
	}
	return row.accepts
}

// keeps reports whether each of eight bytes leads back to s, whose number is id.
func (s *state) keeps(b string, id uint8) bool {
	t := &s.byByte
	return (t[b[7]]^id)|(t[b[6]]^id)|(t[b[5]]^id)|(t[b[4]]^id)|(t[b[3]]^id)|(t[b[2]]^id)|(t[b[1]]^id)|(t[b[0]]^id) == 0
}

func (t *table) rangeOf(r rune) int {
	i, _ := slices.BinarySearch(t.cuts, r+1)
	return i - 1
}

// newTable builds the automaton by subset construction. It returns nil if re
// needs too many states or an assertion other than ^ and $.
func newTable(re *syntax.Regexp) *table {
	prog, err := syntax.Compile(re.Simplify())
	if err != nil || slices.ContainsFunc(prog.Inst, looksAround) {
		return nil
	}
	t := &table{states: make([]state, start), cuts: cutsOf(prog)}
	b := builder{prog: prog, ids: map[string]int{}, threads: [][]uint32{start: {uint32(prog.Start)}}}
	for id := start; id < len(b.threads); id++ {
		if id > math.MaxUint8 {
			return nil
		}
		t.states = append(t.states, b.state(id, t))
	}
	return t
}

func looksAround(inst syntax.Inst) bool {
	return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
}

func cutsOf(prog *syntax.Prog) []rune {
	cuts := []rune{0}
	for _, inst := range prog.Inst {
		if len(inst.Rune) == 1 {
			// The compiler writes a class such as [Ww] as one folded rune.
			r := inst.Rune[0]
			cuts = append(cuts, r, r+1)
			for f := unicode.SimpleFold(r); f != r; f = unicode.SimpleFold(f) {
				cuts = append(cuts, f, f+1)
			}
			continue
		}
		for span := range slices.Chunk(inst.Rune, 2) {
			cuts = append(cuts, span[0], span[1]+1)
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// A builder numbers the sets of instructions at which a match can stand.
type builder struct {
	prog    *syntax.Prog
	threads [][]uint32
	ids     map[string]int
}

func (b *builder) state(id int, t *table) state {
	var here syntax.EmptyOp
	if id == start {
		here = syntax.EmptyBeginText
	}
	s := state{byRange: make([]uint8, len(t.cuts))}
	_, s.accepts = b.follow(b.threads[id], here|syntax.EmptyEndText)
	waiting, done := b.follow(b.threads[id], here)
	for i, r := range t.cuts {
		s.byRange[i] = matched
		if !done {
			s.byRange[i] = uint8(b.step(waiting, r))
		}
	}
	for c := range utf8.RuneSelf {
		s.byByte[c] = s.byRange[t.rangeOf(rune(c))]
	}
	return s
}

// follow returns the instructions that wait for a rune once every jump from
// pcs is taken, and whether a jump reaches the end of the expression.
func (b *builder) follow(pcs []uint32, here syntax.EmptyOp) (waiting []uint32, done bool) {
	seen := make([]bool, len(b.prog.Inst))
	for todo := slices.Clone(pcs); len(todo) > 0; todo = todo[1:] {
		pc := todo[0]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &b.prog.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			done = true
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^here == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			waiting = append(waiting, pc)
		}
	}
	return waiting, done
}

// step returns the state that r leads to.
func (b *builder) step(waiting []uint32, r rune) int {
	var pcs []uint32
	if b.prog.StartCond()&syntax.EmptyBeginText == 0 {
		pcs = append(pcs, uint32(b.prog.Start)) // a match may begin anywhere
	}
	for _, pc := range waiting {
		if inst := &b.prog.Inst[pc]; inst.MatchRune(r) {
			pcs = append(pcs, inst.Out)
		}
	}
	if len(pcs) == 0 {
		return failed
	}
	slices.Sort(pcs)
	pcs = slices.Compact(pcs)
	var key []byte
	for _, pc := range pcs {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	id, ok := b.ids[string(key)]
	if !ok {
		id = len(b.threads)
		b.ids[string(key)] = id
		b.threads = append(b.threads, pcs)
	}
	return id
}
