package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/contracts/schema/repair"
	"github.com/assetmcp/assetmcp/internal/jsonx"
	"github.com/assetmcp/assetmcp/internal/tree"
	"github.com/assetmcp/assetmcp/internal/validate"
)

// listedCheck returns the check of a tool that is known only by its descriptor.
func (v *validation) listedCheck(c *console) (check, error) {
	s, err := c.readSource(v.listing)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(s.Tools, func(d json.RawMessage) bool { return text(members(d)["name"]) == v.tool })
	if i < 0 {
		const shown = 50
		names := namesOf(s.Tools[:min(len(s.Tools), shown)], func(d json.RawMessage) string { return tree.Clip(text(members(d)["name"])) })
		return nil, wrongCall("the listing has no such tool; among its tools are " + strings.Join(names, ", "))
	}
	key := "inputSchema"
	if v.output {
		key = "outputSchema"
	}
	doc := members(s.Tools[i])[key]
	if doc == nil {
		return nil, fmt.Errorf("the tool has no %s to check against", key)
	}
	fits := func(value []byte) (_ []byte, err error) {
		v.unchecked, err = validate.Value(doc, value)
		return value, err
	}
	if v.output {
		return func(data []byte) ([]byte, error) { return checkCaptured(data, fits, nil) }, nil
	}
	return func(data []byte) ([]byte, error) {
		path, args, err := v.arguments(data)
		if err == nil && v.repair {
			args, err = v.repaired(doc, args)
		}
		if err != nil {
			return nil, err
		}
		args, err = fits(args)
		return args, under(path, err)
	}, nil
}

// arguments returns the arguments in data, which may be a whole tools/call
// request, and their path in it.
func (v *validation) arguments(data []byte) (path string, args []byte, err error) {
	if top := members(data); top["jsonrpc"] != nil && text(top["method"]) == "tools/call" {
		params := members(top["params"])
		if text(params["name"]) != v.tool {
			return "", nil, refusal("/params/name", schema.CodeMismatch, "must name the tool that --tool does")
		}
		path, data = "/params/arguments", params["arguments"]
	}
	if data == nil || string(bytes.TrimSpace(data)) == "null" {
		data = []byte("{}")
	}
	return path, data, nil
}

func (v *validation) repaired(doc, args []byte) ([]byte, error) {
	r, err := repair.New(doc, nil)
	if err != nil {
		return nil, err
	}
	v.partlyRepaired = !r.Complete()
	args, v.repairs = r.Repair(args)
	return args, nil
}

// text returns the content of a JSON string, or "" for any other value.
func text(raw []byte) (s string) {
	if jsonx.Unmarshal(raw, &s) != nil {
		return ""
	}
	return s
}
