package bot

import (
	"strings"
	"time"

	"example.com/sluice/models"
)

const (
	clockLayout = "15:04"
	day         = 24 * time.Hour
)

// QuietHours is a daily span of wall-clock time, as in "22:00-08:00". It includes
// its start and not its end. Empty means unset.
type QuietHours string

// QuietOff is the choice of no quiet hours, which overrides a default.
const QuietOff QuietHours = "off"

// Phone keyboards turn a hyphen into a dash, and some type a wide colon.
var quietPunctuation = strings.NewReplacer("–", "-", "—", "-", "−", "-", "~", "-", "～", "-", "〜", "-", "to", "-", "：", ":", ".", ":", " ", "")

// ParseQuietHours reads "22:00-08:00", "22-8", "10pm to 8am", "off" or nothing, or refuses as CodeInvalid.
func ParseQuietHours(typed string) (QuietHours, error) {
	if models.MeansNothing(typed) {
		return "", nil
	}
	span := quietPunctuation.Replace(strings.ToLower(strings.TrimSpace(typed)))
	if QuietHours(span) == QuietOff {
		return QuietOff, nil
	}
	first, second, _ := strings.Cut(span, "-")
	from, fromOK := parseTimeOfDay(first)
	to, toOK := parseTimeOfDay(second)
	// In "10-8am" the start could be either ten.
	if !fromOK || !toOK || strings.HasSuffix(first, "m") != strings.HasSuffix(second, "m") {
		return "", models.Invalid("quiet_hours", `Write quiet hours as two times of day, such as 22:00-08:00 or 22-8, or "off".`)
	}
	if from.Equal(to) {
		return "", models.Invalid("quiet_hours", "Quiet hours must end at another time than they start.")
	}
	return QuietHours(from.Format(clockLayout) + "-" + to.Format(clockLayout)), nil
}

func parseTimeOfDay(typed string) (time.Time, bool) {
	if typed == "24" || typed == "24:00" {
		typed = "0"
	}
	for _, layout := range []string{clockLayout, "15", "15:04:00", "3pm", "3:04pm"} {
		if clock, err := time.Parse(layout, typed); err == nil {
			return clock, true
		}
	}
	return time.Time{}, false
}

func (q QuietHours) bounds() (from, to time.Time, ok bool) {
	first, second, found := strings.Cut(string(q), "-")
	if !found {
		return from, to, false
	}
	from, fromErr := time.Parse(clockLayout, first)
	to, toErr := time.Parse(clockLayout, second)
	return from, to, fromErr == nil && toErr == nil
}

// Until reports whether t is quiet in zone and, if so, the first moment after
// it that is not. It follows the clock on the wall through a daylight-saving
// change: an end that the clock skips comes at the jump.
func (q QuietHours) Until(t time.Time, zone *time.Location) (end time.Time, quiet bool) {
	from, to, ok := q.bounds()
	if !ok {
		return time.Time{}, false
	}
	length := clockGap(from, to)
	for at := t.In(zone); ; quiet = true {
		passed := clockGap(from, at)
		if passed >= length {
			return end, quiet
		}
		end = at.Add(length - passed)
		if _, change := at.ZoneBounds(); change.After(at) && change.Before(end) {
			end = change
		}
		at = end
	}
}

// NextStart is when quiet hours next begin after t, which is not quiet. It is zero if there are none.
func (q QuietHours) NextStart(t time.Time, zone *time.Location) time.Time {
	// Quiet hours begin where the opposite span ends.
	from, to, _ := strings.Cut(string(q), "-")
	start, _ := QuietHours(to+"-"+from).Until(t, zone)
	return start
}

// clockGap is how far a clock moves from showing a's time of day to showing b's.
func clockGap(a, b time.Time) time.Duration { return (timeOfDay(b) - timeOfDay(a) + day) % day }

func timeOfDay(t time.Time) time.Duration {
	hour, minute, second := t.Clock()
	return time.Duration(hour*3600+minute*60+second)*time.Second + time.Duration(t.Nanosecond())
}
