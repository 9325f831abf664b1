package lint

import "slices"

// A Rule is one limit of some clients, with the evidence for it. A later version
// of a client may lift the limit. Rules share a name when one limit takes
// different forms in different clients.
type Rule struct {
	Name     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Clients  []string `json:"clients"`
	Limit    string   `json:"limit"`  // what a schema must keep to
	Cure     string   `json:"cure"`   // what to write instead
	Source   string   `json:"source"` // the specification, program or public report that shows the limit
	Seen     string   `json:"seen"`   // the client's version, or the date by which the limit was reported
}

// Rules returns the rules that [Input] and [Output] apply.
func Rules() []Rule {
	all := make([]Rule, len(rules))
	for i, r := range rules {
		all[i] = r.Rule
		all[i].Clients = slices.Clone(r.Clients)
	}
	return all
}

// A rule has a format for the message of its findings.
type rule struct {
	Rule
	message string
}

var rules = []*rule{
	malformed, inputRootType, outputRootType, booleanProperty, booleanSchema, dialect2020, dialectDraft07,
	rootUnion, rootAnyOf, rootKeyword, rootProperties, propertyName, lookAround, inputPattern, unanchored, arrayItems,
	geminiKeyword, typeList, nonStringEnum, emptyEnumValue, untypedEnum, typeBesideAnyOf, untypedUnion, defaultNull,
	inputRef, unseenRule, inputSize,
	unicodePattern, closedTuple, tupleRest, assertedFormat, unresolvedRef, uncompilable,
}

var (
	everyClient = []string{"every client"}
	typeScript  = []string{"TypeScript SDK"}
	openAI      = []string{"OpenAI API"}
	gemini      = []string{"Gemini"}
	codex       = []string{"Codex"}
)

const (
	gitHub = "https://github.com/"

	// reported is the date by which the public reports were collected.
	reported = "reported by 2026-12-27"

	sdkSource       = "the listTools of @modelcontextprotocol/sdk"
	validatorSource = "the output validator of @modelcontextprotocol/sdk"
	sdkSeen         = "TypeScript SDK 1.32.3, with Ajv 8.20.0"

	geminiEnums = "reports of Gemini's refusals; no link was kept"
)

// The rules for both sides.
var (
	malformed = &rule{Rule{
		Name: "malformed", Severity: Error, Clients: everyClient,
		Limit:  "A schema is valid under the meta-schema of its dialect",
		Cure:   "write valid JSON Schema",
		Source: gitHub + "hyperdxio/hyperdx/issues/2925", Seen: reported,
	}, "%v"}
	inputRootType = &rule{Rule{
		Name: "root-type", Severity: Error, Clients: everyClient,
		Limit:  "An input's root has the type object",
		Cure:   `give the root "type": "object"`,
		Source: "the protocol's schema of a tool", Seen: "MCP 2025-11-25 and 2026-07-28",
	}, `the root's type is not "object"`}
	outputRootType = &rule{Rule{
		Name: "root-type", Severity: Error, Clients: typeScript,
		Limit:  "An output's root has the type object",
		Cure:   `give the root "type": "object", or leave the output schema out`,
		Source: sdkSource, Seen: sdkSeen,
	}, `the root's type is not "object", which fails the whole list`}
	booleanProperty = &rule{Rule{
		Name: "boolean-property", Severity: Error, Clients: typeScript,
		Limit:  "A top-level property's schema is not true or false",
		Cure:   "write {} for true, and leave out a property that is false",
		Source: sdkSource, Seen: sdkSeen,
	}, "a top-level property's schema is not an object, which fails the whole list"}
	booleanSchema = &rule{Rule{
		Name: "boolean-schema", Severity: Warning, Clients: []string{"MCP Inspector"},
		Limit:  "True or false stands as a schema only for additional and unevaluated keys or items",
		Cure:   `write {} for true and {"not": {}} for false`,
		Source: "the --strict check of @modelcontextprotocol/inspector", Seen: "MCP Inspector 2.19.0",
	}, "the schema is a bare true or false, which fails the strict check"}
	dialect2020 = &rule{Rule{
		Name: "dialect", Severity: Error, Clients: []string{"VS Code"},
		Limit:  "$schema does not name 2020-12",
		Cure:   "leave $schema out; 2020-12 is the default",
		Source: gitHub + "microsoft/vscode/issues/251315", Seen: reported,
	}, "$schema names 2020-12, which hides the tool"}
	dialectDraft07 = &rule{Rule{
		Name: "dialect", Severity: Error, Clients: []string{"Claude"},
		Limit:  "An output's $schema does not name draft-07",
		Cure:   "leave $schema out",
		Source: gitHub + "modelcontextprotocol/typescript-sdk/issues/2721", Seen: reported,
	}, "$schema names draft-07, which is refused on an output"}
)

