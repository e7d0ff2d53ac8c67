package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/sender/sandbox"
)

func (h *Handler) openSandbox(c echo.Context) error {
	b, err := h.Sandbox.Open(ctx(c), actor(c))
	return h.answerBot(c, http.StatusOK, b, err)
}

func (h *Handler) showSandboxChat(c echo.Context) error {
	chat, err := h.Sandbox.Chat(ctx(c), actor(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, chat)
}

func (h *Handler) writeSandboxChat(c echo.Context) error {
	input, err := decode[struct {
		Text string             `json:"text"`
		File sandbox.MadeUpFile `json:"file"`
	}](c)
	if err != nil {
		return err
	}
	if input.File != "" {
		err = h.Sandbox.Attach(ctx(c), actor(c), input.File, input.Text)
	} else {
		err = h.Sandbox.Write(ctx(c), actor(c), input.Text)
	}
	if err != nil {
		return err
	}
	return h.showSandboxChat(c)
}

func (h *Handler) pressSandboxButton(c echo.Context) error {
	input, err := decode[struct {
		MessageID int64  `json:"message_id"`
		Data      string `json:"data"`
	}](c)
	if err != nil {
		return err
	}
	if err := h.Sandbox.Press(ctx(c), actor(c), input.MessageID, input.Data); err != nil {
		return err
	}
	return h.showSandboxChat(c)
}

func (h *Handler) troubleSandbox(c echo.Context) error {
	input, err := decode[struct {
		Trouble sandbox.Trouble `json:"trouble"`
	}](c)
	if err != nil {
		return err
	}
	if err := h.Sandbox.SetTrouble(ctx(c), actor(c), input.Trouble); err != nil {
		return err
	}
	return h.showSandboxChat(c)
}

func (h *Handler) blockSandboxBot(blocked bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := h.Sandbox.SetBlocked(ctx(c), actor(c), blocked); err != nil {
			return err
		}
		return h.showSandboxChat(c)
	}
}
