package contracts_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/assetmcp/assetmcp/contracts"
)

func TestIsPublicAddr(t *testing.T) {
	// The two ends of each refused range.
	const refused = `
		0.0.0.0 0.255.255.255  10.0.0.0 10.255.255.255  100.64.0.0 100.127.255.255
		127.0.0.0 127.255.255.255  169.254.0.0 169.254.255.255  172.16.0.0 172.31.255.255
		192.0.0.0 192.0.0.255  192.0.2.0 192.0.2.255  192.168.0.0 192.168.255.255
		198.18.0.0 198.19.255.255  198.51.100.0 198.51.100.255  203.0.113.0 203.0.113.255
		224.0.0.0 255.255.255.255
		:: 1fff:ffff:ffff:ffff:ffff:ffff:ffff:ffff  4000:: ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff
		192.88.99.0 192.88.99.255  3ffe:: 3fff:fff:ffff:ffff:ffff:ffff:ffff:ffff
		2001:: 2001:1::  2001:1::3 2001:2:ffff:ffff:ffff:ffff:ffff:ffff  2001:4:: 2001:4:111:ffff:ffff:ffff:ffff:ffff
		2001:4:113:: 2001:1f:ffff:ffff:ffff:ffff:ffff:ffff  2001:40:: 2001:1ff:ffff:ffff:ffff:ffff:ffff:ffff
		2001:db8:: 2001:db8:ffff:ffff:ffff:ffff:ffff:ffff
		2002:: 2002:ffff:ffff:ffff:ffff:ffff:ffff:ffff`
	ends := strings.Fields(refused)
	for i, end := range ends {
		addr := netip.MustParseAddr(end)
		assert.False(t, contracts.IsPublicAddr(addr), end)
		beyond := addr.Prev()
		if i%2 == 1 {
			beyond = addr.Next()
		}
		assert.Equal(t, beyond.IsValid(), contracts.IsPublicAddr(beyond), "next to %s", end)
	}
	for _, s := range []string{"::1", "3fff::1", "2001:2::1", "2001:10::1", "fe80::1", "fd00::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4", "2600::1%eth0"} {
		assert.False(t, contracts.IsPublicAddr(netip.MustParseAddr(s)), s)
	}
}
