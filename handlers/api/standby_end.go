package api

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/journal"
	"example.com/sluice/models/standby"
)

func (h *Handler) showStandby(c echo.Context) error {
	status, err := h.Standby.Status(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, status)
}

func (h *Handler) goLive(c echo.Context) error {
	input, err := decodeFiles[struct {
		RanOn    *bool    `json:"ran_on"`
		Journals []string `json:"journals"`
	}](c)
	if err != nil {
		return err
	}
	answer := standby.Answer{StoppedInTime: input.RanOn != nil && !*input.RanOn}
	for i, text := range input.Journals {
		given, err := journal.Read(i18n.T("Item %d", i+1), strings.NewReader(text))
		if err != nil {
			return err
		}
		answer.Journals = append(answer.Journals, given)
	}
	report, err := h.Standby.GoLiveUnattended(ctx(c), actor(c), answer)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, report)
}
