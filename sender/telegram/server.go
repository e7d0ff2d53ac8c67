package telegram

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
)

// server is where a Bot API is. The user and password of its address are kept apart, so that the rest is safe to show.
type server struct {
	root string
	// authorization and mask are functions, which no format verb can print. They are nil without a user.
	authorization func() string
	mask          func(string) string
}

func newServer(address string) server {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return server{root: strings.TrimRight(address, "/")}
	}
	password, _ := parsed.User.Password()
	encoded := base64.StdEncoding.EncodeToString([]byte(parsed.User.Username() + ":" + password))
	secrets := []string{encoded, "***", parsed.User.String() + "@", "***@"}
	// A very short one would also match parts of Telegram's own words.
	if len(password) > 3 {
		secrets = append(secrets, password, "***")
	}
	parsed.User = nil
	return server{
		root:          strings.TrimRight(parsed.String(), "/"),
		authorization: func() string { return "Basic " + encoded },
		mask:          strings.NewReplacer(secrets...).Replace,
	}
}

func (s server) signIn(request *http.Request) {
	if s.authorization != nil {
		request.Header.Set("Authorization", s.authorization())
	}
}

// mask takes the token and the password out of words that came from elsewhere.
func (b botClient) mask(words string) string {
	if words = b.token.Mask(words); b.server.mask != nil {
		return b.server.mask(words)
	}
	return words
}

// IsOfficial reports whether the client calls Telegram's own server directly.
func (c *Client) IsOfficial() bool {
	root, err := url.Parse(c.api.root)
	return err == nil && strings.EqualFold(root.Hostname(), "api.telegram.org")
}
