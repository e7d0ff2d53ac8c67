package account

// Permission names something that people do. Roles grant them; a name that no
// role grants is refused to everyone.
type Permission string

// Permissions that show no person.
const (
	// UseOwnAccount is seeing who one is, changing one's password and signing out.
	UseOwnAccount Permission = "account.use"
	// SeeBots is knowing the bots, their topics and whether they can send.
	SeeBots Permission = "bots.see"
	// ReadReports is reading broadcasts, their messages, counts and failure reasons.
	ReadReports Permission = "reports.read"
	// ReadAudiences is counting subscribers, and reading segments and growth.
	ReadAudiences Permission = "audiences.read"
	// EditAudiences is changing topics and segments.
	EditAudiences Permission = "audiences.edit"
)

// Permissions to send.
const (
	// DraftBroadcasts is writing, previewing and asking for approval. It sends to test accounts only.
	DraftBroadcasts Permission = "broadcasts.draft"
	// ApproveBroadcasts is granting or closing a request for approval.
	ApproveBroadcasts Permission = "broadcasts.approve"
	// LaunchBroadcasts is launching, scheduling, pausing, resuming, tuning and cancelling.
	LaunchBroadcasts Permission = "broadcasts.launch"
	// AmendBroadcasts is correcting and recalling what was sent.
	AmendBroadcasts Permission = "broadcasts.amend"
	// ReviewDeliveries is seeing and deciding on deliveries that are unknown, held or failed.
	ReviewDeliveries Permission = "deliveries.review"
	// SendDirectMessages is sending, following and cancelling messages to one chat, and reporting a flood wait.
	SendDirectMessages Permission = "messages.send"
)

// Permissions over people.
const (
	// LookUpChats is seeing one chat at a time, and what it was sent.
	LookUpChats Permission = "chats.look_up"
	// UnsubscribeChats is opting one chat out.
	UnsubscribeChats Permission = "chats.unsubscribe"
	// ReadInbox is listing conversations and reading them, with their files.
	ReadInbox Permission = "inbox.read"
	// AnswerInbox is answering, assigning and closing conversations. It reaches only those who have written.
	AnswerInbox Permission = "inbox.answer"
	// ListSubscribers is seeing people in lists. Without it each look at a subscriber is audited.
	ListSubscribers Permission = "subscribers.list"
	// ExportSubscribers is taking people and their deliveries away in a file.
	ExportSubscribers Permission = "subscribers.export"
	// EditSubscribers is importing, updating, restoring and resubscribing.
	EditSubscribers Permission = "subscribers.edit"
	// EraseSubscribers is erasing a person.
	EraseSubscribers Permission = "subscribers.erase"
	// ForwardUpdates is passing on the updates that a bot's own program received.
	ForwardUpdates Permission = "updates.forward"
)

// Permissions over bots and the installation.
const (
	// InspectBots is opening a bot's page, with its test accounts and Stars.
	InspectBots Permission = "bots.inspect"
	// UseSandbox is playing a subscriber in the sandbox.
	UseSandbox Permission = "sandbox.use"
	// ManageBots is connecting, configuring, diagnosing and disconnecting bots.
	ManageBots Permission = "bots.manage"
	// ManageAccess is managing users and API tokens.
	ManageAccess Permission = "access.manage"
	// ManageAlerts is managing alert rules.
	ManageAlerts Permission = "alerts.manage"
	// ReadAuditLog is reading and exporting the audit log.
	ReadAuditLog Permission = "audit.read"
	// ManageInstallation is restoring a backup, going live and rotating the key.
	ManageInstallation Permission = "installation.manage"
)
