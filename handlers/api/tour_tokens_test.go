package api_test

import "example.com/sluice/handlers/internal/apptest"

func (s *tour) handOverAToken() {
	heir := s.call("POST", "/users", `{"username":"heir","password":%q,"role":"operator"}`, apptest.Password)
	token := s.call("POST", "/tokens", `{"name":"shop","role":"operator"}`).under("/tokens")
	s.call("PUT", token+"/owner", `{"owner_id":%d}`, heir.ID)
	s.call("POST", token+"/renew", "")
	s.list(heir.under("/users") + "/tokens")
}
