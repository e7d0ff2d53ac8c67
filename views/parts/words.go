package parts

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/i18n"
	"example.com/sluice/views/ui"
)

var viaLabels = map[account.Via]i18n.Text{
	account.ViaConsole: i18n.T("Console"),
	account.ViaAPI:     i18n.T("API"),
	account.ViaShell:   i18n.T("Shell"),
	account.ViaSluice:  i18n.T("Sluice itself"),
}

// ViaOptions offers the ways by which an action can come in, after an option for any.
func ViaOptions(ctx context.Context) []ui.Option {
	options := []ui.Option{{Label: ui.T(ctx, "Anywhere")}}
	for _, via := range []account.Via{account.ViaConsole, account.ViaAPI, account.ViaShell, account.ViaSluice} {
		options = append(options, ui.Option{Value: string(via), Label: ui.Show(ctx, ViaLabel(via))})
	}
	return options
}

// ViaLabel names the way by which an action came in.
func ViaLabel(via account.Via) i18n.Text {
	if label, ok := viaLabels[via]; ok {
		return label
	}
	return i18n.Verbatim(string(via))
}

// broadcastChannel names a broadcast's bot and topic.
func broadcastChannel(b broadcast.Broadcast) string {
	return "@" + b.BotUsername + " · " + b.TopicName
}

// SecondsText gives a duration, and never less than one second.
func SecondsText(seconds int64) i18n.Text {
	return i18n.Duration(time.Duration(max(seconds, 1)) * time.Second)
}

// PaceText gives messages a second, with a decimal below ten.
func PaceText(ctx context.Context, pace float64) string {
	if pace > 0 && pace < 10 {
		return fmt.Sprintf("%.1f", pace)
	}
	return ui.Number(ctx, int64(math.Round(pace)))
}

// BlankIfZero is the value of a field for an option that zero turns off.
func BlankIfZero[N int | int64](n N) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(int64(n), 10)
}

// LanguageName is a language's name, or else its tag.
func LanguageName(tag string) i18n.Text {
	if tag == "" {
		return i18n.T("Not known")
	}
	return models.LanguageName(tag)
}
