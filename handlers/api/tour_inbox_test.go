package api_test

import (
	"net/http"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/account"
)

func (s *tour) converse() {
	s.call("PATCH", s.bot, `{"inbox":true,"acknowledge":true,"acknowledgement":"Thanks","acknowledgement_translations":{"de":"Danke"}}`)
	s.call("POST", s.bot+"/updates", `{"update_id":501,"message":{"message_id":1,"chat":{"id":1,"type":"private"},"caption":"Mine?","photo":[{"file_id":"made-up"}]}}`)
	s.app.SignIn(account.Support)
	for _, list := range []string{"/conversations?state=open&assignee=nobody", s.bot + "/conversations?unread=true&order=oldest", "/conversations/assignees"} {
		s.list(list)
	}
	s.get("/conversations/counts")
	one := s.bot + "/conversations/1"
	s.get(one)
	s.call("POST", one+"/read", `{"message_id":1}`)
	s.call("POST", one+"/assign", `{"user_id":null}`)
	s.call("PUT", one+"/writing", `{"writing":true}`)

	read := s.script.JSON("GET", one+"/messages", "")
	assert.NotContains(s.t, read.Body, "made-up\"", "a file's id stays on the server")
	s.script.Header.Set("Idempotency-Key", "answer-1")
	s.script.Header.Set("Sluice-Seen", read.Header.Get("Sluice-Seen"))
	s.call("POST", one+"/messages", `{"text":"Yes"}`)
	assert.Equal(s.t, http.StatusConflict, s.script.JSON("POST", one+"/close", "").Status)
	s.script.Header.Del("Sluice-Seen")
	s.script.Header.Del("Idempotency-Key")
	s.call("POST", one+"/close", "")
	s.call("POST", one+"/reopen", "")
	s.list(one + "/messages")

	for _, path := range []string{s.bot + "/conversations/2/messages", "/bots/0/conversations", "/bots/99/conversations"} {
		assert.Equal(s.t, http.StatusNotFound, s.script.JSON("GET", path, "").Status, path)
	}
}
