package model

import (
	"strings"

	"github.com/assetmcp/assetmcp/contracts"
	"github.com/assetmcp/assetmcp/contracts/schema"
	"github.com/assetmcp/assetmcp/idempotency"
	"github.com/assetmcp/assetmcp/mcp"
)

// An IdempotencyKey is the [contracts.ID] by which a requester names one operation.
type IdempotencyKey string

// Constraint implements [schema.Constrained].
func (IdempotencyKey) Constraint() schema.Constraint {
	c := contracts.ID("").Constraint().(schema.String)
	c.Description = "One key for each operation, such as a new UUID, sent again whenever you repeat that call. After a failure or no answer, a new key would do the work twice."
	return c
}

// A requesterID is what a fingerprint can hold of a requester.
type requesterID struct {
	RequesterID contracts.Prose `json:"requesterId" maxLength:"256"`
}

// RequesterID returns the id under which a caller owns resolutions and replay
// records. For a user it is the subject. For a service, and for a subject that
// a fingerprint cannot hold, such as a URL, it is derived by a hash and is no
// other caller's. It is empty for the anonymous caller.
func RequesterID(caller mcp.Caller) string {
	const derived = "assetmcp.derived:"
	if caller.IsAnonymous() {
		return ""
	}
	kind := caller.Kind
	if caller.IsUser() {
		kind = mcp.CallerUser
		_, err := schema.Normalize(requesterID{contracts.Prose(caller.Subject)})
		if err == nil && !strings.HasPrefix(caller.Subject, derived) {
			return caller.Subject
		}
	}
	return derived + idempotency.Sum(string(kind), []byte(caller.Subject)).String()
}

// Fingerprints are stored, so the domains and the texts below never change.
const (
	resolveDomain = "plasius:asset-mcp:resolve-model-request:2026-08-24.v1"
	callDomain    = "assetmcp:model-tool-call:v1"
)

// Fingerprint normalizes in and returns the same fingerprint as the TypeScript
// implementation. The download URL, file name and media type are left out,
// since a client may renew them when it repeats a call.
func (in ResolveInput) Fingerprint(requester string) (idempotency.Fingerprint, error) {
	call, err := schema.Normalize(struct {
		requesterID
		ResolveInput
	}{requesterID{contracts.Prose(requester)}, in})
	if err != nil {
		return idempotency.Fingerprint{}, err
	}
	var fileID *contracts.Prose
	if call.SourceFile != nil {
		fileID = &call.SourceFile.FileID
	}
	text, err := schema.Marshal(struct {
		Domain string `json:"domain"`
		requesterID
		Tool    string                       `json:"toolName"`
		Key     IdempotencyKey               `json:"idempotencyKey"`
		Request contracts.RequestSpec        `json:"request"`
		FileID  *contracts.Prose             `json:"sourceFileId"`
		Rights  *contracts.RightsAttestation `json:"rightsAttestation"`
	}{resolveDomain, call.requesterID, ToolResolve, call.IdempotencyKey, call.Request, fileID, call.RightsAttestation})
	if err != nil {
		return idempotency.Fingerprint{}, err
	}
	return idempotency.Sum(resolveDomain, text), nil
}

// Fingerprint returns the fingerprint of the requester, the tool and the normalized input.
func (in ConfirmInput) Fingerprint(requester string) (idempotency.Fingerprint, error) {
	return fingerprint(requester, ToolConfirm, in)
}

// Fingerprint returns the fingerprint of the requester, the tool and the normalized input.
func (in RetryInput) Fingerprint(requester string) (idempotency.Fingerprint, error) {
	return fingerprint(requester, ToolRetry, in)
}

// Fingerprint returns the fingerprint of the requester, the tool and the normalized input.
func (in CancelInput) Fingerprint(requester string) (idempotency.Fingerprint, error) {
	return fingerprint(requester, ToolCancel, in)
}

// Fingerprint returns the fingerprint of the requester, the tool and the normalized input.
func (in RebuildInput) Fingerprint(requester string) (idempotency.Fingerprint, error) {
	return fingerprint(requester, ToolRebuild, in)
}

func fingerprint[In any](requester, tool string, in In) (idempotency.Fingerprint, error) {
	text, err := normalJSON(struct {
		requesterID
		Tool  string `json:"toolName"`
		Input In     `json:"input"`
	}{requesterID{contracts.Prose(requester)}, tool, in})
	if err != nil {
		return idempotency.Fingerprint{}, err
	}
	return idempotency.Sum(callDomain, text), nil
}

func normalJSON[T any](v T) ([]byte, error) {
	v, err := schema.Normalize(v)
	if err != nil {
		return nil, err
	}
	return schema.Marshal(v)
}
