package bot

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"example.com/sluice/models"
)

const tokenMask = "[token]"

var tokenFormat = regexp.MustCompile(`^[0-9]{1,19}:[A-Za-z0-9_-]{1,128}$`)

// Token is a bot's token. It never prints, logs or encodes as itself.
type Token struct {
	// A pointer, because fmt prints a string in an unexported field without
	// asking its methods.
	secret *string
}

// ParseToken accepts a pasted token, or refuses it as CodeInvalid.
func ParseToken(pasted string) (Token, error) {
	// Chat programs add invisible marks to what is copied from them.
	secret := strings.TrimFunc(pasted, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	if secret == "" {
		return Token{}, models.Invalid("token", "The token is required.")
	}
	if !tokenFormat.MatchString(secret) {
		return Token{}, models.Invalid("token", "That is not a bot token. Copy the whole token from @BotFather: digits, a colon, then about 35 characters with no spaces.")
	}
	return Token{secret: &secret}, nil
}

// Reveal returns the token itself, for the address of a call.
func (t Token) Reveal() string {
	if t.secret == nil {
		return ""
	}
	return *t.secret
}

// Mask hides the token wherever text holds it, however the colon is escaped.
func (t Token) Mask(text string) string {
	id, key, found := strings.Cut(t.Reveal(), ":")
	if !found {
		return text
	}
	text = strings.ReplaceAll(text, id+":"+key, tokenMask)
	// A made-up token's key can be as short as a word of the text.
	if len(key) < 8 {
		return text
	}
	return strings.ReplaceAll(text, key, tokenMask)
}

// Format prints the mask, whatever the verb.
func (Token) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, tokenMask) }

// MarshalText encodes the mask.
func (Token) MarshalText() ([]byte, error) { return []byte(tokenMask), nil }
