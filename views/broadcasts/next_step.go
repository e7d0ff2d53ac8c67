package broadcasts

import (
	"example.com/sluice/models/broadcast"
	"example.com/sluice/views/parts"
)

// NextStep is the first step of a draft that is not done.
func NextStep(b broadcast.Broadcast) parts.BroadcastPage {
	switch {
	case b.Version == 0:
		return parts.BroadcastWritePage
	case b.AwaitsSheet:
		return parts.BroadcastSheetPage
	case !b.Previewed:
		return parts.BroadcastPreviewPage
	}
	return parts.BroadcastConfirmPage
}
