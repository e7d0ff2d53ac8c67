package bot

import (
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

const maxAcknowledgementLength = 1000

// applyInbox changes the settings of the inbox.
func (b *Bot) applyInbox(settings Settings) (err error) {
	if settings.Inbox != nil {
		b.InboxChoice = settings.Inbox
	}
	setIfGiven(&b.Acknowledge, settings.Acknowledge)
	if settings.Acknowledgement != nil {
		if b.Acknowledgement, err = checkAcknowledgement(*settings.Acknowledgement); err != nil {
			return err
		}
	}
	if settings.AcknowledgementTranslations != nil {
		b.AcknowledgementTranslations, err = settings.AcknowledgementTranslations.Checked("acknowledgement_translations", checkAcknowledgement)
	}
	return err
}

func checkAcknowledgement(text string) (string, error) {
	// Browsers send a text area's line ends as CRLF.
	text, err := models.OptionalText("acknowledgement", i18n.T("acknowledgement"), strings.ReplaceAll(text, "\r\n", "\n"), maxAcknowledgementLength)
	if text != "" && models.Blank(text) {
		return "", models.Invalid("acknowledgement", "The acknowledgement has nothing that can be seen. Write something, or leave it empty.")
	}
	return text, err
}

func (b Bot) inboxFacts() models.Facts {
	inbox := models.SwitchFact(i18n.T("inbox"), b.InboxChoice != nil && *b.InboxChoice)
	if b.InboxChoice == nil {
		inbox.Value = "default"
	}
	return models.Facts{
		inbox,
		models.SwitchFact(i18n.T("acknowledging messages"), b.Acknowledge),
		models.LongFact(i18n.T("acknowledgement"), b.Acknowledgement),
		b.AcknowledgementTranslations.Fact(i18n.T("acknowledgement in other languages")),
	}
}
