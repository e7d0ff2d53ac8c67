package broadcasts

import (
	"fmt"
	"time"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/views/ui"
)

func starsText(stars int64) string { return ui.Plural(stars, "Star", "Stars") }

// scheduleText tells when a broadcast goes, with the zone beside the time.
func scheduleText(o broadcast.Options) string {
	if o.SendAt == "" {
		return "As soon as you launch"
	}
	clock := o.SendTime(time.UTC).Format("Mon 2 Jan 2006, 15:04")
	if o.SendZone == broadcast.SubscriberZone {
		return clock + " in each subscriber's own zone"
	}
	return clock + " " + bot.ZoneLabel(o.SendZone)
}

// safetyLines tells the options that are on, but for time and cost.
func safetyLines(o broadcast.Options, recipients int64) []string {
	var lines []string
	add := func(on bool, line string) {
		if on {
			lines = append(lines, line)
		}
	}
	covers := o.CanaryCovers(recipients)
	add(covers, "Canary: covers everyone, so there is no pause")
	add(!covers && o.CanaryCount > 0, "Canary: pauses after the first "+ui.Number(o.CanaryCount))
	add(!covers && o.CanaryPercent > 0, fmt.Sprintf("Canary: pauses after the first %d%%", o.CanaryPercent))
	add(o.Urgent, "Urgent: overrides quiet hours")
	add(!o.Strict, "Not strict: someone may get it twice after a server error")
	add(o.TopSpeed > 0, "At most "+ui.Number(o.TopSpeed)+" a second")
	add(o.SendFirst, "Goes ahead of the bot's other broadcasts")
	return lines
}
