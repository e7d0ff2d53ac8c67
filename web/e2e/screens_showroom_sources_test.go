package e2e

import "example.com/sluice/sender/simulator"

func (s *showroom) addSources() {
	link := idOf(s.api.post(s.path("/links"), object{"name": hostile, "parameter": "spring-ad", "topic": topic, "tags": []string{"<b>ad</b>"}}))
	archived := idOf(s.api.post(s.path("/links"), object{"name": "Old " + hostile[:20]}))
	s.api.post(s.path("/links/%d/archive", archived), nil).ok()
	for i, parameter := range []string{"spring-ad", hostile, "unnamed", topic} {
		s.bot.Write(simulator.Person{ID: firstChat + int64(i)}, "/start "+parameter)
	}
	s.awaitIntake()
	s.show("sources", s.path("/sources"))
	s.show("link", s.path("/links/%d", link))
	s.show("link-archived", s.path("/links/%d", archived))
	s.show("link-new", s.path("/links/new"))
}
