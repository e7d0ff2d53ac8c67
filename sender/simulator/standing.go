package simulator

// Standing is what Telegram lets a bot do.
type Standing int

// A bot is InGoodStanding until told otherwise.
const (
	InGoodStanding Standing = iota
	// FreeOnly is a bot that does not qualify for paid broadcasts.
	FreeOnly
	// Frozen is a bot that sends nothing, though its token is still accepted.
	Frozen
)

// SetStanding changes what the bot may send.
func (b *Bot) SetStanding(standing Standing) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.limiter.standing = standing
}

func (s Standing) refuseSending(paid bool) *apiError {
	switch {
	case s == Frozen:
		return badRequest("FROZEN_METHOD_INVALID")
	case s == FreeOnly && paid:
		return badRequest("FLOODSKIP_NOT_ALLOWED")
	}
	return nil
}
