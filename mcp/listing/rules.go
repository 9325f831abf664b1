package listing

import (
	"slices"

	"github.com/assetmcp/assetmcp/contracts/schema/lint"
)

// Rules returns the rules that [Lint] applies: those for a descriptor and a
// listing, and then those of package lint for a schema.
func Rules() []lint.Rule {
	var all []lint.Rule
	for _, r := range []*lint.Rule{
		notADescriptor, unnamed, noInput, wrongType, badName, nameLength, duplicateName, emptyDescription, descriptionSize,
		sharedID, fileParam, fileShape, emptyListing, listingSize, partialListing,
	} {
		all = append(all, *r)
		all[len(all)-1].Clients = slices.Clone(r.Clients)
	}
	return append(all, lint.Rules()...)
}

var (
	everyClient = []string{"every client"}
	typeScript  = []string{"TypeScript SDK"}
	chatGPT     = []string{"ChatGPT"}
)

const (
	gitHub   = "https://github.com/"
	reported = "reported by 2026-12-27" // the date by which the public reports were collected

	protocol     = "the protocol's schema of a tools/list result"
	protocolSeen = "MCP 2025-11-25 and 2026-07-28"
	sdkSeen      = "TypeScript SDK 1.32.3"
	appsSDK      = "https://developers.openai.com/apps-sdk/reference"
	ownAdvice    = "this project's advice"
)

var (
	notADescriptor = &lint.Rule{
		Name: "malformed", Severity: lint.Error, Clients: everyClient,
		Limit:  "A descriptor is an object, and its description a string",
		Cure:   "list each tool as an object, with a string or nothing as its description",
		Source: protocol, Seen: protocolSeen,
	}
	unnamed = &lint.Rule{
		Name: "name", Severity: lint.Error, Clients: everyClient,
		Limit:  "A tool has a name",
		Cure:   "give the tool a name",
		Source: protocol, Seen: protocolSeen,
	}
	noInput = &lint.Rule{
		Name: "malformed", Severity: lint.Error, Clients: everyClient,
		Limit:  "A tool has an input schema",
		Cure:   `give at least {"type": "object", "properties": {}}`,
		Source: protocol, Seen: protocolSeen,
	}
	wrongType = &lint.Rule{
		Name: "field-type", Severity: lint.Error, Clients: typeScript,
		Limit:  "The hints, title, icons, execution, _meta and nextCursor have the protocol's types, and are never null",
		Cure:   "write a value of that type, and leave out an optional key instead of writing null",
		Source: gitHub + "r33drichards/mcp-js/issues/117", Seen: sdkSeen,
	}
	badName = &lint.Rule{
		Name: "name", Severity: lint.Error, Clients: []string{"Claude apps", "Cursor"},
		Limit:  "A tool's name is 1 to 64 letters, digits, underscores and hyphens",
		Cure:   "use 1 to 64 of A-Z, a-z, 0-9, _ and -",
		Source: gitHub + "evoila/meho/issues/2745", Seen: reported,
	}
	nameLength = &lint.Rule{
		Name: "name-length", Severity: lint.Warning, Clients: []string{"Cursor"},
		Limit:  "A tool's name has at most 50 characters, since it shares 60 with the server's",
		Cure:   "shorten the name",
		Source: gitHub + "tadata-org/fastapi_mcp/issues/64", Seen: reported,
	}
	duplicateName = &lint.Rule{
		Name: "duplicate-name", Severity: lint.Error, Clients: everyClient,
		Limit:  "No two tools have the same name",
		Cure:   "rename one of them",
		Source: "the protocol's rules for a tool's name", Seen: protocolSeen,
	}
	emptyDescription = &lint.Rule{
		Name: "empty-description", Severity: lint.Error, Clients: []string{"Bedrock"},
		Limit:  "A tool's description is not empty",
		Cure:   "say what the tool does",
		Source: gitHub + "danny-avila/LibreChat/issues/13209", Seen: reported,
	}
	descriptionSize = &lint.Rule{
		Name: "description-size", Severity: lint.Warning, Clients: []string{"Claude Code"},
		Limit:  "A tool's description has at most 2,048 bytes",
		Cure:   "shorten it, and move details to the properties",
		Source: gitHub + "RedHatInsights/insights-mcp/issues/340", Seen: reported,
	}
	sharedID = &lint.Rule{
		Name: "shared-id", Severity: lint.Error, Clients: typeScript,
		Limit:  "Different output schemas do not share an $id, by which validators are cached",
		Cure:   "leave $id out, or give each schema its own",
		Source: "the output validator of @modelcontextprotocol/sdk", Seen: sdkSeen,
	}
	fileParam = &lint.Rule{
		Name: "file-param", Severity: lint.Error, Clients: chatGPT,
		Limit:  "openai/fileParams lists top-level parameters only",
		Cure:   "move the file to the top level",
		Source: appsSDK, Seen: reported,
	}
	fileShape = &lint.Rule{
		Name: "file-shape", Severity: lint.Error, Clients: chatGPT,
		Limit:  "A file parameter declares exactly download_url, file_id, mime_type and file_name, and requires only the first two",
		Cure:   "declare exactly download_url, file_id, mime_type and file_name, and require only the first two",
		Source: appsSDK, Seen: reported,
	}
	emptyListing = &lint.Rule{
		Name: "empty-listing", Severity: lint.Warning, Clients: everyClient,
		Limit:  "A listing has at least one tool",
		Cure:   "list the tools as a caller who may see them",
		Source: ownAdvice, Seen: protocolSeen,
	}
	listingSize = &lint.Rule{
		Name: "listing-size", Severity: lint.Warning, Clients: everyClient,
		Limit:  "All the tools together take at most 1,000,000 bytes",
		Cure:   "list fewer tools, or their portable form",
		Source: ownAdvice, Seen: protocolSeen,
	}
	partialListing = &lint.Rule{
		Name: "partial-listing", Severity: lint.Warning, Clients: everyClient,
		Limit:  "The last page of the listing is among those checked",
		Cure:   "join the pages into one list",
		Source: protocol, Seen: protocolSeen,
	}
)
