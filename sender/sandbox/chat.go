package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"html"
	"strconv"
	"time"

	"example.com/sluice/models"
	"example.com/sluice/models/account"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/content"
	"example.com/sluice/models/i18n"
	"example.com/sluice/sender/simulator"
)

const (
	messagesShown   = 60
	maxCallbackData = 64
	noticeLasts     = 5 * time.Second
)

// Chat is what the test account's phone shows.
type Chat struct {
	Bot    bot.Bot `json:"-"`
	ChatID int64   `json:"chat_id"`
	// Messages are the latest, oldest first. An album is one message.
	Messages []Message `json:"messages"`
	// Notice is the bot's answer to a button press. It shows for a few seconds.
	Notice  string  `json:"notice"`
	Blocked bool    `json:"blocked"`
	Trouble Trouble `json:"trouble"`
	// Revision changes whenever the rest does.
	Revision string `json:"revision"`
}

// Message is a message as it now stands in the chat.
type Message struct {
	ID int64 `json:"id"`
	// FromTester is false for the bot's messages.
	FromTester bool            `json:"from_tester"`
	Content    content.Message `json:"content"`
	// File is what the test account attached, if anything.
	File      MadeUpFile       `json:"file,omitempty"`
	FileNames map[int64]string `json:"-"`
	At        time.Time        `json:"at"`
	Edited    bool             `json:"edited"`
	Deleted   bool             `json:"deleted"`
}

// Chat reads the test account's chat from the simulator, not from Sluice's records.
func (s *Sandbox) Chat(ctx context.Context, actor account.Actor) (Chat, error) {
	b, err := s.Bot(ctx, actor)
	if err != nil {
		return Chat{}, err
	}
	received := s.telegram.Conversation(tester.ID)
	received = received[max(0, len(received)-messagesShown):]
	var fileIDs []string
	for _, m := range received {
		if m.Media.FileID != "" {
			fileIDs = append(fileIDs, m.Media.FileID)
		}
		if m.Media.CoverID != "" {
			fileIDs = append(fileIDs, m.Media.CoverID)
		}
	}
	uploads, err := s.bots.Uploads(ctx, b.ID, fileIDs)
	if err != nil {
		return Chat{}, err
	}
	chat := Chat{Bot: b, ChatID: tester.ID, Messages: assemble(received, uploads)}

	s.phone.Lock()
	if answer, ok := s.telegram.Answered(s.lastPress); ok && time.Since(s.pressedAt) < noticeLasts {
		chat.Notice = answer.Text
		// The sandbox has no program of a team's, so it says what one would have been given.
		if (content.Button{Data: s.pressedData}).IsCallback() {
			chat.Notice = i18n.T("Your own program would get “%s” now.", s.pressedData).String()
		}
	}
	chat.Blocked, chat.Trouble = s.blocked, s.trouble
	s.phone.Unlock()

	sum := fnv.New64a()
	if err := json.NewEncoder(sum).Encode(chat); err != nil {
		return Chat{}, fmt.Errorf("encode the sandbox's chat: %w", err)
	}
	chat.Revision = strconv.FormatUint(sum.Sum64(), 36)
	return chat, nil
}

// assemble joins the items of each album into one message.
func assemble(received []simulator.Message, uploads map[string]bot.Upload) []Message {
	messages := []Message{}
	for i, m := range received {
		if i == 0 || m.AlbumID == 0 || m.AlbumID != received[i-1].AlbumID {
			messages = append(messages, newMessage(m))
		}
		if m.FromPerson {
			messages[len(messages)-1].File = MadeUpFile(m.Media.Type)
		} else if m.Media.FileID != "" {
			last, upload := &messages[len(messages)-1], uploads[m.Media.FileID]
			last.Content.Media = append(last.Content.Media, content.Media{
				ID: upload.MediaID, Kind: content.MediaKind(m.Media.Type), Cover: uploads[m.Media.CoverID].MediaID,
			})
			last.FileNames[upload.MediaID] = upload.Name
		}
	}
	return messages
}

func newMessage(m simulator.Message) Message {
	message := content.Message{Text: m.HTML, DisableLinkPreview: m.LinkPreviewOff, Silent: m.Silent, Protected: m.Protected}
	if !m.Formatted {
		message.Text = html.EscapeString(m.Text)
	}
	for _, row := range m.Buttons {
		buttons := make([]content.Button, len(row))
		for i, button := range row {
			buttons[i] = content.Button{Text: button.Text, URL: button.URL, Data: button.CallbackData}
		}
		message.Buttons = append(message.Buttons, buttons)
	}
	return Message{
		ID: m.ID, FromTester: m.FromPerson, Content: message, FileNames: map[int64]string{},
		At: m.At, Edited: len(m.Edits) > 0, Deleted: m.Deleted,
	}
}

// Write sends text or a command from the test account to the bot.
func (s *Sandbox) Write(ctx context.Context, actor account.Actor, text string) error {
	return s.usePhone(ctx, actor, func() error {
		text, err := models.RequiredText("text", i18n.T("text"), text, content.MaxTextLength)
		if err != nil {
			return err
		}
		s.telegram.Write(tester, text)
		s.blocked, s.lastPress = false, simulator.Update{}
		return nil
	})
}

// Press presses the button with this callback data under a message.
func (s *Sandbox) Press(ctx context.Context, actor account.Actor, messageID int64, data string) error {
	return s.usePhone(ctx, actor, func() error {
		if data == "" || len(data) > maxCallbackData {
			return models.Invalid("data", "A button's data is 1 to %d bytes.", maxCallbackData)
		}
		s.lastPress, s.pressedData, s.pressedAt = s.telegram.Press(tester, messageID, data), data, time.Now()
		return nil
	})
}

// SetBlocked has the test account block the bot, or unblock it.
func (s *Sandbox) SetBlocked(ctx context.Context, actor account.Actor, blocked bool) error {
	return s.usePhone(ctx, actor, func() error {
		if s.blocked = blocked; blocked {
			s.telegram.Block(tester)
		} else {
			s.telegram.Unblock(tester)
		}
		return nil
	})
}

func (s *Sandbox) usePhone(ctx context.Context, actor account.Actor, use func() error) error {
	if _, err := s.Bot(ctx, actor); err != nil {
		return err
	}
	s.phone.Lock()
	defer s.phone.Unlock()
	return use()
}
