package content

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
)

// An answer button's callback data says which answer of which version it is, and is signed for the one chat that gets it.
// So a tap proves itself, whatever has become of its delivery, and the data has one length whatever the key.

// answerPrefix alone makes nothing an answer, so a team's stored callback data that begins with it stays theirs.
const answerPrefix = "sluice:answer:"

// AnswerData is what a tap on an answer button sends back. Until SignedFor has passed, it is only a claim.
type AnswerData struct {
	BroadcastID int64
	Version     uint16
	// Place is the answer's among the version's keys, in their sorted order.
	Place     uint8
	Preview   bool
	Signature [12]byte
}

// AnswerSigner signs the answer buttons of one copy.
type AnswerSigner struct {
	BroadcastID int64
	Version     int
	// Secret is the version's.
	Secret  string
	ChatID  int64
	Preview bool
}

func (s AnswerSigner) sign(place int) string {
	data := AnswerData{BroadcastID: s.BroadcastID, Version: uint16(s.Version), Place: uint8(place), Preview: s.Preview} //nolint:gosec // Versions and buttons have far lower limits.
	data.Signature = data.signature(s.Secret, s.ChatID)
	return data.String()
}

// unsignedAnswer stands in wherever a message is only shown or measured.
var unsignedAnswer = AnswerData{}.String()

func (d AnswerData) bytes() []byte {
	encoded, _ := binary.Append(nil, binary.BigEndian, d) // Every field has a fixed size.
	return encoded
}

func (d AnswerData) String() string {
	return answerPrefix + base64.RawURLEncoding.EncodeToString(d.bytes())
}

func (d AnswerData) signature(secret string, chatID int64) [12]byte {
	d.Signature = [12]byte{}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(binary.BigEndian.AppendUint64(d.bytes(), uint64(chatID))) //nolint:gosec // Only the bits matter.
	return [12]byte(mac.Sum(nil))
}

// SignedFor reports whether Sluice made this data for a chat, given the secret of the version that it names.
func (d AnswerData) SignedFor(secret string, chatID int64) bool {
	signature := d.signature(secret, chatID)
	return hmac.Equal(signature[:], d.Signature[:])
}

// ParseAnswerData reads callback data that has the very form of an answer button's.
func ParseAnswerData(data string) (parsed AnswerData, ok bool) {
	encoded, ok := strings.CutPrefix(data, answerPrefix)
	if !ok || len(data) != len(unsignedAnswer) {
		return parsed, false
	}
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if err == nil {
		_, err = binary.Decode(decoded, binary.BigEndian, &parsed)
	}
	// Many bytes decode as true, and only one is signed.
	return parsed, err == nil && bytes.Equal(parsed.bytes(), decoded)
}

// IsAnswer reports whether a tap is an answer to a broadcast.
func (b Button) IsAnswer() bool {
	_, ok := ParseAnswerData(b.Data)
	return ok
}

func (c Content) sortedKeys() (keys []string) {
	for _, answer := range c.Answers() {
		keys = append(keys, answer.Key)
	}
	slices.Sort(keys)
	return keys
}

// AnswerAt returns the answer that AnswerData names by its place.
func (c Content) AnswerAt(place uint8) (Answer, bool) {
	keys := c.sortedKeys()
	if int(place) >= len(keys) {
		return Answer{}, false
	}
	return AnswerAmong(c.Answers(), keys[place])
}

// signAnswers is for a message that was just made of v.
func (t *Template) signAnswers(m Message, v compiledVariant, signer AnswerSigner) {
	for r, row := range v.buttons {
		for i, b := range row {
			if b.answer != "" {
				m.Buttons[r][i].Data = signer.sign(slices.Index(t.answerKeys, b.answer))
			}
		}
	}
}
