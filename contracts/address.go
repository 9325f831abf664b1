package contracts

import (
	"net/netip"
	"slices"
)

// IsPublicAddr reports whether a host may connect to addr on a caller's
// behalf. It refuses private, loopback, link-local, multicast, documentation,
// benchmarking and other reserved addresses, the zero Addr, an address with a
// zone, and the IPv6 forms that carry an IPv4 address (mapped, 6to4 and Teredo).
//
// Call it in the dialer, on the address about to be connected to: a name that
// was checked earlier can resolve differently the second time.
func IsPublicAddr(addr netip.Addr) bool {
	if addr.Zone() != "" || !outsideReservedRanges(addr) {
		return false
	}
	holds := func(p netip.Prefix) bool { return p.Contains(addr) }
	return !slices.ContainsFunc(notDialled, holds) || slices.ContainsFunc(reachableProtocols, holds)
}

var (
	notDialled = []netip.Prefix{
		netip.MustParsePrefix("192.88.99.0/24"), // former 6to4 relays
		netip.MustParsePrefix("2001::/23"),      // protocol assignments: Teredo, benchmarking, and much that is unassigned
		netip.MustParsePrefix("2002::/16"),      // 6to4
		netip.MustParsePrefix("3ffe::/16"),      // the former 6bone
		netip.MustParsePrefix("3fff::/20"),      // documentation
	}
	// The parts of 2001::/23 that are assigned as globally reachable.
	reachableProtocols = []netip.Prefix{
		netip.MustParsePrefix("2001:1::1/128"),   // port control
		netip.MustParsePrefix("2001:1::2/128"),   // TURN
		netip.MustParsePrefix("2001:3::/32"),     // multicast tunnels
		netip.MustParsePrefix("2001:4:112::/48"), // AS112
		netip.MustParsePrefix("2001:20::/27"),    // ORCHIDv2 and drone tags
	}
)

// outsideReservedRanges is the contract's test of an address written in a
// public URL. It must stay as the reference has it, so what is only unsafe to
// dial belongs in IsPublicAddr.
func outsideReservedRanges(addr netip.Addr) bool {
	addr = addr.WithZone("") // a prefix contains no zoned address
	if addr.Is4() {
		for _, reserved := range reservedIPv4 {
			if reserved.Contains(addr) {
				return false
			}
		}
		return true
	}
	return globalIPv6.Contains(addr) && !documentationIPv6.Contains(addr)
}

var (
	globalIPv6        = netip.MustParsePrefix("2000::/3")
	documentationIPv6 = netip.MustParsePrefix("2001:db8::/32")
	reservedIPv4      = [...]netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),       // this network
		netip.MustParsePrefix("10.0.0.0/8"),      // private
		netip.MustParsePrefix("100.64.0.0/10"),   // carrier-grade NAT
		netip.MustParsePrefix("127.0.0.0/8"),     // loopback
		netip.MustParsePrefix("169.254.0.0/16"),  // link-local
		netip.MustParsePrefix("172.16.0.0/12"),   // private
		netip.MustParsePrefix("192.0.0.0/24"),    // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),    // documentation
		netip.MustParsePrefix("192.168.0.0/16"),  // private
		netip.MustParsePrefix("198.18.0.0/15"),   // benchmarking
		netip.MustParsePrefix("198.51.100.0/24"), // documentation
		netip.MustParsePrefix("203.0.113.0/24"),  // documentation
		netip.MustParsePrefix("224.0.0.0/3"),     // multicast, reserved, broadcast
	}
)
