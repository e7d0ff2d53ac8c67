package bot

import (
	"fmt"
	"slices"
	"strings"

	"example.com/sluice/models"
)

// Facts are what an action on the bot may depend on.
func (b Bot) Facts() models.Facts {
	return slices.Concat(b.SettingsFacts(), models.Facts{
		{Name: "way of taking updates", Value: string(b.Updates)},
		models.LongFact("token", fmt.Sprint(b.TokenRevision)),
	})
}

// Facts are the topic's wording.
func (t Topic) Facts() models.Facts {
	return models.Facts{
		{Name: "topic's name", Value: t.Name},
		models.LongFact("what it sends", t.Description),
		{Name: "how often", Value: t.Frequency},
	}
}

// Facts tell the hold from a later one.
func (h Hold) Facts() models.Facts {
	return models.Facts{models.LongFact("why the broadcasts wait", fmt.Sprint(h.Cause, h.Since.UnixMicro()))}
}

// SettingsFacts are what Configure can change.
func (b Bot) SettingsFacts() models.Facts {
	approval := "off"
	if b.ApprovalAbove != nil {
		approval = fmt.Sprintf("above %d recipients", *b.ApprovalAbove)
	}
	return models.Facts{
		models.NumberFact("rate", b.Rate),
		models.SwitchFact("paid broadcasts", b.Paid),
		models.NumberFact("rate left to another program", b.ReservedRate),
		{Name: "time zone", Value: ZoneLabel(b.Timezone)},
		{Name: "quiet hours", Value: string(b.QuietHours)},
		{Name: "approval", Value: approval},
		models.SwitchFact("stop words in forwarded updates", b.HearForwardedStopWords),
		models.LongFact("welcome text", b.WelcomeText),
		models.LongFact("stop words", strings.Join(b.StopWords, "\n")),
	}
}
