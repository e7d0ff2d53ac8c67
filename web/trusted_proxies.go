package web

import (
	"net/netip"
	"strings"
)

// parseRanges reads ranges and single addresses, parted by commas or spaces.
func parseRanges(list string) (ranges []netip.Prefix, ok bool) {
	for entry := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		prefix, err := netip.ParsePrefix(entry)
		if err != nil {
			ip, err := netip.ParseAddr(entry)
			if err != nil {
				return nil, false
			}
			prefix = netip.PrefixFrom(ip, ip.BitLen())
		}
		// Clients' addresses are compared in their IPv4 form.
		const mappedBits = 96
		if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
			prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, true
}
