package contracts

import "net/netip"

// IsPublicAddr reports whether a host may connect to addr on a caller's
// behalf. It refuses private, loopback, link-local, multicast, documentation
// and other reserved addresses, the zero Addr, an address with a zone, and the
// IPv6 forms that carry an IPv4 address (mapped, 6to4 and Teredo).
//
// Call it in the dialer, on the address about to be connected to: a name that
// was checked earlier can resolve differently the second time.
func IsPublicAddr(addr netip.Addr) bool {
	if addr.Zone() != "" || !outsideReservedRanges(addr) {
		return false
	}
	b := addr.As16()
	is6to4 := b[0] == 0x20 && b[1] == 0x02            // 2002::/16
	isTeredo := [4]byte(b[:4]) == [4]byte{0x20, 0x01} // 2001::/32
	return !is6to4 && !isTeredo
}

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
