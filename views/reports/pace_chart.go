package reports

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/views/ui"
)

// The chart's own units. It is stretched to fit, so its labels are HTML.
const paceChartWidth, paceChartHeight = 1000.0, 100.0

// paceChart lays out a pace history.
type paceChart struct{ outbox.PaceHistory }

func (c paceChart) perSecond(sent int64) float64 { return float64(sent) / float64(c.StepSeconds) }

func (c paceChart) peak() float64 { return c.perSecond(slices.Max(c.Sent)) }

// top is a round pace at or above the peak, whose half is round too.
func (c paceChart) top() float64 {
	peak := max(c.peak(), 0.1)
	unit := 2 * math.Pow(10, math.Floor(math.Log10(peak/2)))
	return math.Ceil(peak/unit) * unit
}

func (c paceChart) stepWidth() float64 { return paceChartWidth / float64(len(c.Sent)) }

func (c paceChart) x(at time.Time) float64 {
	return paceChartWidth * at.Sub(c.From).Seconds() / c.Span().Seconds()
}

// outline is a path along the top of each step, from the base line and back to it.
func (c paceChart) outline() string {
	var path strings.Builder
	fmt.Fprintf(&path, "M0 %g", paceChartHeight)
	top := c.top()
	for i, sent := range c.Sent {
		fmt.Fprintf(&path, "V%.1fH%.1f", paceChartHeight*(1-c.perSecond(sent)/top), float64(i+1)*c.stepWidth())
	}
	fmt.Fprintf(&path, "V%g", paceChartHeight)
	return path.String()
}

// waitWidth keeps a wait of seconds visible in a send of hours.
func (c paceChart) waitWidth(waits lane.FloodWaits) float64 {
	return max(c.x(waits.EndsAt)-c.x(waits.StartedAt), 2)
}

func (c paceChart) waited() (count int64, total time.Duration) {
	for _, waits := range c.Waits {
		count += waits.Count
		total += time.Duration(waits.Seconds * float64(time.Second))
	}
	return count, total.Round(time.Second)
}

func (c paceChart) stepTitle(ctx context.Context, step int) string {
	since := time.Duration(int64(step)*c.StepSeconds) * time.Second
	return ui.T(ctx, "%s after the launch: %s a second", i18n.Duration(since), paceFigure(ctx, c.perSecond(c.Sent[step])))
}

func paceFigure(ctx context.Context, pace float64) string {
	if pace >= 10 {
		return ui.Number(ctx, int64(math.Round(pace)))
	}
	return fmt.Sprintf("%g", math.Round(pace*100)/100)
}

func chartUnits(length float64) string { return fmt.Sprintf("%.1f", length) }