// The rules for inputs.
var (
	rootUnion = &rule{Rule{
		Name: "root-union", Severity: Error, Clients: []string{"Anthropic API", "Claude Code", "OpenAI API"},
		Limit:  "An input's root has no oneOf or allOf",
		Cure:   "list every property at the root and say the rule in the description, or move it inside a property",
		Source: gitHub + "makenotion/notion-mcp-server/issues/340", Seen: reported,
	}, "%s at the root fails the whole request"}
	rootAnyOf = &rule{Rule{
		Name: rootUnion.Name, Severity: Error, Clients: slices.Concat(rootUnion.Clients, typeBesideAnyOf.Clients),
		Limit: "An input's root has no anyOf",
		Cure:  rootUnion.Cure, Source: rootUnion.Source, Seen: reported,
	}, rootUnion.message}
	rootKeyword = &rule{Rule{
		Name: "root-keyword", Severity: Error, Clients: openAI,
		Limit:  "An input's root has no enum or not",
		Cure:   "say the rule in the description instead",
		Source: gitHub + "langchain-ai/langchainjs/issues/9804", Seen: reported,
	}, "%s at the root is refused"}
	rootProperties = &rule{Rule{
		Name: "root-properties", Severity: Error, Clients: openAI,
		Limit:  "An input's root has properties, even if there are none",
		Cure:   `add "properties", even if only {}`,
		Source: gitHub + "mark3labs/mcphost/issues/88", Seen: reported,
	}, "the root has no properties"}
	propertyName = &rule{Rule{
		Name: "property-name", Severity: Error, Clients: []string{"Anthropic API"},
		Limit:  "A top-level parameter's name is 1 to 64 letters, digits, underscores, dots and hyphens",
		Cure:   "rename it with 1 to 64 of A-Z, a-z, 0-9, _, . and -",
		Source: gitHub + "ComposioHQ/composio/issues/3500", Seen: reported,
	}, "one such parameter name fails every request"}
	lookAround = &rule{Rule{
		Name: "look-around", Severity: Error, Clients: openAI,
		Limit:  "An input's pattern has no look-ahead or look-behind",
		Cure:   "rewrite the pattern without it, or say the rule in the description",
		Source: gitHub + "Dokploy/mcp/issues/45", Seen: reported,
	}, "the pattern has a look-ahead or look-behind"}
	inputPattern = &rule{Rule{
		Name: unicodePattern.Name, Severity: Error, Clients: []string{"LangChain"},
		Limit:  "An input's pattern compiles under ECMAScript's u flag",
		Cure:   unicodePattern.Cure,
		Source: gitHub + "langchain-ai/langchainjs/issues/11351", Seen: reported,
	}, "the pattern is invalid under ECMAScript's u flag"}
	unanchored = &rule{Rule{
		Name: "unanchored-pattern", Severity: Error, Clients: []string{"llama.cpp"},
		Limit:  "An input's pattern starts with ^ and ends with $",
		Cure:   "anchor the pattern at both ends, or say the rule in the description",
		Source: gitHub + "containers/kubernetes-mcp-server/issues/758", Seen: "llama.cpp build 9222",
	}, "the pattern does not start with ^ and end with $"}
	arrayItems = &rule{Rule{
		Name: "array-items", Severity: Error, Clients: openAI,
		Limit:  "Every array in an input has items",
		Cure:   `add "items", even if only {}`,
		Source: gitHub + "spacelift-io/spacectl/issues/402", Seen: reported,
	}, "an array has no items"}
	geminiKeyword = &rule{Rule{
		Name: "refused-keyword", Severity: Error, Clients: gemini,
		Limit:  "An input has no const, exclusiveMinimum, exclusiveMaximum, propertyNames or patternProperties",
		Cure:   "use a typed enum for a constant string and an inclusive bound for an exclusive one; say other rules in the description",
		Source: gitHub + "taylorwilsdon/google_workspace_mcp/issues/1099", Seen: reported,
	}, "%s is refused"}
	typeList = &rule{Rule{
		Name: "type-list", Severity: Error, Clients: gemini,
		Limit:  "No type in an input is a list",
		Cure:   "use anyOf with one type in each member",
		Source: gitHub + "zendev-sh/goai/issues/108", Seen: reported,
	}, "type is a list"}
	nonStringEnum = &rule{Rule{
		Name: "non-string-enum", Severity: Error, Clients: gemini,
		Limit:  "An input's enum holds only strings",
		Cure:   "keep the type, and list the values in the description",
		Source: gitHub + "chrisdoc/hevy-mcp/issues/1161", Seen: reported,
	}, "the enum has a value that is not a string"}
	emptyEnumValue = &rule{Rule{
		Name: "empty-enum-value", Severity: Error, Clients: gemini,
		Limit:  "An input's enum does not hold the empty string",
		Cure:   "make the parameter optional instead, or list the values in the description",
		Source: geminiEnums, Seen: reported,
	}, "the enum has an empty string"}
	untypedEnum = &rule{Rule{
		Name: "untyped-enum", Severity: Error, Clients: gemini,
		Limit:  "An input's enum has a type beside it",
		Cure:   `add the type, such as "type": "string"`,
		Source: geminiEnums, Seen: reported,
	}, "the enum has no type beside it"}
	typeBesideAnyOf = &rule{Rule{
		Name: "type-beside-anyof", Severity: Error, Clients: []string{"Moonshot"},
		Limit:  "No schema in an input has both type and anyOf",
		Cure:   "merge the alternatives into one looser schema of that type, and say the rule in the description",
		Source: gitHub + "oOo0oOo/lean-lsp-mcp/issues/213", Seen: reported,
	}, "type stands beside anyOf"}
	untypedUnion = &rule{Rule{
		Name: "untyped-union", Severity: Warning, Clients: []string{"Claude Code"},
		Limit:  "A parameter that is always an object says so with its own type",
		Cure:   `merge the alternatives into one looser schema with "type": "object", since a type beside anyOf is refused elsewhere`,
		Source: "inferred from " + inputRef.Source, Seen: reported,
	}, "a union of objects has no type, so the value may arrive as a string"}
	defaultNull = &rule{Rule{
		Name: "default-null", Severity: Warning, Clients: []string{"Claude Code"},
		Limit:  "No default in an input is null",
		Cure:   "leave the default out",
		Source: gitHub + "anthropics/claude-code/issues/95239", Seen: reported,
	}, `a default of null invites a null that arrives as the text "null"`}
	inputRef = &rule{Rule{
		Name: "input-ref", Severity: Error, Clients: []string{"Claude Code", "Copilot CLI"},
		Limit:  "An input has no $ref",
		Cure:   "write the schema inline",
		Source: gitHub + "anthropics/claude-code/issues/18260", Seen: reported,
	}, "a parameter behind %s arrives as a string or cannot be built"}
	unseenRule = &rule{Rule{
		Name: "unseen-rule", Severity: Warning, Clients: codex,
		Limit:  "A bound, pattern, format, default, condition or tuple has a description, since the model sees only that",
		Cure:   "say the rule in a description",
		Source: gitHub + "openai/codex/issues/23904", Seen: reported,
	}, "the model never sees %s, and there is no description"}
	inputSize = &rule{Rule{
		Name: "input-size", Severity: Warning, Clients: codex,
		Limit:  "What the model sees of an input has at most 5,000 bytes",
		Cure:   "shorten the descriptions, or split the tool",
		Source: unseenRule.Source, Seen: reported,
	}, "the schema counts as %d bytes; above %d, descriptions and then structure are cut"}
)

