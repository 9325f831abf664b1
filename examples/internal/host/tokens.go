package host

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/mcp"
)

// ownTokens returns a verifier for the tokens in the named file. Without a file
// it makes one token for local, and prints it.
func ownTokens(name string, local mcp.Caller, stderr io.Writer) (func(context.Context, string) (mcp.Caller, error), error) {
	t := tokens{}
	if name != "" {
		return t.verify, t.load(name)
	}
	token := rand.Text()
	t.add(token, local)
	fmt.Fprintln(stderr, "bearer token:", token)
	return t.verify, nil
}

// tokens holds callers by the hash of their token, so that timing tells nothing of one.
type tokens map[[sha256.Size]byte]mcp.Caller

func (t tokens) add(token string, caller mcp.Caller) { t[sha256.Sum256([]byte(token))] = caller }

// verify returns the anonymous caller for a token that is not in the table.
func (t tokens) verify(_ context.Context, token string) (mcp.Caller, error) {
	return t[sha256.Sum256([]byte(token))], nil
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

func (t tokens) load(name string) error {
	data, err := ReadText(name)
	if err != nil {
		return err
	}
	file, err := schema.Parse[tokenFile](data) // its faults quote no value
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, g := range file.Tokens {
		t.add(g.Token, mcp.Caller{Subject: g.Subject, TokenID: g.ID, Scopes: g.Scopes, Capabilities: g.Capabilities, Superuser: g.Superuser})
	}
	return nil
}
