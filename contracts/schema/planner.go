package schema

import (
	"fmt"
	"math"
	"reflect"
	"sync"
)

var (
	plans     sync.Map   // reflect.Type to *node
	plansLock sync.Mutex // held to add to plans
)

func planOf(t reflect.Type) (*node, error) {
	for {
		if n, ok := plans.Load(t); ok {
			return n.(*node), nil
		}
		p := planner{nodes: map[reflect.Type]*node{}, unread: map[*members]bool{}, unvisited: map[*members]bool{}, visited: map[*node]bool{}}
		if err := p.run(t); err != nil {
			return nil, fmt.Errorf("schema: %s%w", p.where, err)
		}
		p.publish()
	}
}

// A planner builds the plans of a type and of all the types in it.
//
// A type may contain itself, so no plan can wait for those below it to be
// complete. The planner first reads every declaration, and then takes the steps
// that look into other plans, one stage at a time.
type planner struct {
	nodes map[reflect.Type]*node
	order []*node // of nodes, as they were met

	unread, unvisited map[*members]bool
	visited           map[*node]bool

	steps [stages][]step
	where string // the fields that led to the work in hand, for an error
}

type stage int

const (
	stageLinks  stage = iota // rules that name the keys of a record
	stageValues              // defaults and examples, which are parsed by those rules
	stageChecks              // checks that need every default
	stages
)

type step struct {
	where string
	do    func() error
}

func (p *planner) later(s stage, do func() error) {
	p.steps[s] = append(p.steps[s], step{p.where, do})
}

func (p *planner) run(t reflect.Type) error {
	if _, err := p.plan(t); err != nil {
		return err
	}
	for i := 0; i < len(p.order); i++ { // a visit meets more types
		if err := p.visit(p.order[i]); err != nil {
			return err
		}
	}
	for _, steps := range p.steps {
		for _, s := range steps {
			p.where = s.where
			if err := s.do(); err != nil {
				return err
			}
		}
	}
	return nil
}

// publish stores all the new plans, or none if another planner has stored one
// of them meanwhile. A type must have one plan, or $defs would hold it twice.
func (p *planner) publish() {
	plansLock.Lock()
	defer plansLock.Unlock()
	for t := range p.nodes {
		if _, ok := plans.Load(t); ok {
			return
		}
	}
	for t, n := range p.nodes {
		plans.Store(t, n)
	}
}

// plan returns the node of t. The members of a record or union are still unread.
func (p *planner) plan(t reflect.Type) (*node, error) {
	if n, ok := p.nodes[t]; ok {
		return n, nil
	}
	if n, ok := plans.Load(t); ok {
		return n.(*node), nil
	}
	n := &node{
		typ: t, shared: t.PkgPath() != "", members: new(members), maxSize: unbounded,
		minimum: math.Inf(-1), maximum: math.Inf(1), above: math.Inf(-1), below: math.Inf(1),
	}
	p.nodes[t], p.order = n, append(p.order, n)
	if err := p.shape(n); err != nil {
		return nil, err
	}
	if n.kind == kindRecord || n.kind == kindUnion {
		p.unread[n.members], p.unvisited[n.members] = true, true
	}
	if err := n.checkMethods(); err != nil {
		return nil, err
	}
	if err := n.constrain(); err != nil {
		return nil, fmt.Errorf("%v: %w", t, err)
	}
	return n, nil
}

// read fills in the members of the record or union n, unless that has been done.
func (p *planner) read(n *node) error {
	if !p.unread[n.members] {
		return nil
	}
	delete(p.unread, n.members)
	if n.kind == kindUnion {
		return p.union(n)
	}
	return p.record(n)
}

// visit reads all that lies below n. It schedules the steps of inner fields
// first, since a default such as {} takes in the defaults below it.
func (p *planner) visit(n *node) error {
	if p.visited[n] {
		return nil
	}
	p.visited[n] = true
	if n.uniqueBy != "" {
		p.later(stageLinks, n.checkUniqueBy)
	}
	if n.elem != nil {
		return p.visit(n.elem)
	}
	if !p.unvisited[n.members] {
		return nil
	}
	delete(p.unvisited, n.members)
	if err := p.read(n); err != nil {
		return err
	}
	for _, fd := range n.fields {
		err := p.in(n, n.typ.FieldByIndex(fd.index).Name, func() error {
			err := p.visit(fd.node)
			p.later(stageValues, fd.readValues)
			p.later(stageChecks, fd.checkOptional)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// in does some work on the named field or method of n. If that fails, p.where
// is left to say so.
func (p *planner) in(n *node, name string, work func() error) error {
	outer := p.where
	p.where += n.typ.String() + "." + name + ": "
	if err := work(); err != nil {
		return err
	}
	p.where = outer
	return nil
}
