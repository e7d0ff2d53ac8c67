// Package usecases names what the handlers call, once for the console and the API.
package usecases

import (
	"example.com/sluice/models/account"
	"example.com/sluice/models/alert"
	"example.com/sluice/models/audience"
	"example.com/sluice/models/bot"
	"example.com/sluice/models/broadcast"
	"example.com/sluice/models/connection"
	"example.com/sluice/models/content"
	"example.com/sluice/models/importer"
	"example.com/sluice/models/inbox"
	"example.com/sluice/models/lane"
	"example.com/sluice/models/outbox"
	"example.com/sluice/models/source"
	"example.com/sluice/models/standby"
	"example.com/sluice/models/subscriber"
	"example.com/sluice/models/tagging"
	"example.com/sluice/sender/intake"
	"example.com/sluice/sender/sandbox"
)

// Stores hold the use cases.
type Stores struct {
	Accounts    *account.Store
	Bots        *bot.Store
	Connections *connection.Store
	Subscribers *subscriber.Store
	Taggings    *tagging.Store
	Imports     *importer.Store
	Audience    *audience.Store
	Sources     *source.Store
	Contents    *content.Store
	Outbox      *outbox.Store
	Lanes       *lane.Store
	Broadcasts  *broadcast.Store
	Inbox       *inbox.Store
	InboxFiles  *inbox.Files
	Alerts      *alert.Store
	Sandbox     *sandbox.Sandbox
	Intake      *intake.Receiver
	Standby     *standby.Store
}
