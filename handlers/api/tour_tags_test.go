package api_test

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/require"
)

func (s *tour) tagInBulk() {
	const request = `{"search": "%d", "add_tags": ["VIP"], "subscribers": 1}`
	path := fmt.Sprint(s.bot, "/taggings/", s.call(http.MethodPost, s.bot+"/taggings", request, reader).ID)
	s.await(path, func(r reply) bool { return r.Status == "done" })
	require.Len(s.t, s.get(s.bot+"/tags?search=vi").Items, 1)
	require.Equal(s.t, "done", s.call(http.MethodPost, path+"/cancel", "").Status)
	s.call(http.MethodPost, path+"/undo", "")
	require.Len(s.t, s.get(s.bot+"/taggings").Items, 2)
}
