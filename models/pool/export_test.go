package pool

const PingAfter = pingAfter

// HasRoom reports whether a share would get a connection without waiting.
func (p *Pool) HasRoom(share Share) bool {
	own, spare := p.shares.own[share], p.shares.spare
	return len(own) < cap(own) || len(spare) < cap(spare)
}
