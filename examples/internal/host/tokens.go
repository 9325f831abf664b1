package host

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// Tokens is a table of bearer tokens, where a real host would verify those of
// its authorization server. The zero value is empty.
type Tokens struct {
	callers sync.Map // by the token's hash, so that timing tells nothing of a token
}

// Add makes token stand for caller.
func (t *Tokens) Add(token string, caller mcp.Caller) {
	t.callers.Store(sha256.Sum256([]byte(token)), caller)
}

// Verify returns the holder of token, or the anonymous caller.
func (t *Tokens) Verify(token string) mcp.Caller {
	held, _ := t.callers.Load(sha256.Sum256([]byte(token)))
	caller, _ := held.(mcp.Caller)
	return caller
}

type tokenFile struct {
	Tokens []grant `json:"tokens" minItems:"1" uniqueBy:"token"`
}

type grant struct {
	Token        string   `json:"token" minLength:"22" pattern:"^[A-Za-z0-9._~+/-]+=*$"`
	ID           string   `json:"id" minLength:"1"`
	Subject      string   `json:"subject" minLength:"1"`
	Scopes       []string `json:"scopes,omitzero"`
	Capabilities []string `json:"capabilities,omitzero"`
	Superuser    bool     `json:"superuser,omitzero" default:"false"`
}

func (t *Tokens) load(name string) error {
	data, err := ReadText(name)
	if err != nil {
		return err
	}
	file, err := schema.Parse[tokenFile](data) // its faults quote no value
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, g := range file.Tokens {
		t.Add(g.Token, mcp.Caller{Subject: g.Subject, TokenID: g.ID, Scopes: g.Scopes, Capabilities: g.Capabilities, Superuser: g.Superuser})
	}
	return nil
}
