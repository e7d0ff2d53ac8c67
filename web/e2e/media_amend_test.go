package e2e

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// forgetPicture sends a text, and previews a second version that has a picture.
func forgetPicture(t *testing.T) (r rig, id int64) {
	t.Helper()
	r = newRig(t, fast(2))
	id = r.prepare("Spring")
	r.runToEnd(id)
	photo := r.api.upload("spring.png", bytes.NewReader(madeUpPhoto(t, 7)))
	r.newVersion(id, r.captioned("Spring", photo).Content)
	return r, id
}

// requireCorrectedToPhoto waits for the correction, after which each chat must hold one photo with that caption.
func (r rig) requireCorrectedToPhoto(id int64, caption string) {
	t := r.api.t
	t.Helper()
	require.Equal(t, "done", r.api.awaitAmendment(id).State)
	for _, chat := range r.chats {
		messages := r.bot.Messages(chat)
		require.Len(t, messages, 1)
		require.Equal(t, caption, messages[0].Text)
		require.EqualValues(t, "photo", messages[0].Media.Type)
	}
}

func TestTheConsoleAddsAForgottenPicture(t *testing.T) {
	t.Parallel()
	r, id := forgetPicture(t)
	b := r.server.browser()
	b.signInAs("operator")
	b.visit(broadcastPath(id) + "/correct")
	b.awaitText("spring.png")
	b.screenshot("correct-added-picture")
	b.press("Correct to version 2")
	b.awaitText("of 2 copies edited")
	r.requireCorrectedToPhoto(id, "Spring")
}

func TestTheAPIAddsAForgottenPictureThatLaterCorrectionsKeep(t *testing.T) {
	t.Parallel()
	r, id := forgetPicture(t)
	// The first edit works, and its answer is lost.
	r.bot.Script(simulator.Rule{Method: "editMessageMedia", Times: 1, Fault: simulator.CutOff()})
	r.api.post(broadcastPath(id)+"/correct", object{"version": 2}).ok()
	r.requireCorrectedToPhoto(id, "Spring")

	r.newVersion(id, english("Summer"))
	require.Contains(t, string(r.api.get(broadcastPath(id)+"/correct?version=3").body), "no edit can remove a file")
	r.api.post(broadcastPath(id)+"/correct", object{"version": 3}).ok()
	r.requireCorrectedToPhoto(id, "Summer")
}

func TestARecallOfAlbumsSaysHowLongItTakesAndWhatIsLeft(t *testing.T) {
	t.Parallel()
	r := newRig(t, fast(2))
	first, second := r.api.upload("a.png", bytes.NewReader(madeUpPhoto(t, 1))), r.api.upload("b.png", bytes.NewReader(madeUpPhoto(t, 2)))
	id := r.api.createDraft(r.captioned("Spring", first, second)).ID
	r.api.preview(id)
	r.runToEnd(id)

	release := make(chan struct{})
	refusal := simulator.Reject(400, "Bad Request: message can't be deleted").HeldUntil(release)
	r.bot.Script(simulator.Rule{Method: "deleteMessage", ChatID: r.chats[0], Times: 1, Fault: refusal})
	r.api.act(id, "recall")
	admin, recall := r.server.newAdmin("made-up-admin"), broadcastPath(id)+"/recall"
	require.Contains(t, admin.page(recall).Text(), "counts only once its last item is gone")
	close(release)

	require.Equal(t, "done_with_exceptions", r.api.awaitAmendment(id).State)
	require.Contains(t, admin.page(recall).Find("#unamended").Text(), "1 of its 2 items may still be in the chat")
}
