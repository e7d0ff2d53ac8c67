package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"example.com/sluice/handlers"
	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/simulator"
)

// audienceAPI is an admin's client, on bot 1 with the topic news.
type audienceAPI struct {
	*apptest.Client
	t        *testing.T
	app      *apptest.App
	telegram *simulator.Bot
}

func startAudience(t *testing.T) audienceAPI {
	t.Helper()
	t.Parallel()
	app := apptest.Start(t, func(c *handlers.Config) {
		c.Intake = intake.New(intake.Config{Bots: c.Bots, Subscribers: c.Subscribers, Log: c.Log})
	})
	a := audienceAPI{Client: app.Token(account.Admin, 0), t: t, app: app, telegram: app.Telegram.AddBot(simulator.BotConfig{})}
	require.Equal(t, http.StatusCreated, a.JSON("POST", "/bots", fmt.Sprintf(`{"token": %q, "updates": "off"}`, a.telegram.Token())).Status)
	require.Equal(t, http.StatusCreated, a.JSON("POST", "/bots/1/topics", `{"key": "news", "name": "News"}`).Status)
	return a
}

// finished does the background work, and reads the import that answer names.
func (a audienceAPI) finished(answer apptest.Answer, status int) importer.Import {
	a.t.Helper()
	id := apptest.Decode[importer.Import](answer, status).ID
	for worked := true; worked; {
		var err error
		worked, err = a.app.Imports.ImportNext(a.t.Context())
		require.NoError(a.t, err)
	}
	return apptest.Decode[importer.Import](a.JSON("GET", fmt.Sprintf("/imports/%d", id), ""), http.StatusOK)
}

func (a audienceAPI) upload(query, file string) apptest.Answer {
	// This is the type that curl gives a raw body.
	return a.Do("POST", "/api/v1/bots/1/imports?"+query, "application/x-www-form-urlencoded", strings.NewReader(file))
}

func TestImportAsksNoQuestionsOrNamesTheAmbiguity(t *testing.T) {
	a := startAudience(t)
	const query, unclear = "topic=news&consent=Made+up", "id,user_id\n1,77\n2,=cmd\n"
	for _, file := range []string{"\ufeffchat_id,first_name\r\n11,A\r\n12,B\r\n13,C\r\n", "chat_id;first_name\n21;A\n22;B\n23;C\n"} {
		imp := a.finished(a.upload(query, file), http.StatusAccepted)
		assert.Equal(t, importer.StatusDone, imp.Status)
		assert.Equal(t, []int64{3, 3, 0}, []int64{imp.Imported, imp.Subscribed, imp.Rejected})
	}
	for refused, cause := range map[string]string{"topic=news": "consent", "topic=nwes&consent=x": "no topic", query: "Either", query + "&columns=chat_id": "2 columns"} {
		answer := a.upload(refused, unclear)
		assert.Equal(t, http.StatusUnprocessableEntity, answer.Status, refused)
		assert.Contains(t, answer.Body, cause)
	}

	imp := a.finished(a.upload(query+"&columns=ignore,chat_id&draft=true", unclear), http.StatusAccepted)
	path := fmt.Sprintf("/imports/%d", imp.ID)
	assert.Equal(t, importer.StatusChecked, a.finished(a.JSON("POST", path+"/check", ""), http.StatusOK).Status)
	assert.EqualValues(t, 1, a.finished(a.JSON("POST", path+"/start", ""), http.StatusOK).Subscribed)
	assert.Contains(t, a.Get("/api/v1"+path+"/rejections.csv").Body, "\n3,'=cmd,")
	assert.Equal(t, http.StatusConflict, a.JSON("POST", path+"/cancel", "").Status)
}

