package broadcasts

import (
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
)

// scheduleText tells when a broadcast goes, with the zone beside the time.
func scheduleText(o broadcast.Options) i18n.Text {
	if o.SendAt == "" {
		return i18n.T("As soon as you launch")
	}
	clock := o.SendTime(time.UTC).Format("Mon 2 Jan 2006, 15:04")
	if o.SendZone == broadcast.SubscriberZone {
		return i18n.T("%s in each subscriber's own zone", clock)
	}
	return i18n.Verbatim(clock + " " + bot.ZoneLabel(o.SendZone))
}

// safetyLines tells the options that are on, but for time and cost.
func safetyLines(o broadcast.Options, recipients int64) []i18n.Text {
	var lines []i18n.Text
	add := func(on bool, line i18n.Text) {
		if on {
			lines = append(lines, line)
		}
	}
	covers := o.CanaryCovers(recipients)
	add(covers, i18n.T("Canary: covers everyone, so there is no pause"))
	add(!covers && o.CanaryCount > 0, i18n.T("Canary: pauses after the first %d", i18n.Count(o.CanaryCount)))
	add(!covers && o.CanaryPercent > 0, i18n.T("Canary: pauses after the first %d%%", o.CanaryPercent))
	add(o.Urgent, i18n.T("Urgent: overrides quiet hours"))
	add(!o.Strict, i18n.T("Not strict: someone may get it twice after a server error"))
	add(o.TopSpeed > 0, i18n.T("At most %d a second", i18n.Count(o.TopSpeed)))
	add(o.SendFirst, i18n.T("Goes ahead of the bot's other broadcasts"))
	return lines
}
