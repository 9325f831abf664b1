// Package alone holds the smallest program for each module under mcp/contrib.
// Each uses no other such module, serves one call, and prints its result.
// CI builds them outside the repository, as a newcomer would.
package alone
