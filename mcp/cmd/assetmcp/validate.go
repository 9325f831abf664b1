package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
	"github.com/assetmcp/assetmcp/mcp/internal/jsonfile"
	"github.com/assetmcp/assetmcp/mcp/internal/source"
)

func validateCommand() command {
	return command{
		name:    "validate",
		usage:   []string{"--tool NAME [--listing LISTING] [--output] [--repair] [FILE]", "--record NAME [--verify] [FILE]"},
		summary: "Check arguments, an output or a record; print it normalized, or its faults.",
		help: `With --output, FILE is structured content, a whole tool result, or a JSON-RPC
response that holds one. A result's images are checked against its review.
A fault never quotes a value, and a download URL is printed as ` + schema.Redacted + `.

With --listing, the tool is any server's, as lint reads them. FILE may then be a
whole tools/call request. It is checked against the listed schema alone, and is
printed as it is.

Tools:` + wrapped(namesOf(allTools(), tool.Name)) + "\n\nRecords:" + wrapped(namesOf(records(), recordName)) + `

Examples:
  echo '{"query": "oak chair", "revision": 0}' | assetmcp validate --record request-spec
  assetmcp validate --tool resolve_model_request --repair arguments.json
  assetmcp validate --listing tools.json --tool create_issue arguments.json
  assetmcp validate --tool get_model_resolution --output response.json
  assetmcp validate --record pvox-resolution --verify resolution.json --format json`,
		setUp: func(flags *flag.FlagSet) func(*console, []string) error {
			v := new(validation)
			flags.StringVar(&v.tool, "tool", "", "check the arguments of the tool `NAME`")
			flags.StringVar(&v.listing, "listing", "", "find the tool in `LISTING`, not among the library's")
			flags.BoolVar(&v.output, "output", false, "check the tool's output instead")
			flags.BoolVar(&v.repair, "repair", false, "first mend the slips that models make in arguments")
			flags.StringVar(&v.record, "record", "", "check a record of the kind `NAME`")
			flags.BoolVar(&v.verify, "verify", false, "also recompute the hashes of a PVOX record")
			return v.run
		},
	}
}

type validation struct {
	tool, record, listing  string
	output, repair, verify bool

	repairs        []repair.Change
	unchecked      []string
	partlyRepaired bool
}

// A verdict is the result for --format json.
type verdict struct {
	Valid     bool            `json:"valid"`
	Value     json.RawMessage `json:"value,omitzero"`
	Faults    []schema.Fault  `json:"faults"`
	Truncated bool            `json:"truncated,omitzero"`
	Repairs   []repair.Change `json:"repairs,omitempty"`
	Unchecked []string        `json:"unchecked,omitempty"`
}

func (v *validation) run(c *console, operands []string) error {
	path, err := onlyFile(operands)
	if err != nil {
		return err
	}
	if path == source.Stdin && v.listing == source.Stdin {
		return wrongCall("only one of LISTING and FILE can be standard input")
	}
	check, err := v.check(c)
	if err != nil {
		return err
	}
	data, err := c.readJSON(path)
	if syntax, ok := errors.AsType[*jsonfile.SyntaxError](err); ok && syntax.Reason == jsonfile.DuplicateKey {
		// The file is readable; it is the contract that refuses it.
		err = refusal("", schema.CodeDuplicateKey, fmt.Sprintf("must not repeat a key, as at line %d, column %d", syntax.Line, syntax.Column))
	} else if err == nil {
		data, err = check(data)
	}
	if v.partlyRepaired {
		c.note("the schema is too entangled to read in full, so some values were not repaired")
	}
	if refused, ok := errors.AsType[*schema.Error](err); ok {
		return verdict{Faults: refused.Faults, Truncated: refused.Truncated, Repairs: v.repairs, Unchecked: v.unchecked}.print(c)
	} else if err != nil {
		return err
	}
	return verdict{Valid: true, Value: data, Repairs: v.repairs, Unchecked: v.unchecked}.print(c)
}

// check returns the check that the flags ask for.
func (v *validation) check(c *console) (check, error) {
	switch {
	case (v.tool == "") == (v.record == ""):
		return nil, wrongCall("give either --tool or --record")
	case v.record != "" && (v.output || v.repair):
		return nil, wrongCall("--output and --repair go with --tool")
	case v.record != "" && v.listing != "":
		return nil, wrongCall("--listing goes with --tool")
	case v.tool != "" && v.verify:
		return nil, wrongCall("--verify goes with --record")
	case v.output && v.repair:
		return nil, wrongCall("--repair mends arguments, not outputs")
	case v.record != "":
		return v.recordCheck()
	case v.listing != "":
		return v.listedCheck(c)
	}
	t, err := findTool(v.tool)
	if err != nil {
		return nil, err
	}
	if v.output {
		normalize := func(output []byte) ([]byte, error) { return t.NormalizeOutput(output) }
		return func(data []byte) ([]byte, error) { return checkCaptured(data, normalize, t.checkImages) }, nil
	}
	return func(args []byte) ([]byte, error) {
		if v.repair {
			args, v.repairs = t.Repair(args)
		}
		return t.NormalizeInput(args)
	}, nil
}

func (v *validation) recordCheck() (check, error) {
	r, err := choose("record", v.record, records(), recordName)
	switch {
	case err != nil || !v.verify:
		return r.normalize, err
	case r.verify == nil:
		return nil, wrongCall("--verify is for PVOX records; this one has no hash to recompute")
	}
	return r.verify, nil
}

func (v verdict) print(c *console) (err error) {
	if c.format == formatJSON {
		err = c.printJSON(v)
	} else {
		err = v.printText(c)
	}
	if err == nil && !v.Valid {
		return errFindings
	}
	return err
}

func (v verdict) printText(c *console) error {
	for _, change := range v.Repairs {
		c.note(fmt.Sprintf("repaired %q: %s", change.Path, change.Kind))
	}
	for _, what := range v.Unchecked {
		c.note("not checked: " + what)
	}
	if v.Valid {
		return c.printJSON(v.Value)
	}
	for _, fault := range v.Faults {
		c.line(fault.String())
	}
	if v.Truncated {
		c.line("and more faults, which are not shown")
	}
	return nil
}

func refusal(path string, code schema.Code, rule string) error {
	return &schema.Error{Faults: []schema.Fault{{Path: path, Code: code, Rule: rule}}}
}
