package audienceio

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/sluice/handlers/internal/route"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
)

// botData is all that one bot stores of a person.
type botData struct {
	subscriber.PersonalData
	Received []outbox.Received `json:"received"`
}

// SendPerson answers with all that Sluice holds about one chat, as a JSON file.
func SendPerson(c echo.Context, store *subscriber.Store, deliveries *outbox.Store) error {
	botID, chatID, err := Chat(c)
	if err != nil {
		return err
	}
	ctx, actor := c.Request().Context(), route.Actor(c)
	asked, others, err := store.ExportPerson(ctx, actor, botID, chatID, subscriber.Scope(c.QueryParam("scope")))
	if err != nil {
		return err
	}
	var perBot []botData
	for _, data := range append([]subscriber.PersonalData{asked}, others...) {
		received, err := deliveries.WholeHistory(ctx, actor, data.Bot.ID, data.ChatIDs)
		if err != nil {
			return err
		}
		perBot = append(perBot, botData{data, received})
	}
	c.Response().Header().Set(echo.HeaderContentDisposition, fmt.Sprintf(`attachment; filename="subscriber-%d.json"`, chatID))
	return c.JSONPretty(http.StatusOK, struct {
		botData
		OtherBots []botData `json:"other_bots"`
	}{perBot[0], perBot[1:]}, "  ")
}
