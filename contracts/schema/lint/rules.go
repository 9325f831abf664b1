package lint

var (
	everyClient = []string{"every client"}
	typeScript  = []string{"TypeScript SDK"}
	openAI      = []string{"OpenAI API"}
	gemini      = []string{"Gemini"}
	codex       = []string{"Codex"}
)

// The templates of the findings. A message is a format for its details.
var (
	malformed = Finding{
		Rule: "malformed", Severity: Error, Clients: everyClient,
		Message: "%v",
		Cure:    "write valid JSON Schema",
	}
	inputRootType = Finding{
		Rule: "root-type", Severity: Error, Clients: everyClient,
		Message: `the root's type is not "object"`,
		Cure:    `give the root "type": "object"`,
	}
	outputRootType = Finding{
		Rule: "root-type", Severity: Error, Clients: typeScript,
		Message: `the root's type is not "object", which fails the whole list`,
		Cure:    `give the root "type": "object", or leave the output schema out`,
	}
	booleanProperty = Finding{
		Rule: "boolean-property", Severity: Error, Clients: typeScript,
		Message: "a top-level property's schema is not an object, which fails the whole list",
		Cure:    "write {} for true, and leave out a property that is false",
	}
	dialect2020 = Finding{
		Rule: "dialect", Severity: Error, Clients: []string{"VS Code"},
		Message: "$schema names 2020-12, which hides the tool",
		Cure:    "leave $schema out; 2020-12 is the default",
	}
	dialectDraft07 = Finding{
		Rule: "dialect", Severity: Error, Clients: []string{"Claude"},
		Message: "$schema names draft-07, which is refused on an output",
		Cure:    "leave $schema out",
	}

	rootUnion = Finding{
		Rule: "root-union", Severity: Error, Clients: []string{"Anthropic API", "Claude Code", "OpenAI API"},
		Message: "%s at the root fails the whole request",
		Cure:    "list every property at the root and say the rule in the description, or move it inside a property",
	}
	rootKeyword = Finding{
		Rule: "root-keyword", Severity: Error, Clients: openAI,
		Message: "%s at the root is refused",
		Cure:    "say the rule in the description instead",
	}
	lookAround = Finding{
		Rule: "look-around", Severity: Error, Clients: openAI,
		Message: "the pattern has a look-ahead or look-behind",
		Cure:    "rewrite the pattern without it, or say the rule in the description",
	}
	arrayItems = Finding{
		Rule: "array-items", Severity: Error, Clients: openAI,
		Message: "an array has no items",
		Cure:    `add "items", even if only {}`,
	}
	geminiKeyword = Finding{
		Rule: "refused-keyword", Severity: Error, Clients: gemini,
		Message: "%s is refused",
		Cure:    "use enum for const and an inclusive bound for an exclusive one; say other rules in the description",
	}
	typeList = Finding{
		Rule: "type-list", Severity: Error, Clients: gemini,
		Message: "type is a list",
		Cure:    "use anyOf with one type in each member",
	}
	inputRef = Finding{
		Rule: "input-ref", Severity: Error, Clients: []string{"Claude Code", "Copilot CLI"},
		Message: "a parameter behind %s arrives as a string or cannot be built",
		Cure:    "write the schema inline",
	}
	unseenRule = Finding{
		Rule: "unseen-rule", Severity: Warning, Clients: codex,
		Message: "the model never sees %s, and there is no description",
		Cure:    "say the rule in a description",
	}
	inputSize = Finding{
		Rule: "input-size", Severity: Warning, Clients: codex,
		Message: "the schema counts as %d bytes; above %d, descriptions and then structure are cut",
		Cure:    "shorten the descriptions, or split the tool",
	}

	unicodePattern = Finding{
		Rule: "unicode-pattern", Severity: Error, Clients: typeScript,
		Message: "the pattern is invalid under ECMAScript's u flag, which fails the whole list",
		Cure:    "escape only syntax characters, escape literal braces and brackets, and use no inline flags",
	}
	closedTuple = Finding{
		Rule: "tuple-items", Severity: Error, Clients: typeScript,
		Message: "read as draft-07, items: false beside prefixItems refuses every item",
		Cure:    "use maxItems instead",
	}
	tupleRest = Finding{
		Rule: "tuple-items", Severity: Warning, Clients: typeScript,
		Message: "read as draft-07, items also applies to the prefixItems",
		Cure:    "make sure that the leading items fit it too",
	}
	assertedFormat = Finding{
		Rule: "asserted-format", Severity: Warning, Clients: typeScript,
		Message: "format is enforced, so a result that departs from it is refused",
		Cure:    "use a pattern that the server checks too",
	}
	unresolvedRef = Finding{
		Rule: "unresolved-ref", Severity: Error, Clients: typeScript,
		Message: "the reference leads to nothing in this schema",
		Cure:    "put its target in $defs",
	}
)
