package parts

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/views/ui"
)

// AuditDoors are the ways by which an action can come in.
var AuditDoors = []ui.Option{
	{Label: "Anywhere"},
	{Value: string(account.ViaConsole), Label: "Console"},
	{Value: string(account.ViaAPI), Label: "API"},
	{Value: string(account.ViaShell), Label: "Shell"},
	{Value: string(account.ViaSluice), Label: "Sluice itself"},
}

// AuditDoor names the way by which an action came in.
func AuditDoor(via account.Via) string {
	for _, door := range AuditDoors {
		if door.Value == string(via) {
			return door.Label
		}
	}
	return string(via)
}

// broadcastChannel names a broadcast's bot and topic.
func broadcastChannel(b broadcast.Broadcast) string {
	return "@" + b.BotUsername + " · " + b.TopicName
}

// SecondsText words a duration, as one second at the least.
func SecondsText(seconds int64) string {
	return ui.Duration(time.Duration(max(seconds, 1)) * time.Second)
}

// PaceText words messages a second, with a decimal when they are few.
func PaceText(pace float64) string {
	if pace > 0 && pace < 10 {
		return fmt.Sprintf("%.1f", pace)
	}
	return ui.Number(int64(math.Round(pace)))
}

// BlankIfZero is the value of a field for an option that zero turns off.
func BlankIfZero[N int | int64](n N) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(int64(n), 10)
}

// LanguageName is a language's English name, or else its tag.
func LanguageName(tag string) string {
	if tag == "" {
		return "Not known"
	}
	return models.LanguageName(tag)
}
