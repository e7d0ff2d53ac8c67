package intake

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"example.com/sluice/models/bot"
	"example.com/sluice/models/subscriber"
)

// typedCommand is a message cut around one of its commands.
type typedCommand struct{ before, command, after string }

// readText finds what a message asks for or, failing that, keeps the words that it says to the bot.
func (u *update) readText(b bot.Bot, message *wireMessage) {
	text, private := cmp.Or(message.Text, message.Caption), u.profile.Type == subscriber.Private
	for _, typed := range findCommands(text, slices.Concat(message.Entities, message.CaptionEntities)) {
		before, _ := withoutMention(typed.before, b)
		r := parseCommand(typed, b.Username, private)
		// In a group, a command within a sentence is somebody's advice to the others.
		if u.request.command == "" && !strings.ContainsFunc(before, isWordCharacter) || private && r.leaves() && !u.request.isKnown() {
			u.request = r
		}
	}
	words, mentioned := withoutMention(text, b)
	// Members say "stop" to each other, and a channel says it to its readers.
	if !u.request.isKnown() && (private || u.profile.Type == subscriber.Group && (mentioned || repliesTo(b, message))) {
		u.words = words
	}
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func withoutMention(text string, b bot.Bot) (rest string, mentioned bool) {
	words := strings.Fields(text)
	others := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return strings.EqualFold(strings.TrimRightFunc(word, unicode.IsPunct), b.Handle())
	})
	return strings.Join(others, " "), len(others) < len(words)
}

func repliesTo(b bot.Bot, message *wireMessage) bool {
	// Every message in a forum's topic replies to the one that opened it.
	return message.ReplyTo.From.Id == b.TelegramID && message.ReplyTo.ForumTopicCreated == nil
}

var leadingCommand = regexp.MustCompile(`(?s)^([^\pL\pN/]*)(/\w+(?:@\w+)?|/\pL+)(.*)`)

// findCommands goes by Telegram's entities, which count UTF-16 units. A program
// that forwards updates may leave those out, and then a command must lead.
func findCommands(text string, entities []wireEntity) (found []typedCommand) {
	units := utf16.Encode([]rune(text))
	for _, e := range entities {
		if e.Type == "bot_command" && e.Offset >= 0 && e.Length > 0 && e.Length <= int64(len(units))-e.Offset {
			end := e.Offset + e.Length
			found = append(found, typedCommand{string(utf16.Decode(units[:e.Offset])), string(utf16.Decode(units[e.Offset:end])), string(utf16.Decode(units[end:]))})
		}
		if len(found) == maxCommandsRead {
			break
		}
	}
	if match := leadingCommand.FindStringSubmatch(text); len(found) == 0 && match != nil && !strings.HasPrefix(match[3], "/") {
		found = append(found, typedCommand{match[1], match[2], match[3]})
	}
	return found
}

// maxCommandsRead is as many entities as Telegram gives one message.
const maxCommandsRead = 100

// hearStopWord needs the bot as it is now, since an admin may have just added a word.
func (u *update) hearStopWord(b bot.Bot) {
	if u.words != "" && b.IsStopWord(u.words) {
		u.request, u.stopWord = request{command: commandStop}, true
	}
}
