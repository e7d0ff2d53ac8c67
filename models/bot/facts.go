package bot

import (
	"fmt"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
)

// The facts that are picked out by name.
var (
	FactToken     = i18n.T("token")
	FactUpdates   = i18n.T("way of taking updates")
	FactTopicName = i18n.T("topic's name")
)

// Facts are what an action on the bot may depend on.
func (b Bot) Facts() models.Facts {
	return slices.Concat(b.SettingsFacts(), models.Facts{
		models.ChoiceFact(FactUpdates, b.Updates, UpdateMode.Label),
		models.LongFact(FactToken, fmt.Sprint(b.TokenRevision)),
	})
}

// Facts are what EditTopic can change.
func (t Topic) Facts() models.Facts {
	return models.Facts{
		{Name: FactTopicName, Value: t.Name},
		models.LongFact(i18n.T("what it sends"), t.Description),
		{Name: i18n.T("how often"), Value: t.Frequency},
		t.NameTranslations.Fact(i18n.T("translations of the name")),
		t.DescriptionTranslations.Fact(i18n.T("translations of what it sends")),
		t.FrequencyTranslations.Fact(i18n.T("translations of how often")),
		models.SwitchFact(i18n.T("unlisted"), t.Unlisted),
	}
}

// Facts identify the hold, so that a choice made about it does not apply to a later one.
func (h Hold) Facts() models.Facts {
	return models.Facts{models.LongFact(i18n.T("why the broadcasts wait"), fmt.Sprint(h.Cause, h.Since.UnixMicro()))}
}

// SettingsFacts are what Configure can change.
func (b Bot) SettingsFacts() models.Facts {
	approval := i18n.T("off")
	if b.ApprovalAbove != nil {
		approval = i18n.T("above %d recipients", *b.ApprovalAbove)
	}
	return slices.Concat(models.Facts{
		models.NumberFact(i18n.T("rate"), b.Rate),
		models.SwitchFact(i18n.T("paid broadcasts"), b.Paid),
		models.NumberFact(i18n.T("rate left to another program"), b.ReservedRate),
		{Name: i18n.T("time zone"), Value: ZoneLabel(b.Timezone)},
		{Name: i18n.T("quiet hours"), Value: string(b.QuietHours)},
		models.Fact{Name: i18n.T("approval"), Value: approval.String()}.Worded(approval),
		models.SwitchFact(i18n.T("stop words in forwarded updates"), b.HearForwardedStopWords),
		models.LongFact(i18n.T("welcome text"), b.WelcomeText),
		b.WelcomeTranslations.Fact(i18n.T("translations of the welcome text")),
		models.LongFact(i18n.T("stop words"), strings.Join(b.StopWords, "\n")),
	}, b.inboxFacts())
}
