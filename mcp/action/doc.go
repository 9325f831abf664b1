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
// Both channels take the same steps: authenticate, find the action, check its
// gate and connection, parse the input, run the handler, check its output and
// the size. An MCP call of an action with a page then saves a draft for that page.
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
// A handler is trusted code. Its [Call] gives it the actor, the guarded items
// and, if declared, a personal connection, but nothing of the transport. It
// refuses with an [*mcp.Error]; any other error or a panic reaches the client
// in fixed words. Middleware is a function from one [Handler] to another, and so
// runs in both channels.
package action
