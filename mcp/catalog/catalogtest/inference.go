package catalogtest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assetmcp/assetmcp/mcp/catalog"
)

// An Inference is a [catalog.Inference] with no model: it lists titles and
// counts shared words. It remembers what each provider was sent. The zero value
// is ready and safe for concurrent use; set its fields between calls only.
type Inference struct {
	// Order lists the providers. Nil means "cloud", then the local "ollama".
	Order []catalog.Code

	// Failures are the errors with which some providers answer.
	Failures map[catalog.Code]error

	mu   sync.Mutex
	sent []Delivery
}

// A Delivery is one request to a provider.
type Delivery struct {
	Provider catalog.Code
	Assets   []catalog.Asset
}

// Sent returns every request so far, those that failed too.
func (m *Inference) Sent() []Delivery {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.sent)
}

func (m *Inference) send(provider catalog.Code, assets []catalog.Asset) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sent = append(m.sent, Delivery{provider, assets})
	return m.Failures[provider]
}

// Providers implements [catalog.Inference].
func (m *Inference) Providers(context.Context, catalog.Viewer, catalog.ToolName) ([]catalog.Code, error) {
	if m.Order == nil {
		return []catalog.Code{"cloud", "ollama"}, nil
	}
	return m.Order, nil
}

// Summarise implements [catalog.Inference].
func (m *Inference) Summarise(_ context.Context, _ catalog.Viewer, provider catalog.Code, _ catalog.SummariseInput, assets []catalog.Asset) (catalog.Text, error) {
	if err := m.send(provider, assets); err != nil {
		return "", err
	}
	titles := make([]string, len(assets))
	for i, a := range assets {
		titles[i] = string(a.Title)
	}
	return catalog.Text("Assets: " + strings.Join(titles, "; ") + "."), nil
}

// Propose implements [catalog.Inference]. It picks the first candidates that
// have a tag which the brief mentions.
func (m *Inference) Propose(_ context.Context, _ catalog.Viewer, provider catalog.Code, in catalog.ProposeInput, candidates []catalog.Asset) (catalog.Proposal, error) {
	if err := m.send(provider, candidates); err != nil {
		return catalog.Proposal{}, err
	}
	proposal := catalog.Proposal{Name: "Proposed collection", Rationale: "These candidates have a tag that the brief mentions."}
	brief := strings.ToLower(string(in.Brief))
	for _, a := range candidates {
		i := slices.IndexFunc(a.Tags, func(tag catalog.Tag) bool { return strings.Contains(brief, strings.ToLower(string(tag))) })
		if i >= 0 && len(proposal.Items) < in.MaxAssets {
			proposal.Items = append(proposal.Items, catalog.Pick{AssetID: a.ID, Reason: catalog.Text(fmt.Sprintf("It is tagged %q.", a.Tags[i]))})
		}
	}
	return proposal, nil
}
