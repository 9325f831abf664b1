// Package action serves one typed Go function as both an MCP tool and an HTTP
// route.
//
//	quote := action.New(action.Spec{
//		Route: "/props/quote", Title: "Quote", Description: "Prices an order.",
//		Gate: action.Authenticated, ReadOnly: true,
//	}, func(ctx context.Context, call *action.Call, in Order) (Price, error) { … })
//
//	actions, err := action.NewSet(nil, action.Plugin{Namespace: "props", Actions: []action.Action{quote}})
//	reg, err := mcp.NewRegistry(nil, actions.Tools())       // MCP
//	answer := actions.Post(ctx, caller, r.URL.Path, r.Body) // HTTP
//
// A call takes the same steps over either: authenticate, find the action, check
// that the caller may use it, parse the input, run the handler, and check the
// output and its size. [Set.OpenAPI] describes the routes to a front end.
//
// Actions are meant for what a host's own pages offer too, so their types are
// limited to what a form can show. For a tool that only agents call, or one with
// optional arguments, use [mcp.ToolFunc].
//
// # Types
//
// Input and output are structs of strings, booleans, numbers, slices, structs,
// pointers (which may be null) and [Union] types. Every key is required, no
// other is allowed, and nothing is coerced or given a default. The tags are:
//
//	json, title, description                any field; json takes no options
//	enum                                    strings, numbers, booleans, and pointers to them
//	integer, minimum, maximum, multipleOf   numbers
//	minLength, maxLength                    strings, in code points
//	minItems, maxItems                      slices
//
// The last three rows do not apply to a pointer or beside an enum of several
// values. A schema has at most 1,000 nodes and is at most 20 deep. Whatever it
// could not show is refused by [NewSet]: maps, arrays, interfaces, recursion,
// types that marshal themselves, and types with the Constraint, Rules or
// Conditions methods of package schema.
//
// # Handlers
//
// A handler is trusted code. Its [Call] tells it who is calling, and gives it the
// host's data within that caller's rights (package items). It sees nothing of the
// transport. It refuses with an [*mcp.Error]; any other error or a panic reaches
// the client in fixed words. Middleware is a function from one [Handler] to
// another, and so runs for both MCP and HTTP.
//
// # Drafts and proposals
//
// A draft is a private copy of one result, which an agent can offer to open on a
// page of the host; see [Spec.Page]. A proposal is a write to the user's account at
// another service, which is sent only when the user confirms it; see
// [Broker.ProposeWrite]. Both are kept in a [Store] for a short time.
package action
