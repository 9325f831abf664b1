// Package drivertest tests package sqlstore on real databases. It is a module
// of its own so that sqlstore requires no driver, and so cannot raise the
// version of one that a host has chosen.
//
// The PostgreSQL tests need ASSETMCP_POSTGRES_URL, and skip without it.
package drivertest