// The rules for outputs.
var (
	unicodePattern = &rule{Rule{
		Name: "unicode-pattern", Severity: Error, Clients: typeScript,
		Limit:  "An output's pattern compiles under ECMAScript's u flag",
		Cure:   "escape only syntax characters, escape literal braces and brackets, and use no inline flags",
		Source: sdkSource, Seen: sdkSeen,
	}, "the pattern is invalid under ECMAScript's u flag, which fails the whole list"}
	closedTuple = &rule{Rule{
		Name: "tuple-items", Severity: Error, Clients: typeScript,
		Limit:  "An output has no items of false beside prefixItems",
		Cure:   "use maxItems instead",
		Source: validatorSource, Seen: sdkSeen,
	}, "read as draft-07, items: false beside prefixItems refuses every item"}
	tupleRest = &rule{Rule{
		Name: "tuple-items", Severity: Warning, Clients: typeScript,
		Limit:  "In an output, the prefixItems fit items too",
		Cure:   "make sure that the leading items fit it too",
		Source: validatorSource, Seen: sdkSeen,
	}, "read as draft-07, items also applies to the prefixItems"}
	assertedFormat = &rule{Rule{
		Name: "asserted-format", Severity: Warning, Clients: typeScript,
		Limit:  "A result keeps to each format that its schema names",
		Cure:   "use a pattern that the server checks too",
		Source: validatorSource, Seen: sdkSeen,
	}, "format is enforced, so a result that departs from it is refused"}
	unresolvedRef = &rule{Rule{
		Name: "unresolved-ref", Severity: Error, Clients: typeScript,
		Limit:  "An output's $ref leads to a schema in the same document",
		Cure:   "put its target in $defs",
		Source: sdkSource, Seen: sdkSeen,
	}, "the reference leads to nothing in this schema"}
	uncompilable = &rule{Rule{
		Name: "uncompilable", Severity: Error, Clients: typeScript,
		Limit:  "Ajv can compile an output: no id, empty enum, nullable without a type, or repeated $id",
		Cure:   "leave the keyword out, or write it as 2020-12 does",
		Source: sdkSource, Seen: sdkSeen,
	}, "%s; Ajv refuses the schema, which fails the whole list"}
)
