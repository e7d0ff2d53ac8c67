package api_test

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/handlers/internal/apptest"
	"example.com/sluice/models/account"
	"example.com/sluice/sender/sandbox"
)

func (s *tour) connect() {
	connected := s.call("POST", "/bots", `{"token":%q,"updates":"poll"}`, s.telegram.Token())
	s.botID, s.bot = connected.ID, connected.under("/bots")
	s.call("POST", s.bot+"/menu", "")
	s.call("POST", s.bot+"/go-on", `{"cause":"catching_up"}`)
	s.call("DELETE", s.bot+"/go-on", "")
	s.call("DELETE", s.bot, "")
	s.call("POST", "/bots", `{"token":%q,"updates":"poll"}`, s.telegram.Token())
	s.call("PUT", s.bot+"/update-mode", `{"updates":"off"}`)
	s.call("PUT", s.bot+"/token", `{"token":%q}`, s.telegram.IssueToken())
	s.call("PATCH", s.bot, `{"paid":true,"approval_required":true,"approval_above":1}`)
	s.call("POST", s.bot+"/topics", `{"key":"news","name":"News"}`)
	s.call("PATCH", s.bot+"/topics/news", `{"frequency":"Weekly"}`)
	s.call("POST", s.bot+"/topics/news/archive", "")
	s.call("POST", s.bot+"/topics/news/restore", "")
	for _, chat := range []int{tester, 43} {
		s.call("PUT", fmt.Sprint(s.bot, "/test-accounts/", chat), "")
	}
	s.call("DELETE", s.bot+"/test-accounts/43", "")
	for _, part := range []string{"", "/diagnosis", "/stars"} {
		s.get(s.bot + part)
	}
	for _, path := range []string{"/bots", s.bot + "/topics", s.bot + "/test-accounts"} {
		s.list(path)
	}
}

func (s *tour) importFiles() {
	file := fmt.Sprintf("chat_id,first_name,language\n%d,Ann,en\n%d,Bo,de\n%d,Cy,\nnobody,Di,en\n", reader, lost, gone)
	address := s.bot + "/imports?topic=news&consent=made+up&draft=true"
	s.call("POST", s.upload(address, file).under("/imports")+"/cancel", "")

	draft := s.upload(address, file).under("/imports")
	s.call("PUT", draft+"/mapping", `{"columns":["chat_id","first_name","language"]}`)
	s.call("POST", draft+"/check", "")
	s.awaitStatus(draft, "checked")
	s.call("POST", draft+"/start", "")
	s.awaitStatus(draft, "done")
	s.list(s.bot + "/imports")
	s.list(draft + "/rejections")
	s.get(draft + "/rejections.csv")

	wrong := s.upload(s.bot+"/imports?mode=opt_out", "chat_id\n5100000011\n").under("/imports")
	s.awaitStatus(wrong, "done")
	s.get(wrong + "/undo")
	s.call("POST", wrong+"/undo", `{"opt_outs":true,"reason":"made up"}`)
}

func (s *tour) keepSubscribers() {
	all := s.bot + "/subscribers"
	s.call("PUT", all+"/7", `{"topics":["news"],"consent":"made up","attributes":{"seats":3}}`)
	s.call("PUT", all, `[{"chat_id":8,"first_name":"Ed"},{"chat_id":9,"timezone":"Nowhere"}]`)
	s.app.SignIn(account.Support).Post(all+"/7/unsubscribe", nil)
	assert.Equal(s.t, "active", s.call("POST", all+"/7/resubscribe", `{"topic":"news","consent":"made up"}`).Status)
	assert.Equal(s.t, "unsubscribed", s.call("POST", all+"/7/unsubscribe", "").Status)
	assert.Equal(s.t, "unsubscribed", s.call("POST", all+"/7/restore", "").Status)
	s.call("DELETE", all+"/8", "")
	s.list(all)
	for _, part := range []string{"/totals", "/count?tag=vip", "/export", "/export?format=xlsx", "/7", "/7/history"} {
		s.get(all + part)
	}
	s.list(s.bot + "/topics/news/growth?days=7")

	const german = `{"topic":"news","include":[{"kind":"language","values":["de"]}]}`
	assert.Equal(s.t, 1, s.call("POST", s.bot+"/audience/estimate", german).Recipients)
	s.list(s.bot + "/audience/attributes")
	s.list(s.bot + "/audience/values?kind=language")
	segment := s.call("POST", s.bot+"/segments", `{"name":"All","audience":{"topic":"news"}}`).under(s.bot + "/segments")
	s.call("PUT", segment, `{"name":"German","audience":%s}`, german)
	s.get(segment)
	s.list(s.bot + "/segments")
	s.call("DELETE", segment, "")

	link := s.call("POST", s.bot+"/links", `{"name":"Ad","parameter":"Ad_1","topic":"news","tags":["ad"]}`).under(s.bot + "/links")
	s.call("PATCH", link, `{"name":"Poster","topic":"","tags":[]}`)
	s.call("POST", link+"/archive", "")
	s.call("POST", link+"/restore", "")
	s.get(link)
	s.list(s.bot + "/links")
	s.list(s.bot + "/sources?search=post&parameter=Ad_1")
}

