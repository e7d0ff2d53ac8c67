package outbox

import (
	"slices"

	"example.com/sluice/models/content"
)

// aimEdit points an edit at its copy's first message, and fits it to the form which that has by now.
func (c *composer) aimEdit(job *Job, row *candidate, target target) error {
	if len(target.MessageIDs) > 0 {
		job.Call.MessageID = target.MessageIDs[0]
	}
	sent, err := c.compiled(versionKey{job.broadcastID, target.Version})
	if err != nil {
		return err
	}
	message, form := &job.Call.Message, content.FormOf(sent.media)
	if !form.TakesButtons() {
		message.Buttons = nil
	}
	// An earlier correction may have swapped the file that this one restores.
	if form.TakesFileOf(message.Form()) && (!slices.Equal(sent.media, message.Media) || len(target.Edits) > 0) {
		return nil
	}
	message.Media, job.Call.Files = sent.media, nil
	if form.Captioned() {
		return nil
	}
	return c.keepAddedFile(job, row, target.Edits)
}

// keepAddedFile makes the edit of a text that of a caption, if an earlier one has added a file.
// Where that is in doubt it tries the text first, since Telegram refuses the wrong one harmlessly.
func (c *composer) keepAddedFile(job *Job, row *candidate, edits []earlierEdit) error {
	for _, edit := range edits {
		version, err := c.compiled(versionKey{job.broadcastID, edit.Version})
		switch {
		case err != nil:
			return err
		case !content.FormText.TakesFileOf(content.FormOf(version.media)):
		case edit.Worked, row.Reason == ReasonCannotEdit:
			job.step, job.Call.Message.Media = wholeDelivery, version.media
			return nil
		default:
			job.step = editTextInDoubt
		}
	}
	return nil
}

// earlierEdit is another edit of the same copy. One that has not Worked may have, if its answer was lost.
type earlierEdit struct {
	Version int
	Worked  bool
}
