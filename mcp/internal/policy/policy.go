// Package policy is the file in which a team says what lint and diff should
// fail on. The command and the snapshots of package mcptest share it.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
	"github.com/assetmcp/assetmcp/mcp/internal/report"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
	"github.com/assetmcp/assetmcp/mcp/listing"
)

// version is that of the file. Policies are stored data: a change needs a new
// number, and Read must go on reading the old ones.
const version = 1

// A Policy is the content of the file. The zero value is the default.
type Policy struct {
	Version  int            `json:"version,omitzero" minimum:"1"`
	Clients  []string       `json:"clients,omitzero"` // none is all
	Off      []string       `json:"off,omitzero"`
	FailOn   *FailOn        `json:"failOn,omitzero"`
	Literal  bool           `json:"literal,omitzero,omitempty"`
	Accepted []report.Entry `json:"accepted,omitzero"`
}

// FailOn has the mildest level that fails each command.
type FailOn struct {
	Lint string `json:"lint,omitzero" minLength:"1"`
	Diff string `json:"diff,omitzero" minLength:"1"`
}

// The levels of each command, worst first. No item has the first.
var (
	lintLevels = []string{"never", "error", "warning"}
	diffLevels = []string{"never", "breaking", "unsure", "additive", "prose"}
)

// Read returns the policy in a file.
func Read(path string) (*Policy, error) {
	if path == source.Stdin {
		return nil, errors.New("a policy is a file, not standard input")
	}
	data, err := source.ReadFile(nil, path)
	if err != nil {
		return nil, err
	}
	p, err := parse(data)
	return p, source.InFile(path, err)
}

func parse(data []byte) (*Policy, error) {
	data, err := jsonfile.Decode(data)
	if err != nil {
		return nil, err
	}
	var stated struct {
		Version int `json:"version"`
	}
	if jsonx.Unmarshal(data, &stated) == nil && stated.Version > version {
		return nil, fmt.Errorf("version %d needs a later version of assetmcp", stated.Version)
	}
	p, err := schema.Parse[Policy](data)
	if err != nil {
		return nil, err
	}
	return &p, p.Check()
}

// Check returns the names in p that mean nothing, as a [*schema.Error].
func (p *Policy) Check() error {
	var f schema.Faults
	among := func(path, name string, names []string) {
		f.Check(slices.Contains(names, name), path, schema.CodeEnum, "must be one of "+strings.Join(names, ", "))
	}
	rules, clients := slices.Concat(lintRules(), report.DiffRules()), Clients()
	for i, name := range p.Clients {
		f.InItem("/clients", i, func() { among("", clientID(name), clients) })
	}
	for i, name := range p.Off {
		f.InItem("/off", i, func() { among("", name, rules) })
	}
	among("/failOn/lint", p.failOn().Lint, lintLevels)
	among("/failOn/diff", p.failOn().Diff, diffLevels)
	for i, e := range p.Accepted {
		f.InItem("/accepted", i, func() {
			if !slices.Contains(rules, e.Rule) {
				among("/rule", e.Rule, rules)
			}
			f.Check(strings.TrimSpace(e.Reason) != "", "/reason", schema.CodeMinLength, "must say why the finding is accepted")
			f.Check(e.Path == nil || jsonx.Pointer(*e.Path).IsValid(), "/path", schema.CodeFormat, "must be a JSON Pointer")
		})
	}
	return f.Err()
}

// Apply adds the rules and entries of other, and takes over what else it sets.
func (p *Policy) Apply(other *Policy) {
	if len(other.Clients) > 0 {
		p.Clients = other.Clients
	}
	if levels := other.FailOn; levels != nil {
		own := cmp.Or(p.FailOn, new(FailOn))
		p.FailOn = &FailOn{cmp.Or(levels.Lint, own.Lint), cmp.Or(levels.Diff, own.Diff)}
	}
	for _, rule := range other.Off {
		if !slices.Contains(p.Off, rule) {
			p.Off = append(p.Off, rule)
		}
	}
	p.Literal, p.Accepted = p.Literal || other.Literal, append(p.Accepted, other.Accepted...)
}

func (p *Policy) failOn() FailOn {
	levels := *cmp.Or(p.FailOn, new(FailOn))
	return FailOn{cmp.Or(levels.Lint, "error"), cmp.Or(levels.Diff, "unsure")}
}

func lintRules() (names []string) {
	for _, r := range listing.Rules() {
		if !slices.Contains(names, r.Name) {
			names = append(names, r.Name)
		}
	}
	return names
}

// Write replaces the file with p. After an error the file is as it was.
func (p *Policy) Write(path string) error {
	p.Version = version
	data, err := jsonx.Marshal(p)
	if err == nil {
		data, err = jsonfile.Indent(data)
	}
	if err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	staged := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	if err = os.WriteFile(staged, data, 0o666); err == nil {
		err = os.Rename(staged, path)
	}
	if err != nil {
		_ = os.Remove(staged) // the first error is the one to tell
	}
	return source.InFile(path, err)
}
