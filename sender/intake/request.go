package intake

import (
	"slices"
	"strconv"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// command is a command's name without the slash.
type command string

const (
	commandStart       command = "start"
	commandSubscribe   command = "subscribe"
	commandUnsubscribe command = "unsubscribe"
	commandStop        command = "stop"
	commandStatus      command = "status"
	commandLanguage    command = "language"
	commandTimezone    command = "timezone"
	commandQuiet       command = "quiet"
	commandHelp        command = "help"
	commandUnknown     command = "?"
	// commandUndo comes only from the button under the answer to a stop.
	commandUndo command = "undo"
)

// menu is the commands, in the order in which they are offered.
var menu = []command{commandStart, commandSubscribe, commandUnsubscribe, commandStatus, commandLanguage, commandTimezone, commandQuiet, commandStop, commandHelp}

const maxArgument = 128

// request is what a command or a press asks for. Its zero value asks for nothing.
type request struct {
	command  command
	argument string
	// topicID takes the place of the argument on a button, where a key might not fit.
	topicID int64
	// keyProof comes with the id of an unlisted topic.
	keyProof string
	// mayBeRemark says that punctuation or a new line ended the command, so the rest may be a remark and no argument.
	mayBeRemark bool
	// undoes is the update whose opt-out is taken back.
	undoes int64
}

func (r request) isKnown() bool { return r.command != "" && r.command != commandUnknown }

func (r request) leaves() bool { return r.command == commandStop || r.command == commandUnsubscribe }

// changes reports whether the request needs the right to speak for the chat.
func (r request) changes() bool {
	switch r.command {
	case commandUnsubscribe, commandStop, commandUndo:
		return true
	case commandSubscribe, commandLanguage, commandTimezone, commandQuiet:
		return r.argument != "" || r.topicID != 0
	default:
		return false
	}
}

const sentencePunctuation = ".,!?;:…。、，！？"

func parseCommand(typed typedCommand, username string, private bool) request {
	name, addressee, addressed := strings.Cut(strings.ToLower(strings.TrimPrefix(typed.command, "/")), "@")
	rest := strings.TrimLeft(typed.after, sentencePunctuation+"\n")
	argument := models.Storable(strings.Join(strings.Fields(rest), " "), maxArgument)
	topicID, isLeaveLink := subscriber.ParseLeaveStart(argument)
	switch {
	case addressed && !strings.EqualFold(addressee, username):
		return request{}
	case command(name) == commandStart && isLeaveLink:
		return request{command: commandUnsubscribe, topicID: topicID}
	case slices.Contains(menu, command(name)):
		return request{command: command(name), argument: argument, mayBeRemark: rest != typed.after}
	case private || addressed:
		return request{command: commandUnknown}
	}
	return request{} // In a group it may be meant for another bot.
}

// parsePress trusts nothing: a client can send any data.
func parsePress(data string) request {
	if code, ok := strings.CutPrefix(data, models.LanguagePrefix); ok && code != "" {
		return request{command: commandLanguage, argument: models.Storable(code, maxArgument)}
	}
	if digits, ok := strings.CutPrefix(data, models.UndoPrefix); ok {
		if id, err := strconv.ParseInt(digits, 10, 64); err == nil && id > 0 {
			return request{command: commandUndo, undoes: id}
		}
	}
	for prefix, command := range map[string]command{models.JoinPrefix: commandSubscribe, models.LeavePrefix: commandUnsubscribe} {
		rest, ok := strings.CutPrefix(data, prefix)
		digits, proof, _ := strings.Cut(rest, ":")
		if id, err := strconv.ParseInt(digits, 10, 64); ok && err == nil && id > 0 {
			return request{command: command, topicID: id, keyProof: proof}
		}
	}
	return request{}
}
