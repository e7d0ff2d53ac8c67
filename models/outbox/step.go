package outbox

import "slices"

// step is what a call is to its delivery. Most deliveries are one call. One that takes
// more goes back to its queue after each, so that every call has a permit and a lease of its own.
type step int

const (
	// wholeDelivery is the only call, or the last.
	wholeDelivery step = iota
	// deleteItem deletes one message of an album. Telegram's call for several says that it worked even when it did not.
	deleteItem
	// sendCarrier uploads a cover or one file of an album to the test account, in a message of its own: a carrier.
	sendCarrier
	// deleteCarrier deletes that message.
	deleteCarrier
	// editTextInDoubt edits the text of a copy that an earlier edit may have turned into a caption.
	editTextInDoubt
)

// progress is what a delivery's earlier calls have done. It is stored with the row.
type progress struct {
	Items []AlbumItem `json:"items,omitempty"`
	// Carrier is the id of a message that carried a file, until it is deleted.
	Carrier int64 `json:"carrier,omitempty"`
	// NoMoreCarriers is set once a carrier has brought back no file id. Another would upload the same file for ever.
	NoMoreCarriers bool `json:"no_more_carriers,omitempty"`
}

// deletesCarrierSQL is the condition of a delivery whose present call is deleteCarrier.
const deletesCarrierSQL = `progress->'carrier' IS NOT NULL`

// followStep corrects a transition, which took the call for the whole delivery.
func (t *transition) followStep(job Job, outcome Outcome, limits Limits) {
	switch job.step {
	case wholeDelivery:
	case deleteItem:
		t.afterItem(outcome)
	case sendCarrier:
		t.afterCarrier(outcome)
	case deleteCarrier:
		// A lost answer to this call leaves no doubt about the preview, which is yet to be sent.
		t.MayHaveArrived = false
		// A carrier that cannot be deleted is no reason to keep the preview back.
		if !t.Status.waiting() {
			t.Progress.Carrier = 0
			t.goOn()
		}
	case editTextInDoubt:
		// The reason stays, and tells the next claim to edit the caption.
		if outcome.Reason == ReasonCannotEdit && t.Attempts <= limits.MaxAttempts {
			t.Status = Pending
		}
	}
}

// goOn queues the delivery for its next call, which owes nothing to the troubles of this one.
func (t *transition) goOn() {
	*t = transition{ID: t.ID, Status: Pending, Progress: t.Progress, Ahead: true}
}

func (t *transition) afterCarrier(outcome Outcome) {
	if outcome.Kind != Delivered {
		return
	}
	t.Progress.Carrier, t.Progress.NoMoreCarriers = outcome.MessageIDs[0], len(outcome.RemoteFileIDs) == 0
	t.goOn()
}

// afterItem goes on past a refusal of one message. Any other trouble is the chat's or the bot's, and so that of the rest too.
func (t *transition) afterItem(outcome Outcome) {
	if outcome.Kind != Delivered && outcome.Kind != Refused {
		return
	}
	items := slices.Clone(t.Progress.Items)
	item := &items[slices.IndexFunc(items, AlbumItem.untried)]
	item.Deleted, item.Reason, item.Detail = outcome.Kind == Delivered, t.Reason, t.Detail
	t.Progress.Items = items
	if slices.ContainsFunc(items, AlbumItem.untried) {
		t.goOn()
	} else if left := slices.IndexFunc(items, AlbumItem.remains); left >= 0 {
		t.Status, t.Reason, t.Detail = Failed, items[left].Reason, items[left].Detail
	}
}
