package api

import (
	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/broadcast"
)

type versionChoice struct {
	Version int `json:"version"`
}

func (h *Handler) resumeBroadcast(c echo.Context) error {
	input, err := decodeOptional[struct {
		versionChoice
		Paid         *bool `json:"paid"`
		RetryRefused *bool `json:"retry_refused"`
	}](c)
	if err != nil {
		return err
	}
	var choices []broadcast.ResumeChoice
	if input.Paid != nil {
		if *input.Paid {
			return models.Invalid("paid", "Resuming can only make a broadcast free. Leave paid out to go on as before.")
		}
		choices = append(choices, broadcast.ForFree)
	}
	if input.RetryRefused != nil && !*input.RetryRefused {
		choices = append(choices, broadcast.LeaveRefused)
	}
	return answerByID(c, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Resume(ctx(c), actor(c), id, input.Version, choices...)
	})
}

func (h *Handler) correctBroadcast(c echo.Context) error {
	input, err := decode[versionChoice](c)
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (broadcast.Broadcast, error) {
		return h.Broadcasts.Correct(ctx(c), actor(c), id, input.Version)
	})
}

func (h *Handler) estimateCorrection(c echo.Context) error {
	version, err := route.Int(c, "version")
	if err != nil {
		return err
	}
	return answerByID(c, func(id int64) (broadcast.AmendmentEstimate, error) {
		return h.Broadcasts.EstimateCorrection(ctx(c), actor(c), id, int(version))
	})
}

func (h *Handler) showApproval(c echo.Context) error {
	return answerByID(c, func(id int64) (*broadcast.Approval, error) {
		approval, err := h.Broadcasts.Approval(ctx(c), actor(c), id)
		if err == nil && approval == nil {
			err = models.NotFound("There is no such request for approval.")
		}
		return approval, err
	})
}

// requestApproval answers with the request, whose numbers the approver must repeat.
func (h *Handler) requestApproval(c echo.Context) error {
	id, err := route.ID(c, "id")
	if err != nil {
		return err
	}
	if _, err := h.Broadcasts.RequestApproval(ctx(c), actor(c), id); err != nil {
		return err
	}
	return h.showApproval(c)
}
