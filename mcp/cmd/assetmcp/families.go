package main

import (
	"flag"
	"slices"

	"github.com/assetmcp/assetmcp/mcp"
	"github.com/assetmcp/assetmcp/mcp/action"
	"github.com/assetmcp/assetmcp/mcp/catalog"
	"github.com/assetmcp/assetmcp/mcp/internal/toolname"
	"github.com/assetmcp/assetmcp/mcp/legacy"
	"github.com/assetmcp/assetmcp/mcp/model"
)

const modelFamily = "model"

type family struct {
	name        string
	definitions func() []*mcp.Definition
	listAliases bool // as a registry does by default
}

func families() []family {
	return []family{
		{name: modelFamily, definitions: model.Definitions},
		{name: "legacy", definitions: legacy.Definitions, listAliases: true},
		{name: "catalog", definitions: catalog.Definitions},
		{name: "action", definitions: action.Definitions},
	}
}

func familyName(f family) string { return f.name }

// descriptors returns the family's tools as a registry lists them.
func (f family) descriptors(portable bool) ([]mcp.Descriptor, error) {
	var descriptors []mcp.Descriptor
	for _, definition := range f.definitions() {
		d := definition.Descriptor()
		if f.listAliases {
			d.Name = toolname.Alias(d.Name)
		}
		if portable {
			var err error
			if d, err = d.Portable(); err != nil {
				return nil, err
			}
		}
		descriptors = append(descriptors, d)
	}
	return descriptors, nil
}

type tool struct {
	*mcp.Definition
	family string
}

func allTools() []tool {
	var tools []tool
	for _, f := range families() {
		for _, definition := range f.definitions() {
			tools = append(tools, tool{definition, f.name})
		}
	}
	return tools
}

// findTool takes a name in either spelling, as a registry does.
func findTool(name string) (tool, error) {
	tools := allTools()
	if i := slices.IndexFunc(tools, func(t tool) bool { return toolname.Alias(t.Name()) == name }); i >= 0 {
		return tools[i], nil
	}
	return choose("tool", name, tools, tool.Name)
}

func portableFlag(flags *flag.FlagSet) *bool {
	return flags.Bool("portable", false, "use the form of the tools that every client accepts")
}

func toolsCommand() command {
	return command{
		name:    "tools",
		usage:   []string{"[--portable] [--family NAME]"},
		summary: "Print a tools/list result.",
		help: "Families:" + wrapped(namesOf(families(), familyName)) + `

Examples:
  assetmcp tools > tools.json
  assetmcp tools --portable --family catalog`,
		setUp: func(flags *flag.FlagSet) func(*console, []string) error {
			portable := portableFlag(flags)
			name := flags.String("family", modelFamily, "list the family `NAME` instead of model")
			return func(c *console, operands []string) error {
				if len(operands) > 0 {
					return wrongCall("tools takes only flags")
				}
				return printTools(c, *name, *portable)
			}
		},
	}
}

func printTools(c *console, name string, portable bool) error {
	f, err := choose("family", name, families(), familyName)
	if err != nil {
		return err
	}
	descriptors, err := f.descriptors(portable)
	if err != nil {
		return err
	}
	return c.printJSON(mcp.ToolList{Tools: descriptors, Caching: mcp.Caching{Scope: "private"}})
}
