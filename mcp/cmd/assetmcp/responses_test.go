package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestResponsesAsPeopleSaveThem(t *testing.T) {
	for name, c := range map[string]struct {
		args, stdin, want string
		status            int
	}{
		"event stream":  {"lint", "event: message\ndata: {}\n", "an event stream", exitTrouble},
		"CR line ends":  {"lint", "event: message\rdata: {\"tools\":[]}\r\r", "0 tools", exitOK},
		"half an emoji": {"lint", `[{"description":"cut \ud83d"}]`, "half of a surrogate pair", exitTrouble},
		"null result":   {"lint", `{"jsonrpc":"2.0","result":null,"error":{"code":1}}`, "JSON-RPC error", exitTrouble},
		"null error":    {"validate --tool search_model_catalog --output", `{"jsonrpc":"2.0","error":null,"result":{}}`, "/result/structuredContent", exitFindings},
		"help for help": {"help --help", "", "Commands:", exitOK},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			assert.Equal(t, c.status, run(strings.Fields(c.args), strings.NewReader(c.stdin), &out, &out))
			assert.Contains(t, out.String(), c.want)
		})
	}
}