func TestSubscribersArePutForwardedExportedAndErased(t *testing.T) {
	a := startAudience(t)
	read := func(chatID int64) subscriber.Subscriber {
		return apptest.Decode[subscriber.Subscriber](a.JSON("GET", fmt.Sprintf("/bots/1/subscribers/%d", chatID), ""), http.StatusOK)
	}
	put := a.JSON("PUT", "/bots/1/subscribers/11", `{"topics": ["news"], "consent": "Form", "attributes": {"seats": 3, "trial": false, "gone": null}}`)
	assert.Equal(t, subscriber.Attributes{"seats": "3", "trial": "false"}, apptest.Decode[subscriber.Subscriber](put, http.StatusOK).Attributes)
	batch := a.JSON("PUT", "/bots/1/subscribers", `[{"chat_id": -1001234567890, "first_name": "=1+1"}, {"chat_id": 12, "language": "yes"}]`)
	assert.Equal(t, 1, apptest.Decode[subscriber.BatchResult](batch, http.StatusOK).Saved)

	stop := string(a.telegram.Write(simulator.Person{ID: 11}, "/stop").JSON)
	assert.Equal(t, intake.BatchResult{Recorded: 1}, apptest.Decode[intake.BatchResult](a.JSON("POST", "/bots/1/updates", stop), http.StatusOK))
	assert.Equal(t, intake.BatchResult{Repeated: 1}, apptest.Decode[intake.BatchResult](a.JSON("POST", "/bots/1/updates", "["+stop+"]"), http.StatusOK))
	assert.Equal(t, subscriber.StatusUnsubscribed, read(11).Status)
	assert.Equal(t, []string{}, read(11).Topics)

	assert.Contains(t, a.Get("/api/v1/bots/1/subscribers/export").Body, "\n-1001234567890,never_subscribed,,'=1+1,")
	workbook, err := excelize.OpenReader(strings.NewReader(a.Get("/api/v1/bots/1/subscribers/export?format=xlsx").Body))
	require.NoError(t, err)
	rows, err := workbook.GetRows("Sheet1")
	require.NoError(t, err)
	assert.Equal(t, []string{"-1001234567890", "never_subscribed", "", "=1+1"}, rows[1][:4])
	formula, err := workbook.GetCellFormula("Sheet1", "D2")
	require.NoError(t, err)
	assert.Empty(t, formula)

	var record subscriber.Record
	require.NoError(t, json.Unmarshal([]byte(a.Get("/api/v1/bots/1/subscribers/11/export").Body), &record))
	assert.Equal(t, "Form", record.History[len(record.History)-1].Note)
	assert.Equal(t, http.StatusNoContent, a.JSON("DELETE", "/bots/1/subscribers/11", "").Status)
	assert.Equal(t, http.StatusNotFound, a.JSON("GET", "/bots/1/subscribers/11", "").Status)
}

func TestSegmentsAreSavedAndCounted(t *testing.T) {
	a := startAudience(t)
	a.finished(a.upload("topic=news&consent=x", "chat_id,plan\n11,pro\n12,free\n"), http.StatusAccepted)
	const body = `{"name": %q, "audience": {"topic": "news", "exclude": [{"kind": "attribute", "attribute": "plan", "values": ["free"]}]}}`
	require.Equal(t, http.StatusCreated, a.JSON("POST", "/bots/1/segments", fmt.Sprintf(body, "Draft")).Status)
	require.Equal(t, http.StatusOK, a.JSON("PUT", "/bots/1/segments/1", fmt.Sprintf(body, "Paying")).Status)
	list := apptest.Decode[models.Page[audience.Segment]](a.JSON("GET", "/bots/1/segments", ""), http.StatusOK)
	require.Len(t, list.Items, 1)
	assert.Equal(t, "Paying", list.Items[0].Name)

	estimate := apptest.Decode[audience.Estimate](a.JSON("POST", "/bots/1/audience/estimate", `{"segment_id": 1}`), http.StatusOK)
	assert.EqualValues(t, 1, estimate.Recipients)
	require.Len(t, estimate.LeftOut, 1)
	assert.Equal(t, audience.CauseSegment, estimate.LeftOut[0].Cause)

	assert.Equal(t, http.StatusNoContent, a.JSON("DELETE", "/bots/1/segments/1", "").Status)
	assert.Equal(t, http.StatusNotFound, a.JSON("PUT", "/bots/1/segments/1", fmt.Sprintf(body, "Paying")).Status)
}
