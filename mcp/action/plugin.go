package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Plugin is a group of actions under one namespace.
type Plugin struct {
	// Namespace is a lower-case letter, then up to 30 such letters and digits.
	// "api" and "asmblyr" are reserved.
	Namespace string

	HasUI    bool         // the plugin has pages, which an action can name in Spec.Page
	Approved []Permission // what the host's operator lets it do
	Actions  []Action
}

// A Permission is something that a plugin may be approved for.
type Permission string

// The permissions on items.
const (
	ItemsRead  Permission = "items.read"
	ItemsWrite Permission = "items.write"
)

// ConnectionPermission returns the permission to use the named provider.
func ConnectionPermission(provider string) Permission { return Permission("connections." + provider) }

// Schemas are the JSON Schemas of one action's own input and output, from which
// a page can build its form.
type Schemas struct {
	ID     string          `json:"id"`
	Input  json.RawMessage `json:"inputSchema"`
	Output json.RawMessage `json:"outputSchema"`
}

// Schemas returns the schemas of each action, or an error that lists the mistakes
// in the plugin. It needs no host, and so suits a plugin's own CI.
func (p Plugin) Schemas() ([]Schemas, error) {
	endpoints, err := p.endpoints()
	if err != nil {
		return nil, err
	}
	all := make([]Schemas, len(endpoints))
	for i, e := range endpoints {
		shapes := e.typed.shapes()
		all[i] = Schemas{e.id, shapes.input.JSON(), shapes.output.JSON()}
	}
	return all, nil
}

// An endpoint is a checked action in its plugin.
type endpoint struct {
	Spec
	typed         typed
	namespace, id string
	approved      []Permission
}

const maxToolName = 64

func (e *endpoint) toolName() string {
	return "plugin_" + e.namespace + "__" + strings.ReplaceAll(e.id, "-", "_")
}

func (e *endpoint) may(p Permission) bool { return slices.Contains(e.approved, p) }

func (p Plugin) endpoints() ([]*endpoint, error) {
	if !isName(p.Namespace, 31, "") || p.Namespace == "api" || p.Namespace == "asmblyr" {
		return nil, fmt.Errorf(`action: plugin %q: a namespace is a lower-case letter, then up to 30 such letters and digits, and not "api" or "asmblyr"`, p.Namespace)
	}
	var endpoints []*endpoint
	var errs []error
	routes := map[string]string{} // by id
	for _, a := range p.Actions {
		e := &endpoint{Spec: a.spec, typed: a.typed, namespace: p.Namespace, approved: slices.Clone(p.Approved)}
		err := p.check(e)
		if other, taken := routes[e.id]; taken && err == nil {
			err = fmt.Errorf("%q has the id %s too; change one route", other, e.id)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("action %q: %w", e.Route, err))
		}
		endpoints, routes[e.id] = append(endpoints, e), e.Route
	}
	return endpoints, errors.Join(errs...)
}

const idRule = "a lower-case letter, then up to 31 such letters, digits and hyphens"

// check gives e its id, and reports what is wrong with it.
func (p Plugin) check(e *endpoint) error {
	if e.typed == nil {
		return errors.New("an action must come from New")
	}
	segments := strings.Split(strings.TrimSuffix(e.Route, "/index"), "/")
	if e.Route == "/index" { // here it is the namespace
		segments = append(segments, "index")
	}
	if len(segments) < 2 || segments[0] != "" || segments[1] != p.Namespace || slices.Contains(segments[1:], "") {
		return fmt.Errorf("the route must start with /%s and have no empty segment", p.Namespace)
	}
	switch e.id = cmp.Or(strings.Join(segments[2:], "-"), "index"); {
	case !isName(e.id, 32, "-"):
		return fmt.Errorf("its id %q must be %s; change the route", e.id, idRule)
	case len(e.toolName()) > maxToolName:
		return fmt.Errorf("its tool name %s has more than %d characters; shorten the route", e.toolName(), maxToolName)
	case strings.TrimSpace(e.Title) == "" || strings.TrimSpace(e.Description) == "":
		return errors.New("it needs a Title and a Description")
	case e.Gate != Authenticated && e.Gate != Superuser:
		return errors.New("it needs a Gate: Authenticated or Superuser")
	case e.Page != "" && !isName(e.Page, 32, "-"):
		return errors.New("its Page must be " + idRule)
	case e.Page != "" && !p.HasUI:
		return errors.New("a Page needs a plugin with a UI; set HasUI")
	case e.Connection != "" && !isName(e.Connection, 32, "-"):
		return errors.New("its Connection must be " + idRule)
	}
	return e.typed.check()
}

// isName reports whether s is a lower-case letter followed by such letters,
// digits and the extra characters.
func isName(s string, maxLength int, extra string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	return s != "" && len(s) <= maxLength && strings.Contains(letters, s[:1]) && strings.Trim(s, letters+"0123456789"+extra) == ""
}
