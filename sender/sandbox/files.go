package sandbox

import (
	"context"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/sender/simulator"
)

// MadeUpFile is something that the test account can attach.
type MadeUpFile string

var madeUpLabels = map[MadeUpFile]i18n.Text{
	"photo":    i18n.T("A made-up photo"),
	"document": i18n.T("A made-up file"),
	"voice":    i18n.T("A made-up voice message"),
}

// Label names the file.
func (f MadeUpFile) Label() i18n.Text { return madeUpLabels[f] }

func (f MadeUpFile) simulated() simulator.File { return simulator.MadeUp(simulator.MediaType(f)) }

// Attach sends a made-up file from the test account to the bot. The caption may be empty.
func (s *Sandbox) Attach(ctx context.Context, actor account.Actor, file MadeUpFile, caption string) error {
	return s.usePhone(ctx, actor, func() error {
		if file.Label().IsZero() {
			return models.Invalid("file", "The file must be photo, document or voice.")
		}
		caption, err := models.OptionalText("text", i18n.T("caption"), caption, content.MaxCaptionLength)
		if err != nil {
			return err
		}
		s.telegram.Send(tester, file.simulated(), caption, 0)
		s.blocked, s.lastPress = false, simulator.Update{}
		return nil
	})
}
