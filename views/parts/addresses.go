package parts

import (
	"fmt"
	"net/url"
	"strconv"

	"example.com/sluice/models/outbox"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/views/ui"
)

// APIReferenceAddress is where the reference is served.
const APIReferenceAddress = "/api/docs"

// AudienceURL is the address of a page of a bot's audience, such as "subscribers".
func AudienceURL(botID int64, rest string) string { return fmt.Sprintf("/bots/%d/%s", botID, rest) }

// BotURL is the address of a bot's page, or with a tail such as "/settings" of one below it.
func BotURL(id int64, tail string) string { return fmt.Sprintf("/bots/%d%s", id, tail) }

// LookupQuery asks about a chat. Either id may be zero.
func LookupQuery(chat string, botID, broadcastID int64) string {
	query := url.Values{"chat": {chat}}
	for name, id := range map[string]int64{"bot_id": botID, "broadcast_id": broadcastID} {
		if id != 0 {
			query.Set(name, strconv.FormatInt(id, 10))
		}
	}
	return "?" + query.Encode()
}

// LookupURL is the address of what Look up says of a chat and a broadcast.
func LookupURL(chatID, botID, broadcastID int64) string {
	return string(ui.SectionLookup) + LookupQuery(strconv.FormatInt(chatID, 10), botID, broadcastID)
}

// ReviewAddress is the page that lists a selection of deliveries.
func ReviewAddress(s outbox.Selection) string { return ReviewPageAddress(s, "") }

// ReviewPageAddress is ReviewAddress from a page's key on.
func ReviewPageAddress(s outbox.Selection, after string) string {
	return "/review/deliveries?" + SelectionQuery(s, after)
}

// SelectionQuery is a selection of deliveries as a query string.
func SelectionQuery(s outbox.Selection, after string) string {
	query := url.Values{}
	for name, value := range map[string]string{
		"delivery_id": BlankIfZero(s.DeliveryID), "broadcast_id": BlankIfZero(s.BroadcastID), "bot_id": BlankIfZero(s.BotID),
		"kind": string(s.Kind), "status": string(s.Status), "reason": string(s.Reason), "detail": s.Detail,
		"version": BlankIfZero(int64(s.Version)), "after": after,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query.Encode()
}

// SubscriberURL is the address of a subscriber's page.
func SubscriberURL(s subscriber.Subscriber) string { return ChatURL(s.BotID, s.ChatID) }

// ChatURL is the address of a chat's page among a bot's subscribers.
func ChatURL(botID, chatID int64) string {
	return AudienceURL(botID, "subscribers/"+strconv.FormatInt(chatID, 10))
}
