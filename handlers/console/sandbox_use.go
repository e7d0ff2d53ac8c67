package console

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models"
	"example.com/sluice/models/i18n"
	"example.com/sluice/sender/sandbox"
	"example.com/sluice/views/parts"
	"example.com/sluice/views/sandboxchat"
)

func (h *Handler) showSandbox(c echo.Context) error {
	chat, err := h.Sandbox.Chat(ctx(c), actor(c))
	if models.CodeOf(err) == models.CodeNotFound {
		return h.render(c, sandboxchat.Closed())
	}
	if err != nil {
		return err
	}
	// Drawing an unchanged chat again would restart its videos.
	if fromHTMX(c) && c.QueryParam("seen") == chat.Revision {
		return c.NoContent(http.StatusNoContent)
	}
	props := sandboxchat.Props{Bot: chat.Bot, Notice: chat.Notice, Revision: chat.Revision, Blocked: chat.Blocked}
	props.Trouble = string(chat.Trouble)
	for _, trouble := range sandbox.Troubles {
		props.Troubles = append(props.Troubles, sandboxchat.TroubleChoice{Value: string(trouble), Label: trouble.Label()})
	}
	for _, m := range chat.Messages {
		props.Messages = append(props.Messages, sandboxchat.Message{ID: m.ID, File: m.File.Label(), Bubble: parts.BubbleProps{
			Message: m.Content, FileNames: m.FileNames, At: m.At, Outgoing: m.FromTester, Edited: m.Edited, Deleted: m.Deleted,
		}})
	}
	return h.render(c, sandboxchat.Page(props))
}

func (h *Handler) openSandbox(c echo.Context) error {
	if _, err := h.Sandbox.Open(ctx(c), actor(c)); err != nil {
		return err
	}
	return h.redirect(c, "/sandbox", i18n.Text{})
}

func (h *Handler) writeSandboxChat(c echo.Context) error {
	var err error
	if file := sandbox.MadeUpFile(c.FormValue("file")); file != "" {
		err = h.Sandbox.Attach(ctx(c), actor(c), file, c.FormValue("text"))
	} else {
		err = h.Sandbox.Write(ctx(c), actor(c), c.FormValue("text"))
	}
	if err != nil {
		return h.refuse(c, err, h.showSandbox)
	}
	if fromHTMX(c) {
		return h.showSandbox(c)
	}
	return h.redirect(c, "/sandbox", i18n.Text{})
}

func (h *Handler) pressSandboxButton(c echo.Context) error {
	messageID, err := route.Int(c, "message_id")
	if err != nil {
		return err
	}
	if err := h.Sandbox.Press(ctx(c), actor(c), messageID, c.FormValue("data")); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

func (h *Handler) troubleSandbox(c echo.Context) error {
	if err := h.Sandbox.SetTrouble(ctx(c), actor(c), sandbox.Trouble(c.FormValue("trouble"))); err != nil {
		return h.refuse(c, err, h.showSandbox)
	}
	return h.redirect(c, "/sandbox", i18n.T("Applied. Send a broadcast to see what Sluice does."))
}

func (h *Handler) blockSandboxBot(blocked bool) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := h.Sandbox.SetBlocked(ctx(c), actor(c), blocked); err != nil {
			return err
		}
		return h.redirect(c, "/sandbox", i18n.Text{})
	}
}
