package simulator

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
)

// action is the body of the control routes that act as a person.
type action struct {
	Person
	Text      string `json:"text"`
	MessageID int64  `json:"message_id"`
	Data      string `json:"data"`
	File      *File  `json:"file"`
}

// maxControlBytes holds the largest file that can be downloaded, in base64.
const maxControlBytes = 32 << 20

func (b *Bot) write(a action) Update {
	if a.File == nil {
		return b.Reply(a.Person, a.MessageID, a.Text)
	}
	file := *a.File
	if len(file.Data) == 0 {
		file = MadeUp(file.Type)
		file.Name, file.MIME, file.Size = cmp.Or(a.File.Name, file.Name), cmp.Or(a.File.MIME, file.MIME), a.File.Size
	}
	return b.Send(a.Person, file, a.Text, a.MessageID)
}

type botSummary struct {
	ID       int64          `json:"id"`
	Username string         `json:"username"`
	Totals   Totals         `json:"totals"`
	Calls    map[string]int `json:"calls"`
}

func (s *Simulator) controlRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /simulator/bots", func(w http.ResponseWriter, _ *http.Request) { s.listBots().write(w) })
	mux.HandleFunc("GET /simulator/bots/{bot}/chats/{chat}", s.withBot(showChat))
	for name, act := range map[string]func(*Bot, action) Update{
		"write":   (*Bot).write,
		"edit":    func(b *Bot, a action) Update { return b.Edit(a.Person, a.MessageID, a.Text) },
		"press":   func(b *Bot, a action) Update { return b.Press(a.Person, a.MessageID, a.Data) },
		"block":   func(b *Bot, a action) Update { return b.Block(a.Person) },
		"unblock": func(b *Bot, a action) Update { return b.Unblock(a.Person) },
	} {
		mux.HandleFunc("POST /simulator/bots/{bot}/"+name, s.withBot(acting(act)))
	}
	return http.MaxBytesHandler(mux, maxControlBytes)
}

func (s *Simulator) listBots() answer {
	s.mu.RLock()
	defer s.mu.RUnlock()
	summaries := []botSummary{}
	for _, id := range slices.Sorted(maps.Keys(s.bots)) {
		b := s.bots[id]
		summaries = append(summaries, botSummary{ID: id, Username: b.Username(), Totals: b.Totals(), Calls: b.Calls()})
	}
	return success(summaries)
}

func (s *Simulator) withBot(handle func(*Bot, *http.Request) answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.ParseInt(r.PathValue("bot"), 10, 64) // No bot has the id that a failure gives.
		if b := s.Bot(id); b != nil {
			handle(b, r).write(w)
			return
		}
		refuse(http.StatusNotFound, "no bot has this id; GET /simulator/bots lists them").answer().write(w)
	}
}

func showChat(b *Bot, r *http.Request) answer {
	id, err := strconv.ParseInt(r.PathValue("chat"), 10, 64)
	if err != nil {
		return badRequest("the chat id must be a whole number").answer()
	}
	return success(append([]Message{}, b.Conversation(id)...))
}

func acting(act func(*Bot, action) Update) func(*Bot, *http.Request) answer {
	return func(b *Bot, r *http.Request) answer {
		var a action
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&a); err != nil {
			return badRequest("can't read the JSON body: " + err.Error()).answer()
		}
		if a.ID <= 0 || a.GroupID > 0 {
			return badRequest(`"id" must be the person's positive id, and "group_id", if given, negative`).answer()
		}
		if a.File != nil && folders[a.File.Type] == "" {
			return badRequest(`a file's "type" must be photo, document, voice, video or animation`).answer()
		}
		return success(act(b, a).JSON)
	}
}
