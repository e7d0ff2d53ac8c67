package broadcast

import "example.com/sluice/models/outbox"

// PreviewState is how a version's latest previews fared, whatever earlier ones did.
type PreviewState int

// The states.
const (
	PreviewUnsent PreviewState = iota
	PreviewUnderWay
	// PreviewFailed says that some language reached no test account.
	PreviewFailed
	// PreviewArrivedForSome says that every language reached one, but not each.
	PreviewArrivedForSome
	PreviewArrived
)

// LatestPreview sums up what Previews returns.
func LatestPreview(previews []outbox.Delivery) PreviewState {
	state, arrived := PreviewArrived, map[string]bool{}
	for _, preview := range previews {
		switch preview.Status {
		case outbox.Pending, outbox.Sending, outbox.Retry:
			return PreviewUnderWay
		case outbox.Sent:
			arrived[preview.Language] = true
		default:
			state = PreviewArrivedForSome
		}
	}
	for _, preview := range previews {
		if !arrived[preview.Language] {
			return PreviewFailed
		}
	}
	if len(previews) == 0 {
		return PreviewUnsent
	}
	return state
}
