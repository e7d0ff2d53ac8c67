package e2e

import (
	"fmt"
	"net/http"

	"example.com/sluice/sender/simulator"
)

// addInbox shows a conversation with every kind of line and a colleague at work, and a closed one. Broadcasts must have gone before.
func (s *showroom) addInbox() {
	asker := simulator.Person{ID: firstChat, FirstName: hostile, LastName: hostile, Language: "ru"}
	settled := simulator.Person{ID: firstChat + 1, FirstName: "Made-up Mia"}
	document, tooLarge := simulator.MadeUp(simulator.Document), simulator.MadeUp(simulator.Document)
	document.Name, tooLarge.Size = hostile, 30<<20
	s.bot.Write(settled, hostile)
	s.bot.Write(asker, "Where is my ordre?")
	written := s.bot.Conversation(asker.ID)
	s.bot.Edit(asker, written[len(written)-1].ID, "Where is my order?")
	s.bot.Send(asker, simulator.MadeUp(simulator.Voice), "", 0)
	s.bot.Send(asker, document, "", 0)
	s.bot.Send(asker, tooLarge, "", 0)
	s.bot.Send(asker, simulator.MadeUp(simulator.Photo), hostile, 0)
	s.awaitIntake()

	conversation := func(p simulator.Person) string { return s.path("/conversations/%d", p.ID) }
	answer := func(p simulator.Person, fields object) {
		s.api.call(http.MethodPost, conversation(p)+"/messages", fields, "Idempotency-Key", unique("answer")).ok()
	}
	s.bot.Script(simulator.Rule{Contains: "A lost answer", Fault: simulator.CutOff()})
	// A conversation whose last answer is lost would open again.
	answer(settled, object{"text": "A last word", "close": true})
	answer(asker, object{"text": "A lost answer"})
	answer(asker, object{"text": hostile})
	s.api.post(conversation(asker)+"/assign", object{"user_id": 1}).ok()
	s.putSubscriber(asker.ID, object{"tags": []string{"vip", "spring sale"}})
	s.stage.exec(`UPDATE conversations SET dropped = 12, unread = true WHERE bot_id = ? AND chat_id = ?`, s.botID, asker.ID)
	s.api.put(conversation(asker)+"/writing", object{"writing": true}).ok()
	s.stage.exec(`UPDATE conversation_visits SET writing_until = 'infinity' WHERE writing_until > now()`)

	s.show("inbox", "/inbox")
	s.show("inbox-conversation", fmt.Sprintf("/inbox/%d/%d", s.botID, asker.ID))
	s.show("inbox-closed", fmt.Sprintf("/inbox/%d/%d?view=closed", s.botID, settled.ID))
}
