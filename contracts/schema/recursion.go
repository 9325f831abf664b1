package schema

import (
	"fmt"
	"slices"
)

// children returns the plans of the values directly inside a value of n.
func (n *node) children() []*node {
	if n.elem != nil {
		return []*node{n.elem}
	}
	children := make([]*node, len(n.fields))
	for i, fd := range n.fields {
		children[i] = fd.value()
	}
	return children
}

// leadsTo reports whether a value of n may be or hold one of target.
func (n *node) leadsTo(target *node, seen map[*node]bool) bool {
	if n == target || seen[n] {
		return n == target
	}
	seen[n] = true
	return slices.ContainsFunc(n.children(), func(child *node) bool { return child.leadsTo(target, seen) })
}

// checkBacktracking keeps a union with no discriminator from being slow to parse
// where it contains itself. Its alternatives are tried in turn, so if two could
// read the same inner value, the work would double at each level of the input.
func (n *node) checkBacktracking() error {
	const anyItem, anyKey = "[", "{" // a key is a JSON Pointer
	leadsBack := func(inner *node) bool { return inner.leadsTo(n, map[*node]bool{}) }
	var entrances []string
	for _, alt := range n.fields {
		var own []string
		switch inner := alt.value(); {
		case !leadsBack(inner):
		case inner.kind == kindRecord:
			for _, fd := range inner.fields {
				if leadsBack(fd.value()) {
					own = append(own, fd.pointer)
				}
			}
		case inner.kind == kindList || inner.kind == kindTuple:
			own = []string{anyItem}
		case inner.jsonType() == "object":
			own = []string{anyKey}
		default:
			return fmt.Errorf("%v.%s leads back to %[1]v through another union; list that union's alternatives here", n.typ, alt.name)
		}
		for _, a := range own {
			if slices.ContainsFunc(entrances, func(b string) bool {
				return a == b || a != anyItem && b != anyItem && (a == anyKey || b == anyKey)
			}) {
				return fmt.Errorf("%v contains itself at the same place in two alternatives; give it a discriminator", n.typ)
			}
		}
		entrances = append(entrances, own...)
	}
	return nil
}

// findCycles marks enough nodes below n as recursive to cut every cycle.
// open is true for the nodes on the way to n, and false for those that are done.
func (d *documenter) findCycles(n *node, open map[*node]bool) {
	if onTheWay, met := open[n]; met {
		if onTheWay {
			for n.elem != nil && (n.typ.Name() == "" || n.kind == kindOptional) {
				n = n.elem // a definition is better named Tree than []Tree
			}
			d.recursive[n] = true
		}
		return
	}
	open[n] = true
	for _, child := range n.children() {
		d.findCycles(child, open)
	}
	open[n] = false
}
