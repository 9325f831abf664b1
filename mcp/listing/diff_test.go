package listing_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/mcp/listing"
)

// summary returns the class and path of each change.
func summary(t *testing.T, before, after string) string {
	var lines []string
	for _, c := range listing.Diff(parse(t, before), parse(t, after)) {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(c.Class, " ", c.Path)))
	}
	return strings.Join(lines, ", ")
}

// oneTool returns a listing of one tool with the given keys.
func oneTool(keys string) string { return `[{` + strings.TrimSuffix(`"name":"t",`+keys, ",") + `}]` }

func TestBreakingAndItsReverse(t *testing.T) {
	const oauth = `{"type":"oauth2","scopes":["a"]}`
	for _, c := range []struct{ before, after, path string }{
		{`"inputSchema":{}`, `"inputSchema":{"required":["a"]}`, "/inputSchema/properties/a"},
		{`"outputSchema":{"required":["a"]}`, `"outputSchema":{}`, "/outputSchema/properties/a"},
		{`"outputSchema":{}`, ``, "/outputSchema"},
		{`"requiredOAuthScopes":["a"]`, `"requiredOAuthScopes":["b","a"]`, "/requiredOAuthScopes"},
		{``, `"requiredCapability":"c"`, "/requiredCapability"},
		{`"featureFlags":[]`, `"featureFlags":["f"]`, "/featureFlags"},
		{``, `"rollout":{"requiredFeatureFlag":"f"}`, "/rollout/requiredFeatureFlag"},
		{``, `"_meta":{"plasius/rollout":{"conditionalFeatureFlags":["f"]}}`, "/_meta/plasius~1rollout/conditionalFeatureFlags"},
		{``, `"featureFlags":["f"],"_meta":{"plasius/featureFlags":["f"]}`, "/featureFlags"},
		{``, `"securitySchemes":[` + oauth + `]`, "/securitySchemes"},
		{`"securitySchemes":[{"type":"noauth"},` + oauth + `]`, `"securitySchemes":[` + oauth + `]`, "/securitySchemes"},
		{`"_meta":{"securitySchemes":[` + oauth + `]}`, `"_meta":{"securitySchemes":[{"type":"oauth2","scopes":["a","b"]}]}`, "/_meta/securitySchemes"},
		{`"_meta":{"openai/fileParams":["f"]}`, ``, "/_meta/openai~1fileParams"},
		{`"inputSchema":{"properties":{"a":{"type":"string"}}}`, `"inputSchema":{}`, "/inputSchema/properties/a"},
		{`"execution":{"taskSupport":"optional"}`, ``, "/execution/taskSupport"},
		{``, `"_meta":{"ui":{"visibility":["app"]}}`, "/_meta/ui/visibility"},
		{`"annotations":{"readOnlyHint":true}`, ``, "/annotations/readOnlyHint"},
		{`"annotations":{"idempotentHint":true}`, `"annotations":{"idempotentHint":false}`, "/annotations/idempotentHint"},
		{`"annotations":{"destructiveHint":false}`, `"annotations":{}`, "/annotations/destructiveHint"},
		{`"annotations":{"openWorldHint":false}`, `"annotations":{"openWorldHint":true}`, "/annotations/openWorldHint"},
	} {
		t.Run(c.path, func(t *testing.T) {
			assert.Equal(t, "breaking "+c.path, summary(t, oneTool(c.before), oneTool(c.after)))
			assert.Equal(t, "additive "+c.path, summary(t, oneTool(c.after), oneTool(c.before)))
		})
	}
}

func TestOtherToolChanges(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`"requiredCapability":"a"`, `"requiredCapability":"b"`, "breaking /requiredCapability, additive /requiredCapability"},
		{`"description":"a"`, `"description":"b","annotations":{"title":"T"}`, "prose /annotations/title, prose /description"},
		{`"_meta":{"x":1}`, `"_meta":{"x":2}`, "unsure /_meta/x"},
		{`"_meta":{"x":9007199254740992}`, `"_meta":{"x":9007199254740993}`, "unsure /_meta/x"},
		{`"annotations":{"readOnlyHint":null}`, `"annotations":{}`, ""},
		{`"annotations":null,"execution":null,"_meta":null,"outputSchema":null`, ``, "additive /outputSchema"},
		{`"annotations":{"readOnlyHint":true}`, `"annotations":{"readOnlyHint":null}`, "unsure /annotations/readOnlyHint"},
		{``, `"_meta":[]`, "unsure /_meta"},
		{``, `"execution":{"taskSupport":"forbidden"}`, ""},
		{``, `"execution":{"x":1}`, "unsure /execution/x"},
		{``, `"execution":{"taskSupport":"required"}`, "breaking /execution/taskSupport"},
		{`"_meta":{"ui":{}}`, `"_meta":{"ui":{"visibility":["app","model"]}}`, ""},
		{``, `"_meta":{"ui":{"resourceUri":"ui://a"}}`, "unsure /_meta/ui/resourceUri"},
		{``, `"featureFlags":[1]`, "unsure /featureFlags"},
		{``, `"annotations":{"readOnlyHint":"yes"}`, "unsure /annotations/readOnlyHint"},
		{``, `"securitySchemes":[{"type":"noauth","x":1}]`, "unsure /securitySchemes"},
		{`"inputSchema":{}`, `"inputSchema":1`, "unsure /inputSchema"},
		{``, `"annotations":{"destructiveHint":true,"readOnlyHint":false}`, ""},
		{`"featureFlags":["a","b"],"_meta":{"x":{"a":1,"b":2}}`, `"_meta":{"x":{"b":2, "a":1}},"featureFlags":["b","a"]`, ""},
		{`"rollout":{"x":1},"_meta":{"plasius/rollout":{"x":1}}`, `"_meta":{"plasius/rollout":{"x":1}}`, ""},
	} {
		assert.Equal(t, c.want, summary(t, oneTool(c.before), oneTool(c.after)), c.after)
	}
}

func TestListChanges(t *testing.T) {
	const a, b = `{"name":"a"}`, `{"name":"b"}`
	for _, c := range []struct{ before, after, want string }{
		{`[` + a + `,` + b + `]`, `[` + b + `,` + a + `]`, ""},
		{`[` + a + `]`, `[` + b + `]`, "breaking, additive"},
		{`[` + a + `]`, `[` + a + `,` + a + `]`, "unsure"},
		{`[1]`, `[2]`, "unsure"},
		{`[]`, `{"tools":[],"nextCursor":"2"}`, "unsure"},
		{`[{"uriTemplate":"x://{a}"}]`, `[{"uriTemplate":"y://{a}"}]`, "breaking, additive"},
		{`[{"uriTemplate":"x","mimeType":"a"}]`, `[{"uriTemplate":"x","mimeType":"b","authenticated":true}]`, "breaking /authenticated, unsure /mimeType"},
	} {
		assert.Equal(t, c.want, summary(t, c.before, c.after), c.after)
	}
}
