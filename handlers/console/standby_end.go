package console

import (
	"errors"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/standby"
	"example.com/sluice/views/settings"
)

func (h *Handler) standbyPage(c echo.Context) error {
	status, err := h.Standby.Status(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return h.render(c, settings.Standby(status))
}

func (h *Handler) goLive(c echo.Context) error {
	answer, err := readStandbyForm(c)
	if err != nil {
		return h.refuse(c, err, h.standbyPage)
	}
	report, err := h.Standby.GoLiveUnattended(ctx(c), actor(c), answer)
	switch {
	case errors.Is(err, standby.ErrLive):
		return h.redirect(c, settings.StandbyURL, i18n.T("It was live already. The audit log tells what going live did."))
	case err != nil:
		return h.refuse(c, err, h.standbyPage)
	}
	return h.redirect(c, "/", i18n.Sentences(report.Explain()...))
}

func readStandbyForm(c echo.Context) (answer standby.Answer, err error) {
	ranOn := c.FormValue("ran_on")
	if ranOn != "yes" && ranOn != "no" {
		return answer, models.Invalid("ran_on", "Say whether the old installation ran on.")
	}
	answer.StoppedInTime = ranOn == "no"
	for _, file := range uploads(c, "journals") {
		given, err := journal.Read(i18n.T("“%s”", file.name), file.data)
		if err != nil {
			return answer, err
		}
		answer.Journals = append(answer.Journals, given)
	}
	return answer, nil
}