func (s *tour) sendBeside() {
	s.call("POST", s.bot+"/updates", `[{"update_id":1,"message":{"message_id":1,"date":1900000000,"text":"/start",
		"chat":{"id":11,"type":"private"},"from":{"id":11,"is_bot":false,"first_name":"Flo"}}}, {"update_id":2,"message":"damaged"}]`)
	s.list(s.bot + "/updates/failed")
	s.list(s.bot + "/test-candidates")

	s.call("POST", s.bot+"/gate", `{"retry_after":3600}`)
	s.script.Header.Set("Idempotency-Key", "order-1")
	message := s.call("POST", s.bot+"/messages", `{"chat_id":11,"text":"Shipped","expires_at":"2099-01-01T00:00:00Z"}`).under(s.bot + "/messages")
	assert.Equal(s.t, "pending", s.get(message).Status)
	assert.Equal(s.t, "cancelled", s.call("POST", message+"/cancel", "").Status)
	s.call("POST", s.bot+"/messages", `[{"key":"order-2","chat_id":11,"text":"Hello {{first_name|there}}","buttons":[[{"text":"Track","url":"https://example.com/2"}]]}, {"chat_id":11}]`)
	s.list(s.bot + "/messages")
	s.get("/lookup?chat=order-2")
	s.call("DELETE", s.bot+"/gate", "")
}

func (s *tour) administer() {
	s.get("/me")
	user := s.call("POST", "/users", `{"username":"made-up","password":%q,"role":"support"}`, apptest.Password).under("/users")
	s.call("PUT", user+"/role", `{"role":"operator"}`)
	s.call("PUT", user+"/password", `{"password":"another made-up one"}`)
	s.get(user)
	s.list("/users")
	s.call("DELETE", user, "")

	s.call("DELETE", s.call("POST", "/tokens", `{"name":"cron","role":"support","bot_id":%d}`, s.botID).under("/tokens"), "")
	s.list("/tokens")
	s.list("/audit?via=api")
	s.get("/audit.csv")

	const rule = `{"chat_id":%d,"via_bot_id":%d,"events":[%q]}`
	alert := s.call("POST", "/alerts", rule, tester, s.botID, "halted").under("/alerts")
	s.call("PUT", alert, rule, tester, s.botID, "finished")
	s.call("POST", alert+"/test", "")
	s.list("/alerts")
	s.call("DELETE", alert, "")
}

func (s *tour) playInSandbox() {
	bot := s.call("POST", "/sandbox", "")
	s.call("POST", "/sandbox/chat", `{"text":"/start"}`)
	var menu sandbox.Message
	s.await("/sandbox/chat", func(reply) bool {
		messages := apptest.Decode[sandbox.Chat](s.script.JSON("GET", "/sandbox/chat", ""), http.StatusOK).Messages
		menu = messages[len(messages)-1]
		return len(menu.Content.Buttons) > 0
	})
	s.call("POST", "/sandbox/presses", `{"message_id":%d,"data":%q}`, menu.ID, menu.Content.Buttons[0][0].Data)
	s.receiveInSandbox(bot.ID)
	s.call("POST", "/sandbox/trouble", `{"trouble":"muted_chats"}`)
	s.call("POST", "/sandbox/block", "")
	s.call("POST", "/sandbox/unblock", "")
}

// receiveInSandbox sees a direct message's file and button on the sandbox's phone.
func (s *tour) receiveInSandbox(botID int64) {
	chat := func() sandbox.Chat {
		return apptest.Decode[sandbox.Chat](s.script.JSON("GET", "/sandbox/chat", ""), http.StatusOK)
	}
	file := s.call("POST", "/media?name=receipt.txt&kind=document", "A made-up receipt")
	s.call("POST", fmt.Sprintf("/bots/%d/messages", botID),
		`[{"key":"paid","chat_id":%d,"media":[{"id":%d,"kind":"document"}],"buttons":[[{"text":"Cart","callback_data":"cart:42"}]]}]`, chat().ChatID, file.ID)
	s.await("/sandbox/chat", func(reply) bool {
		return slices.ContainsFunc(chat().Messages, func(m sandbox.Message) bool {
			return len(m.Content.Media) == 1 && m.Content.Media[0].ID == file.ID && m.Content.Buttons[0][0].Data == "cart:42"
		})
	})
}
