package tree

// A Meter bounds the work on a schema by the schema's size. References let a
// small document name a large part of itself any number of times.
type Meter struct {
	left    int
	weights map[*Value]int
}

// NewMeter returns a meter for that many bytes of input. It allows far more
// steps than real schemas need.
func NewMeter(bytes int) *Meter {
	const base, perByte = 50_000, 10
	return &Meter{base + perByte*bytes, make(map[*Value]int)}
}

// Spend counts steps, and reports whether they were within the bound.
func (m *Meter) Spend(steps int) bool {
	m.left -= steps
	return m.left > 0
}

// Spent reports whether the bound was reached.
func (m *Meter) Spent() bool { return m.left <= 0 }

// Read spends what it takes to go through the schemas' own keywords and the
// names that they list. The values of const and enum are not counted.
func (m *Meter) Read(schemas []*Value) bool {
	for _, s := range schemas {
		if m.Spent() {
			break
		}
		m.Spend(m.weight(s))
	}
	return m.Spend(1)
}

// Parts is [Document.Parts], and pays to read them. Past the bound it returns
// no parts, which allow any value.
func (m *Meter) Parts(d *Document, schemas ...*Value) []*Value {
	if m.Spent() {
		return nil
	}
	if parts := d.Parts(schemas...); m.Read(parts) {
		return parts
	}
	return nil
}

func (m *Meter) weight(s *Value) int {
	n, known := m.weights[s]
	if known {
		return n
	}
	n = 1 + breadth(s)
	for _, keyword := range s.Members() {
		switch name := keyword.Name; {
		case name == "dependentRequired" || name == "dependencies":
			for _, needs := range keyword.Value.members {
				n += (1 + TextSteps(needs.Name)) * (1 + breadth(needs.Value))
			}
		case name == "$defs" || name == "definitions":
		case name == "required" || Holds(name) != NoSchemas:
			n += breadth(keyword.Value)
		}
	}
	if n > scanLimit {
		m.weights[s] = n
	}
	return n
}

// breadth is the steps that it takes to list the keys or items of v.
func breadth(v *Value) (n int) {
	for _, m := range v.Members() {
		n += 1 + TextSteps(m.Name)
	}
	for _, item := range v.Items() {
		n += 1 + TextSteps(item.text)
	}
	return n
}

// TextSteps is the steps that it takes to go through a text.
func TextSteps(text string) int { return len(text) / 32 }
