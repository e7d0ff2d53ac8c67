package api_test

import (
	"net/http"

	"github.com/stretchr/testify/assert"

	"example.com/sluice/models/account"
	"example.com/sluice/sender/simulator"
)

func (s *tour) converse() {
	s.call("PATCH", s.bot, `{"inbox":true,"acknowledge":true,"acknowledgement":"Thanks","acknowledgement_translations":{"de":"Danke"}}`)
	photo := simulator.MadeUp(simulator.Photo)
	s.call("POST", s.bot+"/updates", "%s", s.telegram.Send(simulator.Person{ID: reader}, photo, "Mine?", 0).JSON)
	s.app.SignIn(account.Support)
	for _, list := range []string{"/conversations?state=open&assignee=nobody", s.bot + "/conversations?unread=true&order=oldest", "/conversations/assignees"} {
		s.list(list)
	}
	s.get("/conversations/counts")
	one := s.bot + "/conversations/1"
	s.get(one)
	assert.Equal(s.t, string(photo.Data), s.script.Get("/api/v1"+one+"/messages/1/file").Body)
	s.call("POST", one+"/read", `{"message_id":1}`)
	s.call("POST", one+"/assign", `{"user_id":null}`)
	s.call("PUT", one+"/writing", `{"writing":true}`)

	read := s.script.JSON("GET", one+"/messages", "")
	assert.NotContains(s.t, read.Body, "file_id", "a file's id stays on the server")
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
