package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

func TestSendingAgainNeedsTheWarningAccepted(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 2)
	page := d.ready("Sale")
	d.telegram.FailNext(2, simulator.GatewayTimeout())
	d.accepted(page+"/confirm", d.confirmation(page, "2"))
	d.await(page, "Completed")

	list := d.operator.Get("/review").Find(".reasons a").AttrOr("href", "") + "&limit=1"
	cases := d.operator.Get(list)
	require.Equal(t, "Send 2 deliveries again?", cases.Text("#all-again-title"), "the count is of every page")
	require.Contains(t, cases.Text(".review-call"), "HTTP 504")
	one := cases.Find("tbody dialog form").AttrOr("action", "")
	refused := d.operator.Post(one, nil)
	require.Contains(t, refused.Text("dialog[data-refused]"), "1 of these may have arrived")
	require.Equal(t, 1, refused.Find("dialog[data-refused]").Length())

	accept := url.Values{"accept_duplicates": {"true"}}
	_, selection, _ := strings.Cut(one, "?")
	require.Equal(t, http.StatusNotFound, d.operator.Post("/review/deliveries/0/send_again?"+selection, accept).Status)
	d.accepted(one, accept)
	d.await(page, "1 of 2 sent")
	require.Equal(t, "1", d.operator.Get(page).Text("[data-count=unknown]"))
	d.accepted(cases.Find("#all-sent form").AttrOr("action", ""), nil)
	require.Equal(t, "2", d.operator.Get(page).Text("[data-count=sent]"))
}

func TestOnlyFailuresThatCanPassOfferARetry(t *testing.T) {
	t.Parallel()
	d := newDesk(t, 2)
	page := d.ready("Sale")
	d.telegram.Script(
		simulator.Rule{ChatID: firstReader, Fault: simulator.Reject(403, "Forbidden: bot was blocked by the user")},
		simulator.Rule{ChatID: firstReader + 1, Times: 1, Fault: simulator.Reject(400, "Bad Request: <odd> trouble 123456")},
	)
	d.accepted(page+"/confirm", d.confirmation(page, "2"))
	d.await(page, "Completed")

	progress := d.operator.Get(page)
	require.Contains(t, progress.Text(".reasons code"), "<odd> trouble")
	retries := progress.Find(".reasons a")
	require.Equal(t, 1, retries.Length())
	cases := d.operator.Get(retries.AttrOr("href", ""))
	require.Equal(t, 1, cases.Find("#decide-all form").Length(), "a failure can only be sent again")
	require.Equal(t, page, d.accepted(cases.Find("#all-again form").AttrOr("action", ""), nil))
	d.await(page, "1 of 2 sent")
}
