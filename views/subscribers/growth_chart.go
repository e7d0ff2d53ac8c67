package subscribers

import (
	"time"

	"github.com/a-h/templ"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/ui"
)

// growthCause is one way in which a topic gains or loses reachable subscribers.
type growthCause struct {
	class string
	gain  bool
	// always keeps it in the legend when it is zero.
	always bool
	count  func(subscriber.Day) int64
	// words tell one day's count, and legend that of all the days.
	words  func(n int64) i18n.Text
	legend func(n int64) templ.Component
}

var growthCauses = []growthCause{
	{
		class: "tone-success", gain: true, always: true,
		count: func(d subscriber.Day) int64 { return d.Joins },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d joined", "%d joined") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> joined", "<strong>%d</strong> joined")
		},
	},
	{
		class: "growth-imported", gain: true, always: true,
		count: func(d subscriber.Day) int64 { return d.Imported },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d imported", "%d imported") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> imported", "<strong>%d</strong> imported")
		},
	},
	{
		class: "growth-returned", gain: true,
		count: func(d subscriber.Day) int64 { return d.Returned },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d came back", "%d came back") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> came back", "<strong>%d</strong> came back")
		},
	},
	{
		class: "tone-danger", always: true,
		count: func(d subscriber.Day) int64 { return d.Leaves },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d left", "%d left") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> left", "<strong>%d</strong> left")
		},
	},
	{
		class: "tone-warning", always: true,
		count: func(d subscriber.Day) int64 { return d.Blocked },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d blocked the bot", "%d blocked the bot") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> blocked the bot", "<strong>%d</strong> blocked the bot")
		},
	},
	{
		class: "growth-unreachable",
		count: func(d subscriber.Day) int64 { return d.Unreachable },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d became unreachable", "%d became unreachable") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> became unreachable", "<strong>%d</strong> became unreachable")
		},
	},
	{
		class: "growth-removed",
		count: func(d subscriber.Day) int64 { return d.RemovedByImport },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d removed by an import", "%d removed by an import") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> removed by an import", "<strong>%d</strong> removed by an import")
		},
	},
	{
		class: "growth-erased",
		count: func(d subscriber.Day) int64 { return d.Erased },
		words: func(n int64) i18n.Text { return i18n.N(n, "%d erased", "%d erased") },
		legend: func(n int64) templ.Component {
			return ui.HTMLN(n, "<strong>%d</strong> erased", "<strong>%d</strong> erased")
		},
	},
}

func growthTotal(days []subscriber.Day, count func(subscriber.Day) int64) (total int64) {
	for _, day := range days {
		total += count(day)
	}
	return total
}

func growthChange(days []subscriber.Day) templ.Component {
	period := i18n.N(len(days), "%d day", "%d days")
	switch change := growthTotal(days, func(d subscriber.Day) int64 { return d.Change }); {
	case change > 0:
		return ui.HTMLN(change, "<strong>+%d</strong> reachable subscriber in %s", "<strong>+%d</strong> reachable subscribers in %s", period)
	case change < 0:
		return ui.HTMLN(-change, "<strong>−%d</strong> reachable subscriber in %s", "<strong>−%d</strong> reachable subscribers in %s", period)
	}
	return ui.HTML("<strong>No change in</strong> reachable subscribers in %s", period)
}

func growthOfDay(day subscriber.Day) i18n.Text {
	var changes []i18n.Text
	for _, cause := range growthCauses {
		if count := cause.count(day); count > 0 {
			changes = append(changes, cause.words(count))
		}
	}
	if len(changes) == 0 {
		return i18n.T("%s: no change", growthDate(day))
	}
	return i18n.T("%s: %s", growthDate(day), i18n.List(changes...))
}

const growthHeight, growthStep = 100.0, 10

// growthBar is one cause of one day. Gains pile up from the base line, and losses hang from it.
type growthBar struct {
	class       string
	top, height float64
}

// growthChart has the bars of each day. The base line is at y = 0, so a gain's top is negative.
type growthChart struct {
	bars         [][]growthBar
	above, below float64
}

func growthChartOf(days []subscriber.Day) growthChart {
	var most int64
	for _, day := range days {
		for _, cause := range growthCauses {
			most = max(most, cause.count(day))
		}
	}
	chart := growthChart{bars: make([][]growthBar, len(days)), above: 1, below: 1}
	for i, day := range days {
		var above, below float64
		for _, cause := range growthCauses {
			if cause.count(day) == 0 {
				continue
			}
			// A small count stays visible beside an import of a million.
			bar := growthBar{class: cause.class, top: below, height: max(2, growthHeight*float64(cause.count(day))/float64(most))}
			if cause.gain {
				above += bar.height
				bar.top = -above
			} else {
				below += bar.height
			}
			chart.bars[i] = append(chart.bars[i], bar)
		}
		chart.above, chart.below = max(chart.above, above), max(chart.below, below)
	}
	return chart
}

func growthDate(day subscriber.Day) string {
	date, _ := time.Parse(time.DateOnly, day.Date) // The model writes it so.
	return date.Format("2 Jan")
}
