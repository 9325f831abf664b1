// Package mcphttp puts an MCP host on HTTP, using the standard library alone.
//
// A [Gate] stands in front of any SDK's handler. It verifies bearer tokens, tells
// clients how to sign in, and refuses the requests that would cost an SDK too
// much. [Actions] serves the HTTP routes of typed actions.
//
// Package download, below this one, fetches attachments safely, and package
// mcphttptest has the client with which to run the adapter suite over HTTP.
package mcphttp
