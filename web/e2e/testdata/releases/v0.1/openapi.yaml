openapi: 3.1.0
info:
    title: Sluice API
    version: "1"
    description: |-
        Whatever the console does, a script can do, under the same rules and with the same audit log.

        Send a token as `Authorization: Bearer TOKEN`. Each operation states the least role that may call it, as `x-role`.

        A list answers with `items` and `next`. Pass `next` as `after` until it is empty.

        An error is an RFC 9457 problem document. Unknown JSON fields are refused by name, and a body may have 1 MiB unless its route allows more.
servers:
    - url: /api/v1
security:
    - token: []
components:
    securitySchemes:
        token: {type: http, scheme: bearer}
    parameters:
        bot: {name: bot, in: path, required: true, schema: {type: integer, format: int64}, description: "The bot's id in Sluice, not in Telegram."}
        id: {name: id, in: path, required: true, schema: {type: integer, format: int64}}
        chat: {name: chat, in: path, required: true, schema: {type: integer, format: int64}, description: A Telegram chat id.}
        key: {name: key, in: path, required: true, schema: {type: string}, description: A topic's key.}
        version: {name: version, in: path, required: true, schema: {type: integer}}
        limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}, description: "Up to 1,000, and 100 by default."}
        after: {name: after, in: query, schema: {type: string}, description: "The `next` of the page before."}
    responses:
        Refusal:
            description: 401 for a bad token, 403 for too low a role or another bot, 404 for no such thing, 409 for a wrong state, 413 for too large, 422 for bad input.
            content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        Fault:
            description: 503 if Telegram did not answer or the request took too long, 500 for a fault in Sluice.
            content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    schemas:
        Problem:
            description: The body of every error.
            type: object
            additionalProperties: false
            required: [type, title, status, detail, request_id]
            properties:
                type: {type: string}
                title: {type: string}
                status: {type: integer}
                detail: {type: string, description: "The cause, in a sentence fit to show to a person."}
                field: {type: string, description: "The input at fault, if one is."}
                request_id: {type: string, description: Finds the request in Sluice's log.}
        UpdateMode:
            description: "With `off`, Sluice only sends."
            type: string
            enum: [poll, webhook, "off"]
        Bot:
            type: object
            additionalProperties: false
            required: [id, telegram_id, username, name, rate, paid, reserved_rate, updates, sandbox, timezone, quiet_hours, approval_above, welcome_text, created_at, gate, queued]
            properties:
                id: {type: integer, format: int64}
                telegram_id: {type: integer, format: int64}
                username: {type: string}
                name: {type: string}
                rate: {type: integer, format: int64, description: Messages a second.}
                paid: {type: boolean, description: Broadcasts may spend Stars to pass 30 a second.}
                reserved_rate: {type: integer, format: int64, description: The part of the rate that is left to your own program.}
                updates: {$ref: "#/components/schemas/UpdateMode"}
                sandbox: {type: boolean}
                timezone: {type: string, description: For subscribers who have none.}
                quiet_hours: {type: string, description: For subscribers who have none.}
                approval_above: {type: [integer, "null"], format: int64, description: A larger audience needs a second person. Null if none does.}
                welcome_text: {type: string, description: The answer to /start. Empty means the built-in one.}
                created_at: {type: string, format: date-time}
                gate: {$ref: "#/components/schemas/Gate"}
                queued: {type: integer, format: int64, description: Messages that Sluice has yet to send.}
        BotConnection:
            type: object
            additionalProperties: false
            required: [token, updates]
            properties:
                token: {type: string, description: From BotFather.}
                rate: {type: integer, format: int64, description: "30 by default. More needs `paid`."}
                paid: {type: boolean}
                updates: {$ref: "#/components/schemas/UpdateMode"}
                take_over: {type: boolean, description: Allows replacing another program's webhook.}
        UpdateChoice:
            type: object
            additionalProperties: false
            required: [updates]
            properties:
                updates: {$ref: "#/components/schemas/UpdateMode"}
                take_over: {type: boolean, description: Allows replacing another program's webhook.}
        BotSettings:
            type: object
            additionalProperties: false
            properties:
                rate: {type: integer, format: int64}
                paid: {type: boolean}
                reserved_rate: {type: integer, format: int64}
                timezone: {type: string, description: A name such as Europe/Berlin.}
                quiet_hours: {type: string, description: "Such as 22:00-08:00, or off."}
                approval_required: {type: boolean}
                approval_above: {type: integer, format: int64}
                welcome_text: {type: string, description: Telegram HTML.}
        Gate:
            type: object
            additionalProperties: false
            required: [state, not_before, reason, pace, free_pace, slowed]
            properties:
                state: {type: string, enum: [open, waiting, held]}
                not_before: {type: [string, "null"], format: date-time, description: "The deadline, while it is waiting."}
                reason: {type: string, description: Empty while it is open.}
                pace: {type: number, description: Messages a second allowed now.}
                free_pace: {type: number, description: Those of them that need no Stars.}
                slowed: {type: boolean, description: The pace is still recovering from a flood wait.}
        Diagnosis:
            type: object
            additionalProperties: false
            required: [healthy, summary, webhook, webhook_owner, former_webhook, polling_fault]
            properties:
                healthy: {type: boolean}
                summary: {type: string, description: "What an admin should do, if anything."}
                webhook: {$ref: "#/components/schemas/Webhook"}
                webhook_owner: {type: string, enum: [nobody, sluice, other]}
                former_webhook: {type: string, description: The address that Sluice last took over from.}
                polling_fault: {anyOf: [{$ref: "#/components/schemas/PollingFault"}, {type: "null"}]}
        Webhook:
            type: object
            additionalProperties: false
            required: [url, pending_updates, last_error, last_error_at]
            properties:
                url: {type: string, description: Empty if the bot has none.}
                pending_updates: {type: integer, format: int64, description: Waiting at Telegram.}
                last_error: {type: string}
                last_error_at: {type: [string, "null"], format: date-time}
        PollingFault:
            type: object
            additionalProperties: false
            required: [kind, detail, since]
            properties:
                kind: {type: string, enum: [other_poller, webhook_set, token_refused, other]}
                detail: {type: string}
                since: {type: string, format: date-time}
        Topic:
            type: object
            additionalProperties: false
            required: [id, bot_id, key, name, description, frequency]
            properties:
                id: {type: integer, format: int64}
                bot_id: {type: integer, format: int64}
                key: {type: string}
                name: {type: string}
                description: {type: string}
                frequency: {type: string}
        Chat:
            type: object
            additionalProperties: false
            required: [chat_id, first_name, last_name, username]
            properties:
                chat_id: {type: integer, format: int64}
                first_name: {type: string}
                last_name: {type: string}
                username: {type: string}
        BotPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Bot"}}
                next: {type: string, description: Empty on the last page.}
        TopicPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Topic"}}
                next: {type: string, description: Empty on the last page.}
        ChatPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Chat"}}
                next: {type: string, description: Empty on the last page.}
        SubscriberStatus:
            type: string
            enum: [active, unsubscribed, blocked, unreachable]
        ConsentSource:
            type: string
            enum: [command, button, telegram, delivery, import, api, support]
        Subscriber:
            type: object
            additionalProperties: false
            required: [bot_id, chat_id, chat_type, status, topics, first_name, last_name, username, language, timezone, quiet_hours, attributes, wrote_at, created_at]
            properties:
                bot_id: {type: integer, format: int64}
                chat_id: {type: integer, format: int64}
                chat_type: {type: string, enum: [private, group, channel]}
                status: {$ref: "#/components/schemas/SubscriberStatus"}
                topics: {type: array, items: {type: string}, description: Keys.}
                first_name: {type: string}
                last_name: {type: string}
                username: {type: string}
                language: {type: string}
                timezone: {type: string}
                quiet_hours: {type: string}
                attributes: {type: object, additionalProperties: {type: string}}
                wrote_at: {type: [string, "null"], format: date-time}
                created_at: {type: string, format: date-time}
        SubscriberDetail:
            type: object
            additionalProperties: false
            required: [bot_id, chat_id, chat_type, status, topics, first_name, last_name, username, language, timezone, quiet_hours, attributes, wrote_at, created_at, consents, last_result]
            properties:
                bot_id: {type: integer, format: int64}
                chat_id: {type: integer, format: int64}
                chat_type: {type: string, enum: [private, group, channel]}
                status: {$ref: "#/components/schemas/SubscriberStatus"}
                topics: {type: array, items: {type: string}, description: Keys.}
                first_name: {type: string}
                last_name: {type: string}
                username: {type: string}
                language: {type: string}
                timezone: {type: string}
                quiet_hours: {type: string}
                attributes: {type: object, additionalProperties: {type: string}}
                wrote_at: {type: [string, "null"], format: date-time}
                created_at: {type: string, format: date-time}
                consents: {type: array, items: {$ref: "#/components/schemas/Consent"}}
                last_result: {anyOf: [{$ref: "#/components/schemas/Received"}, {type: "null"}], description: Its copy of the latest broadcast that it was in.}
        SubscriberChanges:
            type: object
            additionalProperties: false
            properties:
                topics: {type: array, items: {type: string}, description: The whole set of keys. An empty list unsubscribes.}
                consent: {type: string, description: How the chat agreed. Needed to add a topic.}
                first_name: {type: string}
                last_name: {type: string}
                username: {type: string}
                language: {type: string}
                timezone: {type: string}
                quiet_hours: {type: string, description: "Such as 22:00-08:00, or off."}
                attributes: {type: object, additionalProperties: {type: [string, number, boolean, "null"]}, description: Merged into those it has. An empty value removes one.}
        BatchItem:
            type: object
            additionalProperties: false
            required: [chat_id]
            properties:
                chat_id: {type: integer, format: int64}
                topics: {type: array, items: {type: string}, description: The whole set of keys. An empty list unsubscribes.}
                consent: {type: string, description: How the chat agreed. Needed to add a topic.}
                first_name: {type: string}
                last_name: {type: string}
                username: {type: string}
                language: {type: string}
                timezone: {type: string}
                quiet_hours: {type: string, description: "Such as 22:00-08:00, or off."}
                attributes: {type: object, additionalProperties: {type: [string, number, boolean, "null"]}, description: Merged into those it has. An empty value removes one.}
        BatchResult:
            type: object
            additionalProperties: false
            required: [saved, rejected]
            properties:
                saved: {type: integer, format: int64}
                rejected: {type: array, items: {$ref: "#/components/schemas/BatchRejection"}}
        BatchRejection:
            type: object
            additionalProperties: false
            required: [index, chat_id, field, reason]
            properties:
                index: {type: integer, format: int64, description: Counted from 0.}
                chat_id: {type: integer, format: int64}
                field: {type: string}
                reason: {type: string}
        Consent:
            type: object
            additionalProperties: false
            required: [topic, at, source, note]
            properties:
                topic: {type: string}
                at: {type: string, format: date-time}
                source: {$ref: "#/components/schemas/ConsentSource"}
                note: {type: string}
        SubscriberEvent:
            type: object
            additionalProperties: false
            required: [at, kind, topic, source, note]
            properties:
                at: {type: string, format: date-time}
                kind: {type: string, enum: [subscribed, unsubscribed, opted_out, blocked, unreachable, restored, changed, moved]}
                topic: {type: string}
                source: {$ref: "#/components/schemas/ConsentSource"}
                note: {type: string, description: "The consent note, what changed, or the cause."}
        GrowthDay:
            type: object
            additionalProperties: false
            required: [date, joins, leaves]
            properties:
                date: {type: string}
                joins: {type: integer, format: int64}
                leaves: {type: integer, format: int64}
        Audience:
            type: object
            additionalProperties: false
            properties:
                topic: {type: string, description: "A topic's key. Empty is refused, and never means everyone."}
                languages: {type: array, items: {type: string}, description: "Empty means every language. `pt` includes `pt-br`."}
                segment_id: {type: integer, format: int64, description: "A saved segment, whose rules are copied in."}
                include: {type: array, items: {$ref: "#/components/schemas/AudienceRule"}, description: A chat must meet all of these.}
                exclude: {type: array, items: {$ref: "#/components/schemas/AudienceRule"}, description: A chat must meet none of these.}
        AudienceRule:
            type: object
            additionalProperties: false
            required: [kind]
            properties:
                kind: {type: string, enum: [language, chat_type, topic, attribute, joined_since, joined_before, received, not_received]}
                attribute: {type: string, description: "The name, for `attribute`."}
                values: {type: array, items: {type: string}, description: "For `language`, `chat_type`, `topic` and `attribute`."}
                date: {type: string, description: "Such as 2030-01-31, for the `joined` kinds."}
                broadcast_id: {type: integer, format: int64, description: "For the `received` kinds."}
        AudienceEstimate:
            type: object
            additionalProperties: false
            required: [recipients, by_language, by_zone, left_out]
            properties:
                recipients: {type: integer, format: int64}
                by_language: {type: array, items: {$ref: "#/components/schemas/LanguageCount"}}
                by_zone: {type: array, items: {$ref: "#/components/schemas/ZoneCount"}}
                left_out: {type: array, items: {$ref: "#/components/schemas/ExclusionCount"}}
        LanguageCount:
            type: object
            additionalProperties: false
            required: [language, recipients]
            properties:
                language: {type: string, description: Empty if it is not known.}
                recipients: {type: integer, format: int64}
        ZoneCount:
            type: object
            additionalProperties: false
            required: [timezone, recipients]
            properties:
                timezone: {type: string, description: Empty for the bot's.}
                recipients: {type: integer, format: int64}
        ExclusionCount:
            type: object
            additionalProperties: false
            required: [cause, reason, chats]
            properties:
                cause: {type: string, enum: [stranger, not_subscribed, unsubscribed, blocked, unreachable, late, language, segment]}
                reason: {type: string}
                chats: {type: integer, format: int64}
        NewSegment:
            type: object
            additionalProperties: false
            required: [name, audience]
            properties:
                name: {type: string}
                audience: {$ref: "#/components/schemas/Audience"}
        Segment:
            type: object
            additionalProperties: false
            required: [id, bot_id, name, audience, updated_at]
            properties:
                id: {type: integer, format: int64}
                bot_id: {type: integer, format: int64}
                name: {type: string}
                audience: {$ref: "#/components/schemas/Audience"}
                updated_at: {type: string, format: date-time}
        SubscriberPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Subscriber"}}
                next: {type: string, description: Empty on the last page.}
        GrowthDayPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/GrowthDay"}}
                next: {type: string, description: Empty on the last page.}
        SegmentPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Segment"}}
                next: {type: string, description: Empty on the last page.}
        ImportField:
            type: string
            enum: [chat_id, first_name, last_name, username, language, timezone, quiet_hours, attribute, ignore]
        Import:
            type: object
            additionalProperties: false
            required: [id, bot_id, topic, consent, file_name, status, layout, percent, imported, rejected, subscribed, opted_out, error, created_by, created_at, finished_at]
            properties:
                id: {type: integer, format: int64}
                bot_id: {type: integer, format: int64}
                topic: {type: string}
                consent: {type: string}
                file_name: {type: string}
                status: {type: string, enum: [draft, checking, checked, running, done, failed], description: "The first three occur only with `draft=true`."}
                layout: {$ref: "#/components/schemas/ImportLayout"}
                percent: {type: integer, format: int64}
                imported: {type: integer, format: int64, description: Good rows.}
                rejected: {type: integer, format: int64, description: Bad rows.}
                subscribed: {type: integer, format: int64, description: Good rows that joined the topic.}
                opted_out: {type: integer, format: int64, description: "Good rows of chats that had left, blocked the bot or been erased."}
                error: {type: string, description: Why it failed.}
                created_by: {type: string}
                created_at: {type: string, format: date-time}
                finished_at: {type: [string, "null"], format: date-time}
        ImportLayout:
            type: object
            additionalProperties: false
            required: [separator, sheet, sheets, skip_lines, columns, doubt]
            properties:
                separator: {type: string, description: Empty for a workbook.}
                sheet: {type: string}
                sheets: {type: array, items: {type: string}}
                skip_lines: {type: integer, format: int64, description: Title lines and the header.}
                columns: {type: array, items: {$ref: "#/components/schemas/ImportColumn"}}
                doubt: {type: string, description: What must be settled before the file can be imported.}
        ImportColumn:
            type: object
            additionalProperties: false
            required: [heading, field, attribute, samples]
            properties:
                heading: {type: string}
                field: {$ref: "#/components/schemas/ImportField"}
                attribute: {type: string, description: Its name as an attribute.}
                samples: {type: array, items: {type: string}}
        Rejection:
            type: object
            additionalProperties: false
            required: [line, value, reason]
            properties:
                line: {type: integer, format: int64}
                value: {type: string, description: What stood in the place of the chat id.}
                reason: {type: string}
        ImportPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Import"}}
                next: {type: string, description: Empty on the last page.}
        RejectionPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
                next: {type: string, description: Empty on the last page.}
        BroadcastStatus:
            type: string
            enum: [draft, scheduled, preparing, running, paused, halted, completed, cancelled]
        Plan:
            type: object
            additionalProperties: false
            properties:
                name: {type: string}
                audience: {$ref: "#/components/schemas/Audience"}
                paid: {type: boolean, description: Spend Stars for a paid bot's full rate.}
                stars_cap: {type: integer, format: int64, description: Pause before spending more. 0 means no cap.}
                strict: {type: boolean, description: Never retry a call that may have arrived.}
                urgent: {type: boolean, description: Ignore quiet hours.}
                top_speed: {type: integer, format: int64, description: Messages a second. 0 means the bot's rate.}
                send_first: {type: boolean, description: Go ahead of the bot's other broadcasts.}
                canary_count: {type: integer, format: int64, description: Pause after so many recipients.}
                canary_percent: {type: integer, format: int64, description: Pause after this share of them.}
                send_at: {type: string, description: "A wall-clock time such as 2030-01-31T09:00. Empty means at once."}
                send_zone: {type: string, description: "A zone's name, or `subscriber` for each one's own. Empty means the bot's."}
                expires_at: {type: [string, "null"], format: date-time, description: Ends whatever is still unsent.}
        NewBroadcast:
            type: object
            additionalProperties: false
            required: [bot_id, name, audience, content]
            properties:
                bot_id: {type: integer, format: int64}
                name: {type: string}
                audience: {$ref: "#/components/schemas/Audience"}
                content: {$ref: "#/components/schemas/Content"}
                paid: {type: boolean, description: Spend Stars for a paid bot's full rate.}
                stars_cap: {type: integer, format: int64, description: Pause before spending more. 0 means no cap.}
                strict: {type: boolean, description: Never retry a call that may have arrived.}
                urgent: {type: boolean, description: Ignore quiet hours.}
                top_speed: {type: integer, format: int64, description: Messages a second. 0 means the bot's rate.}
                send_first: {type: boolean, description: Go ahead of the bot's other broadcasts.}
                canary_count: {type: integer, format: int64, description: Pause after so many recipients.}
                canary_percent: {type: integer, format: int64, description: Pause after this share of them.}
                send_at: {type: string, description: "A wall-clock time such as 2030-01-31T09:00. Empty means at once."}
                send_zone: {type: string, description: "A zone's name, or `subscriber` for each one's own. Empty means the bot's."}
                expires_at: {type: [string, "null"], format: date-time, description: Ends whatever is still unsent.}
        Broadcast:
            type: object
            additionalProperties: false
            required: [id, bot_id, bot_username, name, status, audience, topic_name, author, created_at, revision, version, previewed, sending_version, counts, paid, stars_cap, strict, urgent, top_speed, send_first, canary_count, canary_percent, send_at, send_zone, expires_at, confirmed_recipients, starts_at, launched_at, finished_at, stop_cause, stop_reason, stop_detail, corrected_version, recalled, pruned]
            properties:
                id: {type: integer, format: int64}
                bot_id: {type: integer, format: int64}
                bot_username: {type: string}
                name: {type: string}
                status: {$ref: "#/components/schemas/BroadcastStatus"}
                audience: {$ref: "#/components/schemas/Audience"}
                topic_name: {type: string}
                author: {type: string}
                created_at: {type: string, format: date-time}
                revision: {type: integer, format: int64, description: Rises when the audience or an option changes.}
                version: {type: integer, format: int64, description: The newest.}
                previewed: {type: boolean, description: Each language of the newest version has reached a test account.}
                sending_version: {type: integer, format: int64, description: "The confirmed one, which goes out."}
                counts: {$ref: "#/components/schemas/Counts"}
                paid: {type: boolean, description: Spend Stars for a paid bot's full rate.}
                stars_cap: {type: integer, format: int64, description: Pause before spending more. 0 means no cap.}
                strict: {type: boolean, description: Never retry a call that may have arrived.}
                urgent: {type: boolean, description: Ignore quiet hours.}
                top_speed: {type: integer, format: int64, description: Messages a second. 0 means the bot's rate.}
                send_first: {type: boolean, description: Go ahead of the bot's other broadcasts.}
                canary_count: {type: integer, format: int64, description: Pause after so many recipients.}
                canary_percent: {type: integer, format: int64, description: Pause after this share of them.}
                send_at: {type: string, description: "A wall-clock time such as 2030-01-31T09:00. Empty means at once."}
                send_zone: {type: string, description: "A zone's name, or `subscriber` for each one's own. Empty means the bot's."}
                expires_at: {type: [string, "null"], format: date-time, description: Ends whatever is still unsent.}
                confirmed_recipients: {type: integer, format: int64}
                starts_at: {type: [string, "null"], format: date-time}
                launched_at: {type: [string, "null"], format: date-time}
                finished_at: {type: [string, "null"], format: date-time}
                stop_cause: {type: string, enum: ["", operator, canary, stars_cap, restored, content_refused, many_refusals, audience_grew], description: Set while it is paused or halted.}
                stop_reason: {$ref: "#/components/schemas/Reason"}
                stop_detail: {type: string, description: Telegram's words behind a halt.}
                corrected_version: {type: integer, format: int64}
                recalled: {type: boolean}
                pruned: {type: boolean, description: Retention has removed deliveries. The counts stay whole.}
        Confirmation:
            type: object
            additionalProperties: false
            required: [version, recipients]
            properties:
                version: {type: integer, format: int64, description: As you saw it in the estimate.}
                recipients: {type: integer, format: int64, description: As you saw it in the estimate.}
                revision: {type: integer, format: int64, description: "The broadcast's, as you saw it. If given, a later change to the plan is a 409."}
        Estimate:
            type: object
            additionalProperties: false
            required: [version, recipients, by_language, by_zone, left_out, variants, free, paid, waves]
            properties:
                version: {type: integer, format: int64}
                recipients: {type: integer, format: int64}
                by_language: {type: array, items: {$ref: "#/components/schemas/LanguageCount"}}
                by_zone: {type: array, items: {$ref: "#/components/schemas/ZoneCount"}}
                left_out: {type: array, items: {$ref: "#/components/schemas/ExclusionCount"}}
                variants: {type: array, items: {$ref: "#/components/schemas/VariantCount"}}
                free: {$ref: "#/components/schemas/Cost"}
                paid: {anyOf: [{$ref: "#/components/schemas/Cost"}, {type: "null"}], description: Null unless the bot is paid.}
                waves: {type: array, items: {$ref: "#/components/schemas/Wave"}, description: Empty without a schedule.}
        VariantCount:
            type: object
            additionalProperties: false
            required: [language, recipients, falling_back]
            properties:
                language: {type: string}
                recipients: {type: integer, format: int64}
                falling_back: {type: integer, format: int64, description: Those who have no variant in their own language.}
        Cost:
            type: object
            additionalProperties: false
            required: [seconds, stars]
            properties:
                seconds: {type: integer, format: int64}
                stars: {type: integer, format: int64}
        Wave:
            type: object
            additionalProperties: false
            required: [at, zones, recipients]
            properties:
                at: {type: string, format: date-time}
                zones: {type: array, items: {type: string}}
                recipients: {type: integer, format: int64}
        Preflight:
            type: object
            additionalProperties: false
            required: [estimate, blockers, warnings, needs_approval]
            properties:
                estimate: {$ref: "#/components/schemas/Estimate"}
                blockers: {type: array, items: {type: string}, description: Each would make a launch fail.}
                warnings: {type: array, items: {type: string}}
                needs_approval: {type: boolean}
        Approval:
            type: object
            additionalProperties: false
            required: [broadcast_id, version, recipients, requester, requested_at, approver, approved_at]
            properties:
                broadcast_id: {type: integer, format: int64}
                version: {type: integer, format: int64}
                recipients: {type: integer, format: int64}
                requester: {type: string}
                requested_at: {type: string, format: date-time}
                approver: {type: string, description: Empty while the request waits.}
                approved_at: {type: [string, "null"], format: date-time}
        BroadcastPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Broadcast"}}
                next: {type: string, description: Empty on the last page.}
        DeliveryPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Delivery"}}
                next: {type: string, description: Empty on the last page.}
        MediaKind:
            type: string
            enum: [photo, video, animation, document]
        Content:
            type: object
            additionalProperties: false
            required: [variants]
            properties:
                default_language: {type: string, description: For subscribers whose language has no variant. A lone variant needs none.}
                variants: {type: object, additionalProperties: {$ref: "#/components/schemas/Variant"}, description: "By language, up to 50."}
                media: {type: array, items: {$ref: "#/components/schemas/Media"}, description: "One file, or an album of up to 10. Each text is then a caption."}
                unsubscribe_button: {type: boolean}
                disable_link_preview: {type: boolean}
                silent: {type: boolean}
                protected: {type: boolean, description: Forbids forwarding and saving.}
        Variant:
            type: object
            additionalProperties: false
            properties:
                text: {type: string, description: "Telegram HTML, with placeholders such as `{{first_name}}`."}
                buttons: {type: array, items: {type: array, items: {$ref: "#/components/schemas/LinkButton"}}, description: Rows.}
                unsubscribe_label: {type: string}
        LinkButton:
            type: object
            additionalProperties: false
            required: [text, url]
            properties:
                text: {type: string}
                url: {type: string}
        Media:
            type: object
            additionalProperties: false
            required: [id]
            properties:
                id: {type: integer, format: int64, description: An uploaded file.}
                kind: {$ref: "#/components/schemas/MediaKind"}
        Version:
            type: object
            additionalProperties: false
            required: [version, content, author, created_at, previewed, received]
            properties:
                version: {type: integer, format: int64}
                content: {$ref: "#/components/schemas/Content"}
                author: {type: string}
                created_at: {type: string, format: date-time}
                previewed: {type: boolean}
                received: {type: integer, format: int64, description: Copies that were first sent as this version.}
        Change:
            type: object
            additionalProperties: false
            required: [part, spans]
            properties:
                part: {type: string, enum: [text, buttons, unsubscribe_label, media, options]}
                language: {type: string, description: Absent for a part that all variants share.}
                spans: {type: array, items: {$ref: "#/components/schemas/Span"}}
        Span:
            type: object
            additionalProperties: false
            required: [kind, text]
            properties:
                kind: {type: string, enum: [same, removed, added]}
                text: {type: string}
        File:
            type: object
            additionalProperties: false
            required: [id, kind, name, content_type, size]
            properties:
                id: {type: integer, format: int64}
                kind: {$ref: "#/components/schemas/MediaKind"}
                name: {type: string}
                content_type: {type: string}
                size: {type: integer, format: int64, description: Bytes.}
        VersionPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Version"}}
                next: {type: string, description: Empty on the last page.}
        ChangePage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Change"}}
                next: {type: string, description: Empty on the last page.}
        DeliveryStatus:
            description: "An `unknown` send left and got no answer. It is never repeated on its own."
            type: string
            enum: [pending, sending, retry, sent, failed, unknown, held, unsubscribed, expired, cancelled]
        DeliveryKind:
            type: string
            enum: [copy, preview, reply, direct, alert, edit, delete]
        Reason:
            description: Empty if there is nothing to explain.
            type: string
            enum: ["", blocked, kicked, deactivated, never_started, chat_not_found, chat_is_bot, no_rights, chat_moved, flood_wait, flood_without_wait, no_connection, timeout, answer_lost, answer_unclear, server_error, bad_markup, bad_length, bad_button, bad_media, token_refused, message_gone, cannot_edit, cannot_delete, unrecognised, sender_died, too_many_floods, partial_album, opted_out, not_reachable, expired, cancelled, merged, quiet_hours, marked_sent, given_up, superseded, no_message_id, restored]
        Counts:
            type: object
            additionalProperties: false
            required: [total, pending, sending, retry, sent, failed, unknown, held, unsubscribed, expired, cancelled]
            properties:
                total: {type: integer, format: int64, description: The sum of the others. Previews are not counted.}
                pending: {type: integer, format: int64}
                sending: {type: integer, format: int64}
                retry: {type: integer, format: int64}
                sent: {type: integer, format: int64}
                failed: {type: integer, format: int64}
                unknown: {type: integer, format: int64}
                held: {type: integer, format: int64}
                unsubscribed: {type: integer, format: int64}
                expired: {type: integer, format: int64}
                cancelled: {type: integer, format: int64}
        Delivery:
            type: object
            additionalProperties: false
            required: [id, bot_id, kind, chat_id, status, attempts, reason, detail, version, language, message_id, may_have_arrived, due_at, changed_at]
            properties:
                id: {type: integer, format: int64}
                bot_id: {type: integer, format: int64}
                broadcast_id: {type: integer, format: int64}
                kind: {$ref: "#/components/schemas/DeliveryKind"}
                chat_id: {type: integer, format: int64}
                status: {$ref: "#/components/schemas/DeliveryStatus"}
                attempts: {type: integer, format: int64, description: "Calls, leaving out those that met a flood wait."}
                reason: {$ref: "#/components/schemas/Reason"}
                detail: {type: string, description: Telegram's words.}
                version: {type: integer, format: int64, description: "That of the last call, and 0 before the first."}
                language: {type: string}
                message_id: {type: [integer, "null"], format: int64}
                may_have_arrived: {type: boolean}
                due_at: {type: string, format: date-time}
                expires_at: {type: string, format: date-time}
                changed_at: {type: string, format: date-time}
        Received:
            type: object
            additionalProperties: false
            required: [id, bot_id, kind, chat_id, status, attempts, reason, detail, version, language, message_id, may_have_arrived, due_at, changed_at, broadcast_name]
            properties:
                id: {type: integer, format: int64}
                bot_id: {type: integer, format: int64}
                broadcast_id: {type: integer, format: int64}
                kind: {$ref: "#/components/schemas/DeliveryKind"}
                chat_id: {type: integer, format: int64}
                status: {$ref: "#/components/schemas/DeliveryStatus"}
                attempts: {type: integer, format: int64, description: "Calls, leaving out those that met a flood wait."}
                reason: {$ref: "#/components/schemas/Reason"}
                detail: {type: string, description: Telegram's words.}
                version: {type: integer, format: int64, description: "That of the last call, and 0 before the first."}
                language: {type: string}
                message_id: {type: [integer, "null"], format: int64}
                may_have_arrived: {type: boolean}
                due_at: {type: string, format: date-time}
                expires_at: {type: string, format: date-time}
                changed_at: {type: string, format: date-time}
                broadcast_name: {type: string}
        Case:
            type: object
            additionalProperties: false
            required: [id, bot_id, kind, chat_id, status, attempts, reason, detail, version, language, message_id, may_have_arrived, due_at, changed_at, calls]
            properties:
                id: {type: integer, format: int64}
                bot_id: {type: integer, format: int64}
                broadcast_id: {type: integer, format: int64}
                kind: {$ref: "#/components/schemas/DeliveryKind"}
                chat_id: {type: integer, format: int64}
                status: {$ref: "#/components/schemas/DeliveryStatus"}
                attempts: {type: integer, format: int64, description: "Calls, leaving out those that met a flood wait."}
                reason: {$ref: "#/components/schemas/Reason"}
                detail: {type: string, description: Telegram's words.}
                version: {type: integer, format: int64, description: "That of the last call, and 0 before the first."}
                language: {type: string}
                message_id: {type: [integer, "null"], format: int64}
                may_have_arrived: {type: boolean}
                due_at: {type: string, format: date-time}
                expires_at: {type: string, format: date-time}
                changed_at: {type: string, format: date-time}
                calls: {type: array, items: {$ref: "#/components/schemas/Call"}}
        Call:
            type: object
            additionalProperties: false
            required: [delivery_id, claimed_at, reason, http_status, error_code, description, retry_after]
            properties:
                delivery_id: {type: integer, format: int64}
                claimed_at: {type: string, format: date-time}
                reason: {$ref: "#/components/schemas/Reason"}
                http_status: {type: integer, format: int64, description: "0 if no answer came."}
                error_code: {type: integer, format: int64}
                description: {type: string}
                retry_after: {type: integer, format: int64}
        Explanation:
            type: object
            additionalProperties: false
            required: [what, whose, did, next, retry_helps]
            properties:
                what: {type: string}
                whose: {type: string, enum: ["", recipient, telegram, network, message, you, nobody]}
                did: {type: string, description: What Sluice did about it.}
                next: {type: string, description: What a person should do.}
                retry_helps: {type: boolean}
        ReasonGroup:
            type: object
            additionalProperties: false
            required: [status, reason, detail, count, explanation]
            properties:
                status: {$ref: "#/components/schemas/DeliveryStatus"}
                reason: {$ref: "#/components/schemas/Reason"}
                detail: {type: string}
                count: {type: integer, format: int64}
                explanation: {$ref: "#/components/schemas/Explanation"}
        Progress:
            type: object
            additionalProperties: false
            required: [broadcast, gate, pace, seconds_left, idle_until, reasons, amendment]
            properties:
                broadcast: {$ref: "#/components/schemas/Broadcast"}
                gate: {$ref: "#/components/schemas/Gate"}
                pace: {type: number, description: "Copies a second, over the last ten."}
                seconds_left: {type: integer, format: int64, description: "An estimate, and 0 unless it is sending."}
                idle_until: {type: [string, "null"], format: date-time, description: Set when every waiting copy is due later.}
                reasons: {type: array, items: {$ref: "#/components/schemas/ReasonGroup"}}
                amendment: {anyOf: [{$ref: "#/components/schemas/Amendment"}, {type: "null"}], description: Set after a correction or a recall.}
        Amendment:
            type: object
            additionalProperties: false
            required: [kind, version, copies, counts, reasons, done]
            properties:
                kind: {type: string, enum: [edit, delete]}
                version: {type: integer, format: int64}
                copies: {type: integer, format: int64, description: The sent copies that it applies to.}
                counts: {$ref: "#/components/schemas/Counts"}
                reasons: {type: array, items: {$ref: "#/components/schemas/ReasonGroup"}}
                done: {type: boolean}
        Reach:
            type: object
            additionalProperties: false
            required: [copies, unsent, without_message_id, too_old, unchangeable]
            properties:
                copies: {type: integer, format: int64, description: Sent or in flight.}
                unsent: {type: integer, format: int64}
                without_message_id: {type: integer, format: int64, description: "May be in their chats, and cannot be found there."}
                too_old: {type: integer, format: int64, description: Telegram no longer lets a bot delete these.}
                unchangeable: {type: array, items: {type: string}, description: What an edit has to leave as it is.}
        ReviewGroup:
            type: object
            additionalProperties: false
            required: [bot_id, bot_username, broadcast_id, broadcast_name, kind, status, reason, count, explanation]
            properties:
                bot_id: {type: integer, format: int64}
                bot_username: {type: string}
                broadcast_id: {type: integer, format: int64, description: "0 for direct messages."}
                broadcast_name: {type: string}
                kind: {$ref: "#/components/schemas/DeliveryKind"}
                status: {$ref: "#/components/schemas/DeliveryStatus"}
                reason: {$ref: "#/components/schemas/Reason"}
                count: {type: integer, format: int64}
                explanation: {$ref: "#/components/schemas/Explanation"}
        Ruling:
            type: object
            additionalProperties: false
            required: [decision]
            properties:
                delivery_id: {type: integer, format: int64, description: One delivery.}
                broadcast_id: {type: integer, format: int64, description: A broadcast's deliveries.}
                bot_id: {type: integer, format: int64, description: A bot's direct messages.}
                kind: {$ref: "#/components/schemas/DeliveryKind", description: A broadcast's copies by default.}
                status: {type: string, enum: [unknown, held, failed], description: The first two by default.}
                reason: {$ref: "#/components/schemas/Reason"}
                detail: {type: string}
                decision: {type: string, enum: [mark_sent, give_up, send_again]}
                accept_duplicates: {type: boolean, description: Needed to send again what may have arrived.}
        ReviewGroupPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/ReviewGroup"}}
                next: {type: string, description: Empty on the last page.}
        CasePage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Case"}}
                next: {type: string, description: Empty on the last page.}
        Verdict:
            type: object
            additionalProperties: false
            required: [broadcast_id, broadcast_name, launched_at, status, explanation, next]
            properties:
                broadcast_id: {type: integer, format: int64}
                broadcast_name: {type: string}
                launched_at: {type: [string, "null"], format: date-time}
                status: {type: string, enum: [pending, sending, retry, sent, failed, unknown, held, unsubscribed, expired, cancelled, excluded]}
                explanation: {type: string}
                next: {type: string, description: What a person can do about it.}
        Recipient:
            type: object
            additionalProperties: false
            required: [chat_id, broadcast_id, broadcast_name, launched_at, status, explanation, next, delivery, timeline]
            properties:
                chat_id: {type: integer, format: int64}
                broadcast_id: {type: integer, format: int64}
                broadcast_name: {type: string}
                launched_at: {type: [string, "null"], format: date-time}
                status: {type: string, enum: [pending, sending, retry, sent, failed, unknown, held, unsubscribed, expired, cancelled, excluded]}
                explanation: {type: string}
                next: {type: string, description: What a person can do about it.}
                delivery: {anyOf: [{$ref: "#/components/schemas/Delivery"}, {type: "null"}]}
                timeline: {type: array, items: {$ref: "#/components/schemas/Moment"}, description: Oldest first.}
        Moment:
            type: object
            additionalProperties: false
            required: [at, kind, what, detail]
            properties:
                at: {type: string, format: date-time}
                kind: {type: string, enum: [chat, launch, trouble, success]}
                what: {type: string}
                detail: {type: string}
        Lookup:
            type: object
            additionalProperties: false
            required: [bot, chat_id, subscriber, recipient, recent, other_bots]
            properties:
                bot: {$ref: "#/components/schemas/BotName"}
                chat_id: {type: integer, format: int64}
                subscriber: {anyOf: [{$ref: "#/components/schemas/Subscriber"}, {type: "null"}]}
                recipient: {anyOf: [{$ref: "#/components/schemas/Recipient"}, {type: "null"}], description: Null if the bot has launched nothing.}
                recent: {type: array, items: {$ref: "#/components/schemas/Verdict"}, description: The bot's other broadcasts.}
                other_bots: {type: array, items: {$ref: "#/components/schemas/BotName"}, description: These know the chat too.}
        BotName:
            type: object
            additionalProperties: false
            required: [id, username]
            properties:
                id: {type: integer, format: int64}
                username: {type: string}
        Report:
            type: object
            additionalProperties: false
            required: [broadcast, pace, by_language, by_version]
            properties:
                broadcast: {$ref: "#/components/schemas/Broadcast"}
                pace: {$ref: "#/components/schemas/PaceHistory"}
                by_language: {type: array, items: {$ref: "#/components/schemas/LanguageResult"}}
                by_version: {type: array, items: {$ref: "#/components/schemas/VersionResult"}}
        LanguageResult:
            type: object
            additionalProperties: false
            required: [language, counts]
            properties:
                language: {type: string}
                counts: {$ref: "#/components/schemas/Counts"}
        VersionResult:
            type: object
            additionalProperties: false
            required: [version, counts]
            properties:
                version: {type: integer, format: int64}
                counts: {$ref: "#/components/schemas/Counts"}
        PaceHistory:
            type: object
            additionalProperties: false
            required: [from, step_seconds, sent, flood_waits]
            properties:
                from: {type: string, format: date-time}
                step_seconds: {type: integer, format: int64}
                sent: {type: array, items: {type: integer, format: int64}, description: Copies sent in each step.}
                flood_waits: {type: array, items: {$ref: "#/components/schemas/FloodWaits"}}
        FloodWaits:
            type: object
            additionalProperties: false
            required: [started_at, ends_at, count, seconds]
            properties:
                started_at: {type: string, format: date-time}
                ends_at: {type: string, format: date-time}
                count: {type: integer, format: int64}
                seconds: {type: number}
        Failures:
            type: object
            additionalProperties: false
            required: [from, copies, count, by_day, reasons]
            properties:
                from: {type: string, format: date-time, description: "Midnight, in UTC, of the first day."}
                copies: {type: integer, format: int64, description: Every copy of the period.}
                count: {type: integer, format: int64, description: Those that went wrong.}
                by_day: {type: array, items: {type: integer, format: int64}}
                reasons: {type: array, items: {$ref: "#/components/schemas/Failure"}, description: The commonest first.}
        Failure:
            type: object
            additionalProperties: false
            required: [reason, detail, explanation, count, by_day, latest, more]
            properties:
                reason: {$ref: "#/components/schemas/Reason"}
                detail: {type: string}
                explanation: {$ref: "#/components/schemas/Explanation"}
                count: {type: integer, format: int64}
                by_day: {type: array, items: {type: integer, format: int64}}
                latest: {type: array, items: {$ref: "#/components/schemas/Occurrence"}, description: Up to 20.}
                more: {type: integer, format: int64, description: The occurrences beyond those.}
        Occurrence:
            type: object
            additionalProperties: false
            required: [broadcast_id, broadcast_name, launched_at, status, count, retriable]
            properties:
                broadcast_id: {type: integer, format: int64}
                broadcast_name: {type: string}
                launched_at: {type: string, format: date-time}
                status: {$ref: "#/components/schemas/DeliveryStatus"}
                count: {type: integer, format: int64}
                retriable: {type: boolean}
        AuditEntryPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/AuditEntry"}}
                next: {type: string, description: Empty on the last page.}
        Updates: {description: "One Bot API update, or up to 1,000.", anyOf: [{$ref: "#/components/schemas/Update"}, {type: array, items: {$ref: "#/components/schemas/Update"}}]}
        Update: {type: object, description: "As Telegram sent it, with all its fields.", required: [update_id], properties: {update_id: {type: integer, format: int64}}}
        FailedUpdate:
            type: object
            additionalProperties: false
            required: [id, update_id, received_at, error, payload]
            properties:
                id: {type: integer, format: int64}
                update_id: {type: integer, format: int64}
                received_at: {type: string, format: date-time}
                error: {type: string}
                payload: {type: string}
        FailedUpdatePage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/FailedUpdate"}}
                next: {type: string, description: Empty on the last page.}
        Role:
            description: Each may do what the one before it may.
            type: string
            enum: [support, operator, admin]
        User:
            type: object
            additionalProperties: false
            required: [id, username, role, created_at, last_sign_in_at]
            properties:
                id: {type: integer, format: int64}
                username: {type: string}
                role: {$ref: "#/components/schemas/Role"}
                created_at: {type: string, format: date-time}
                last_sign_in_at: {type: [string, "null"], format: date-time}
        Token:
            type: object
            additionalProperties: false
            required: [id, name, hint, role, status, bot_id, created_by, created_at, expires_at, last_used_at]
            properties:
                id: {type: integer, format: int64}
                name: {type: string}
                hint: {type: string, description: The end of the secret.}
                role: {$ref: "#/components/schemas/Role"}
                status: {type: string, enum: [active, expired, revoked]}
                bot_id: {type: [integer, "null"], format: int64, description: Null means every bot.}
                created_by: {type: string}
                created_at: {type: string, format: date-time}
                expires_at: {type: [string, "null"], format: date-time}
                last_used_at: {type: [string, "null"], format: date-time}
        IssuedToken:
            type: object
            additionalProperties: false
            required: [id, name, hint, role, status, bot_id, created_by, created_at, expires_at, last_used_at, secret]
            properties:
                id: {type: integer, format: int64}
                name: {type: string}
                hint: {type: string, description: The end of the secret.}
                role: {$ref: "#/components/schemas/Role"}
                status: {type: string, enum: [active, expired, revoked]}
                bot_id: {type: [integer, "null"], format: int64, description: Null means every bot.}
                created_by: {type: string}
                created_at: {type: string, format: date-time}
                expires_at: {type: [string, "null"], format: date-time}
                last_used_at: {type: [string, "null"], format: date-time}
                secret: {type: string, description: Shown this once.}
        AuditEntry:
            type: object
            additionalProperties: false
            required: [id, at, actor, via, action, summary, bot_id, broadcast_id, chat_id]
            properties:
                id: {type: integer, format: int64}
                at: {type: string, format: date-time}
                actor: {type: string}
                via: {type: string, enum: [console, api, shell, sluice]}
                action: {type: string}
                summary: {type: string}
                bot_id: {type: [integer, "null"], format: int64}
                broadcast_id: {type: [integer, "null"], format: int64}
                chat_id: {type: [integer, "null"], format: int64}
        AlertEvent:
            type: string
            enum: [finished, halted, paused_itself, awaits_approval, needs_review, lane_held, long_wait, intake_failing]
        AlertSettings:
            type: object
            additionalProperties: false
            required: [chat_id, via_bot_id, events]
            properties:
                chat_id: {type: integer, format: int64}
                via_bot_id: {type: integer, format: int64, description: The bot that sends the alerts.}
                about_bot_id: {type: integer, format: int64, description: "0 means every bot."}
                events: {type: array, items: {$ref: "#/components/schemas/AlertEvent"}}
        Alert:
            type: object
            additionalProperties: false
            required: [id, chat_id, via_bot_id, about_bot_id, events, last_status, last_reason, last_at]
            properties:
                id: {type: integer, format: int64}
                chat_id: {type: integer, format: int64}
                via_bot_id: {type: integer, format: int64, description: The bot that sends the alerts.}
                about_bot_id: {type: integer, format: int64, description: "0 means every bot."}
                events: {type: array, items: {$ref: "#/components/schemas/AlertEvent"}}
                last_status: {type: string, description: The delivery status of the last alert. Empty if there was none.}
                last_reason: {$ref: "#/components/schemas/Reason"}
                last_at: {type: [string, "null"], format: date-time}
        UserPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/User"}}
                next: {type: string, description: Empty on the last page.}
        TokenPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Token"}}
                next: {type: string, description: Empty on the last page.}
        AlertPage:
            type: object
            additionalProperties: false
            required: [items, next]
            properties:
                items: {type: array, items: {$ref: "#/components/schemas/Alert"}}
                next: {type: string, description: Empty on the last page.}
        SandboxChat:
            type: object
            additionalProperties: false
            required: [chat_id, messages, notice, blocked, revision]
            properties:
                chat_id: {type: integer, format: int64}
                messages: {type: array, items: {$ref: "#/components/schemas/SandboxMessage"}, description: "The latest, oldest first."}
                notice: {type: string, description: The bot's answer to a button press.}
                blocked: {type: boolean}
                revision: {type: string, description: Changes whenever the rest does.}
        SandboxMessage:
            type: object
            additionalProperties: false
            required: [id, from_tester, content, at, edited, deleted]
            properties:
                id: {type: integer, format: int64}
                from_tester: {type: boolean}
                content: {$ref: "#/components/schemas/Message"}
                at: {type: string, format: date-time}
                edited: {type: boolean}
                deleted: {type: boolean}
        Message:
            type: object
            additionalProperties: false
            required: [text]
            properties:
                text: {type: string, description: Telegram HTML.}
                buttons: {type: array, items: {type: array, items: {$ref: "#/components/schemas/Button"}}}
                media: {type: array, items: {$ref: "#/components/schemas/Media"}}
                disable_link_preview: {type: boolean}
                silent: {type: boolean}
                protected: {type: boolean}
        Button:
            type: object
            additionalProperties: false
            required: [text]
            properties:
                text: {type: string}
                url: {type: string}
                data: {type: string}
tags:
    - {name: Bots, description: "Connecting bots, their topics and test accounts."}
    - {name: Subscribers, description: A subscriber is one chat of one bot.}
    - {name: Imports, description: An import never undoes an opt-out or a block.}
    - {name: Drafts, description: "Write, preview, count and launch."}
    - {name: Content, description: "Each save makes a new version, and versions never change."}
    - {name: Sending, description: "Steering a launched broadcast, and settling what is in doubt."}
    - {name: Reports, description: "What became of a broadcast, or of one chat's copy."}
    - {name: Your own program, description: For a bot whose updates go to another program.}
    - {name: Administration, description: "Users, tokens, the audit log and alerts."}
    - {name: Sandbox, description: "A bot on the simulator, with made-up subscribers and a chat for its test account."}
paths:
    /bots:
        get:
            operationId: listBots
            tags: [Bots]
            x-role: support
            summary: List the bots
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/BotPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: connectBot
            tags: [Bots]
            x-role: admin
            summary: Connect a bot
            description: "409 if the bot is connected already, or if `updates` is not `off` and another program has its webhook, unless `take_over` is true."
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/BotConnection"}}}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: getBot
            tags: [Bots]
            x-role: support
            summary: Read a bot and its gate
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        patch:
            operationId: configureBot
            tags: [Bots]
            x-role: admin
            summary: Change a bot's settings
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/BotSettings"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/token:
        parameters: [{$ref: "#/components/parameters/bot"}]
        put:
            operationId: replaceBotToken
            tags: [Bots]
            x-role: admin
            summary: Replace a bot's token
            description: This also lifts the hold that a refused token caused.
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [token]
                            properties:
                                token: {type: string, description: A new token of the same bot.}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/update-mode:
        parameters: [{$ref: "#/components/parameters/bot"}]
        put:
            operationId: setUpdateMode
            tags: [Bots]
            x-role: admin
            summary: Choose who receives the updates
            description: "409 if another program has the webhook, unless `updates` is `off` or `take_over` is true."
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/UpdateChoice"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/menu:
        parameters: [{$ref: "#/components/parameters/bot"}]
        post:
            operationId: publishMenu
            tags: [Bots]
            x-role: admin
            summary: Publish the command menu
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/diagnosis:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: diagnoseBot
            tags: [Bots]
            x-role: admin
            summary: Check how updates arrive
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Diagnosis"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/stars:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: getStars
            tags: [Bots]
            x-role: operator
            summary: Ask Telegram for the Star balance
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [stars]
                                properties:
                                    stars: {type: integer, format: int64}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/topics:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: listTopics
            tags: [Bots]
            x-role: support
            summary: List the topics
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/TopicPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: addTopic
            tags: [Bots]
            x-role: operator
            summary: Add a topic
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [key, name]
                            properties:
                                key: {type: string, description: "Stands in commands and links, and never changes."}
                                name: {type: string}
                                description: {type: string, description: What it sends.}
                                frequency: {type: string, description: How often it sends.}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Topic"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/topics/{key}:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/key"}]
        patch:
            operationId: editTopic
            tags: [Bots]
            x-role: operator
            summary: Change a topic's words
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            properties:
                                name: {type: string}
                                description: {type: string}
                                frequency: {type: string}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Topic"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/test-accounts:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: listTestAccounts
            tags: [Bots]
            x-role: operator
            summary: List the test accounts
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/ChatPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/test-accounts/{chat}:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
        put:
            operationId: addTestAccount
            tags: [Bots]
            x-role: admin
            summary: Make a chat a test account
            description: "It receives previews, and is subscribed to nothing."
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [chat_id]
                                properties:
                                    chat_id: {type: integer, format: int64}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        delete:
            operationId: removeTestAccount
            tags: [Bots]
            x-role: admin
            summary: Remove a test account
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/test-candidates:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: listTestCandidates
            tags: [Bots]
            x-role: admin
            summary: List the chats that wrote last
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/ChatPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/subscribers:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: listSubscribers
            tags: [Subscribers]
            x-role: operator
            summary: List the subscribers
            parameters:
                - {name: search, in: query, schema: {type: string}, description: "A chat id, a username or a name."}
                - {name: status, in: query, schema: {$ref: "#/components/schemas/SubscriberStatus"}}
                - {name: topic, in: query, schema: {type: string}}
                - {name: language, in: query, schema: {type: string}}
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SubscriberPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        put:
            operationId: putSubscribers
            tags: [Subscribers]
            x-role: operator
            summary: Add or change many subscribers
            description: "Up to 1,000 items and 16 MiB. A bad item is reported, and the others are saved."
            requestBody:
                required: true
                content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/BatchItem"}}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/BatchResult"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/subscribers/totals:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: countSubscribers
            tags: [Subscribers]
            x-role: operator
            summary: Count the subscribers by status
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [active, unsubscribed, blocked, unreachable]
                                properties:
                                    active: {type: integer, format: int64}
                                    unsubscribed: {type: integer, format: int64}
                                    blocked: {type: integer, format: int64}
                                    unreachable: {type: integer, format: int64}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/subscribers/export:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: exportSubscribers
            tags: [Subscribers]
            x-role: operator
            summary: Download the subscribers
            parameters:
                - {name: format, in: query, schema: {type: string, enum: [csv, xlsx]}}
                - {name: search, in: query, schema: {type: string}}
                - {name: status, in: query, schema: {$ref: "#/components/schemas/SubscriberStatus"}}
                - {name: topic, in: query, schema: {type: string}}
                - {name: language, in: query, schema: {type: string}}
            responses:
                "200":
                    description: A file.
                    content: {text/csv: {}, application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/subscribers/{chat}:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
        get:
            operationId: getSubscriber
            tags: [Subscribers]
            x-role: support
            summary: Read a subscriber
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SubscriberDetail"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        put:
            operationId: putSubscriber
            tags: [Subscribers]
            x-role: operator
            summary: Add or change a subscriber
            description: Fields that are left out stay as they are.
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/SubscriberChanges"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Subscriber"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        delete:
            operationId: eraseSubscriber
            tags: [Subscribers]
            x-role: operator
            summary: Erase a person's data
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/subscribers/{chat}/history:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
        get:
            operationId: getSubscriberHistory
            tags: [Subscribers]
            x-role: support
            summary: Read a subscriber's history
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [events, received]
                                properties:
                                    events: {type: array, items: {$ref: "#/components/schemas/SubscriberEvent"}}
                                    received: {type: array, items: {$ref: "#/components/schemas/Received"}, description: "The latest 100, newest first."}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/subscribers/{chat}/export:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
        get:
            operationId: exportSubscriber
            tags: [Subscribers]
            x-role: operator
            summary: Download a person's data
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [subscriber, consents, history, received]
                                properties:
                                    subscriber: {$ref: "#/components/schemas/Subscriber"}
                                    consents: {type: array, items: {$ref: "#/components/schemas/Consent"}}
                                    history: {type: array, items: {$ref: "#/components/schemas/SubscriberEvent"}}
                                    received: {type: array, items: {$ref: "#/components/schemas/Received"}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/subscribers/{chat}/unsubscribe:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
        post:
            operationId: unsubscribe
            tags: [Subscribers]
            x-role: support
            summary: Unsubscribe a chat at its request
            requestBody:
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            properties:
                                topic: {type: string, description: Empty means every topic.}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Subscriber"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/topics/{key}/growth:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/key"}]
        get:
            operationId: getGrowth
            tags: [Subscribers]
            x-role: operator
            summary: List a topic's joins and leaves by day
            parameters:
                - {name: days, in: query, schema: {type: integer, format: int64}, description: Up to 366.}
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/GrowthDayPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/audience/estimate:
        parameters: [{$ref: "#/components/parameters/bot"}]
        post:
            operationId: estimateAudience
            tags: [Subscribers]
            x-role: operator
            summary: Count an audience
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/Audience"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/AudienceEstimate"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/segments:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: listSegments
            tags: [Subscribers]
            x-role: operator
            summary: List the saved segments
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SegmentPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: addSegment
            tags: [Subscribers]
            x-role: operator
            summary: Save a segment
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/NewSegment"}}}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Segment"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/segments/{id}:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
        get:
            operationId: getSegment
            tags: [Subscribers]
            x-role: operator
            summary: Read a segment
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Segment"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        put:
            operationId: replaceSegment
            tags: [Subscribers]
            x-role: operator
            summary: Replace a segment
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/NewSegment"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Segment"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        delete:
            operationId: deleteSegment
            tags: [Subscribers]
            x-role: operator
            summary: Delete a segment
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/imports:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: listImports
            tags: [Imports]
            x-role: operator
            summary: List the imports
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/ImportPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: createImport
            tags: [Imports]
            x-role: operator
            summary: Import a CSV or xlsx file
            description: "The file is the raw body, up to 1 GiB. Its columns are `chat_id` and, optionally, `first_name`, `language`, `timezone` and others. Poll the import until it is `done` or `failed`."
            parameters:
                - {name: topic, in: query, required: true, schema: {type: string}}
                - {name: consent, in: query, required: true, schema: {type: string}, description: How these people agreed.}
                - {name: file_name, in: query, schema: {type: string}}
                - {name: sheet, in: query, schema: {type: string}}
                - {name: columns, in: query, schema: {type: string}, description: "The field of each column, with commas between. Read from the headings by default."}
                - {name: draft, in: query, schema: {type: boolean}, description: "Wait for a mapping, a check and a start."}
            requestBody:
                required: true
                content: {"*/*": {}}
            responses:
                "202":
                    description: Queued.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /imports/{id}:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getImport
            tags: [Imports]
            x-role: operator
            summary: Read an import
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /imports/{id}/mapping:
        parameters: [{$ref: "#/components/parameters/id"}]
        put:
            operationId: mapImport
            tags: [Imports]
            x-role: operator
            summary: Choose a draft's sheet and columns
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            properties:
                                sheet: {type: string}
                                columns: {type: array, items: {$ref: "#/components/schemas/ImportField"}, description: One for each column of the file.}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /imports/{id}/check:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: checkImport
            tags: [Imports]
            x-role: operator
            summary: Try a draft without saving anyone
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /imports/{id}/start:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: startImport
            tags: [Imports]
            x-role: operator
            summary: Start a draft
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /imports/{id}/cancel:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: cancelImport
            tags: [Imports]
            x-role: operator
            summary: Cancel an import
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /imports/{id}/rejections:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: listRejections
            tags: [Imports]
            x-role: operator
            summary: List the rejected rows
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/RejectionPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /imports/{id}/rejections.csv:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: exportRejections
            tags: [Imports]
            x-role: operator
            summary: Download the rejected rows
            responses:
                "200":
                    description: A file.
                    content: {text/csv: {}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts:
        get:
            operationId: listBroadcasts
            tags: [Drafts]
            x-role: support
            summary: List the broadcasts
            parameters:
                - {name: search, in: query, schema: {type: string}, description: Part of a name.}
                - {name: status, in: query, schema: {$ref: "#/components/schemas/BroadcastStatus"}}
                - {name: bot_id, in: query, schema: {type: integer, format: int64}}
                - {name: awaiting_approval, in: query, schema: {type: boolean}}
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/BroadcastPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: createBroadcast
            tags: [Drafts]
            x-role: operator
            summary: Create a draft
            description: Content that Telegram would refuse gets 422.
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/NewBroadcast"}}}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getBroadcast
            tags: [Drafts]
            x-role: support
            summary: Read a broadcast and its counts
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        patch:
            operationId: reviseBroadcast
            tags: [Drafts]
            x-role: operator
            summary: "Change a draft's name, audience or options"
            description: Fields that are left out stay as they are. An audience is replaced whole.
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        delete:
            operationId: deleteBroadcast
            tags: [Drafts]
            x-role: operator
            summary: Delete a draft
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/duplicate:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: duplicateBroadcast
            tags: [Drafts]
            x-role: operator
            summary: Copy a broadcast into a new draft
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/previews:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: sendPreviews
            tags: [Drafts]
            x-role: operator
            summary: Send the newest version to the test accounts
            description: "Each language is queued. Poll the broadcast until `previewed` is true."
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        get:
            operationId: listPreviews
            tags: [Drafts]
            x-role: operator
            summary: List the previews
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/DeliveryPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/estimate:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: estimateBroadcast
            tags: [Drafts]
            x-role: support
            summary: "Count the recipients, time and cost"
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Estimate"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/preflight:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getPreflight
            tags: [Drafts]
            x-role: support
            summary: Read what stands in the way of a launch
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Preflight"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/approval:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getApproval
            tags: [Drafts]
            x-role: support
            summary: Read the request for approval
            description: "404 if there is none."
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: requestApproval
            tags: [Drafts]
            x-role: operator
            summary: Ask for a second person's approval
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Approval"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/approve:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: approveBroadcast
            tags: [Drafts]
            x-role: operator
            summary: Approve someone else's request
            description: A token acts for the person who made it. All tokens made in a shell count as one person.
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/Confirmation"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/launch:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: launchBroadcast
            tags: [Drafts]
            x-role: operator
            summary: Launch or schedule a draft
            description: "409 unless the version is the newest and previewed, and the count is within 1% of the audience."
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/Confirmation"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/unschedule:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: unscheduleBroadcast
            tags: [Drafts]
            x-role: operator
            summary: Turn a scheduled broadcast back into a draft
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/content:
        parameters: [{$ref: "#/components/parameters/id"}]
        put:
            operationId: saveContent
            tags: [Content]
            x-role: operator
            summary: Save a new version
            description: Content that Telegram would refuse gets 422.
            parameters:
                - {name: base, in: query, schema: {type: integer, format: int64}, description: The version that you edited. 409 if there is a newer one.}
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/Content"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/versions:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: listVersions
            tags: [Content]
            x-role: support
            summary: List the versions
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/VersionPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/versions/{version}:
        parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/version"}]
        get:
            operationId: getVersion
            tags: [Content]
            x-role: support
            summary: Read a version
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Version"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/versions/{version}/restore:
        parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/version"}]
        post:
            operationId: restoreVersion
            tags: [Content]
            x-role: operator
            summary: Save an earlier version as the newest
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/diff:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: diffVersions
            tags: [Content]
            x-role: support
            summary: Compare two versions by word
            parameters:
                - {name: from, in: query, required: true, schema: {type: integer, format: int64}}
                - {name: to, in: query, required: true, schema: {type: integer, format: int64}}
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/ChangePage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /media:
        post:
            operationId: uploadMedia
            tags: [Content]
            x-role: operator
            summary: Upload a file
            description: "The file is the raw body, up to 50 MiB, or 10 MiB for a photo."
            parameters:
                - {name: name, in: query, schema: {type: string}}
                - {name: kind, in: query, schema: {$ref: "#/components/schemas/MediaKind"}, description: Read from the file by default.}
            requestBody:
                required: true
                content: {"*/*": {}}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/File"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /media/{id}:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getMedia
            tags: [Content]
            x-role: support
            summary: Describe a file
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/File"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /media/{id}/file:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: downloadMedia
            tags: [Content]
            x-role: support
            summary: Download a file
            responses:
                "200":
                    description: A file.
                    content: {"*/*": {}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/progress:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getProgress
            tags: [Sending]
            x-role: support
            summary: "Read the pace, time left and failure reasons"
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Progress"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/pause:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: pauseBroadcast
            tags: [Sending]
            x-role: operator
            summary: Pause
            description: "Once this returns, no new recipient starts."
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/resume:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: resumeBroadcast
            tags: [Sending]
            x-role: operator
            summary: Resume
            requestBody:
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            properties:
                                version: {type: integer, format: int64, description: "Moves the unsent rest to this newer, previewed version."}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/cancel:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: cancelBroadcast
            tags: [Sending]
            x-role: operator
            summary: Cancel
            description: "The unsent rows turn `cancelled` in the background."
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/tuning:
        parameters: [{$ref: "#/components/parameters/id"}]
        patch:
            operationId: tuneBroadcast
            tags: [Sending]
            x-role: operator
            summary: "Change the speed, order, strictness or cap"
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            properties:
                                top_speed: {type: integer, format: int64}
                                send_first: {type: boolean}
                                strict: {type: boolean}
                                stars_cap: {type: integer, format: int64}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/deliveries:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: listDeliveries
            tags: [Sending]
            x-role: operator
            summary: List the copies
            parameters:
                - {name: status, in: query, schema: {$ref: "#/components/schemas/DeliveryStatus"}}
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/DeliveryPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/deliveries.csv:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: exportDeliveries
            tags: [Sending]
            x-role: operator
            summary: Download the copies
            parameters:
                - {name: status, in: query, schema: {$ref: "#/components/schemas/DeliveryStatus"}}
            responses:
                "200":
                    description: A file.
                    content: {text/csv: {}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/correct:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getCorrectionReach
            tags: [Sending]
            x-role: operator
            summary: Count what a correction would reach
            parameters:
                - {name: version, in: query, required: true, schema: {type: integer, format: int64}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Reach"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: correctBroadcast
            tags: [Sending]
            x-role: operator
            summary: Edit the copies already sent
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [version]
                            properties:
                                version: {type: integer, format: int64, description: "A newer, previewed version."}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/recall:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getRecallReach
            tags: [Sending]
            x-role: operator
            summary: Count what a recall would reach
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Reach"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: recallBroadcast
            tags: [Sending]
            x-role: operator
            summary: Cancel the rest and delete the copies already sent
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/unamended:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: listUnamended
            tags: [Sending]
            x-role: operator
            summary: List the edits or deletions that did not succeed
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/DeliveryPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /review:
        get:
            operationId: listReviewGroups
            tags: [Sending]
            x-role: support
            summary: "List what waits for review, in groups"
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/ReviewGroupPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /review/deliveries:
        get:
            operationId: listCases
            tags: [Sending]
            x-role: operator
            summary: List deliveries with their calls
            parameters:
                - {name: delivery_id, in: query, schema: {type: integer, format: int64}, description: One delivery.}
                - {name: broadcast_id, in: query, schema: {type: integer, format: int64}, description: A broadcast's deliveries.}
                - {name: bot_id, in: query, schema: {type: integer, format: int64}, description: A bot's direct messages.}
                - {name: kind, in: query, schema: {$ref: "#/components/schemas/DeliveryKind"}, description: A broadcast's copies by default.}
                - {name: status, in: query, schema: {type: string, enum: [unknown, held, failed]}, description: The first two by default.}
                - {name: reason, in: query, schema: {$ref: "#/components/schemas/Reason"}}
                - {name: detail, in: query, schema: {type: string}}
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/CasePage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /review/decisions:
        post:
            operationId: decide
            tags: [Sending]
            x-role: operator
            summary: "Mark as sent, give up or send again"
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/Ruling"}}}
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [decided]
                                properties:
                                    decided: {type: integer, format: int64}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/recipients/{chat}:
        parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/chat"}]
        get:
            operationId: getRecipient
            tags: [Reports]
            x-role: support
            summary: "Explain one chat's copy, or why it has none"
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Recipient"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /lookup:
        get:
            operationId: lookUpChat
            tags: [Reports]
            x-role: support
            summary: Look a chat up
            parameters:
                - {name: chat, in: query, required: true, schema: {type: string}, description: "A chat id, a username or a t.me link."}
                - {name: broadcast_id, in: query, schema: {type: integer, format: int64}, description: The bot's latest by default.}
                - {name: bot_id, in: query, schema: {type: integer, format: int64}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Lookup"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/report:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getReport
            tags: [Reports]
            x-role: support
            summary: "Read the results by language, version and time"
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/aftermath:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getAftermath
            tags: [Reports]
            x-role: support
            summary: Count who left after receiving it
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [sent, unsubscribed, blocked, final]
                                properties:
                                    sent: {type: integer, format: int64}
                                    unsubscribed: {type: integer, format: int64}
                                    blocked: {type: integer, format: int64}
                                    final: {type: boolean, description: The window has closed for every copy.}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /broadcasts/{id}/timeline:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: listTimeline
            tags: [Reports]
            x-role: support
            summary: List who did what to a broadcast
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/AuditEntryPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /failures:
        get:
            operationId: getFailures
            tags: [Reports]
            x-role: support
            summary: Read the failure reasons across broadcasts
            parameters:
                - {name: bot_id, in: query, schema: {type: integer, format: int64}}
                - {name: days, in: query, schema: {type: integer, format: int64}, description: "30 by default."}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Failures"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/updates:
        parameters: [{$ref: "#/components/parameters/bot"}]
        post:
            operationId: forwardUpdates
            tags: [Your own program]
            x-role: operator
            summary: Forward raw Telegram updates
            description: Sluice records them and answers none. Forwarding one twice is harmless.
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/Updates"}}}
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [recorded, repeated, failed]
                                properties:
                                    recorded: {type: integer, format: int64}
                                    repeated: {type: integer, format: int64, description: Recorded before.}
                                    failed: {type: integer, format: int64, description: "Could not be applied, and are kept with their error."}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/updates/failed:
        parameters: [{$ref: "#/components/parameters/bot"}]
        get:
            operationId: listFailedUpdates
            tags: [Your own program]
            x-role: admin
            summary: List the updates that could not be applied
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/FailedUpdatePage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/messages:
        parameters: [{$ref: "#/components/parameters/bot"}]
        post:
            operationId: sendMessage
            tags: [Your own program]
            x-role: operator
            summary: Send a message through the gate
            description: "It goes ahead of broadcasts. The same key gives the same message; with another body it is a 409."
            parameters:
                - {name: Idempotency-Key, in: header, required: true, schema: {type: string}, description: "Up to 255 characters, unique within the bot."}
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [chat_id, text]
                            properties:
                                chat_id: {type: integer, format: int64}
                                text: {type: string, description: "Telegram HTML, without placeholders."}
                                expires_at: {type: [string, "null"], format: date-time, description: It is dropped if it still waits then.}
            responses:
                "202":
                    description: Queued.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/messages/{id}:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
        get:
            operationId: getMessage
            tags: [Your own program]
            x-role: operator
            summary: Read a message's status
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/messages/{id}/cancel:
        parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
        post:
            operationId: cancelMessage
            tags: [Your own program]
            x-role: operator
            summary: Cancel a message that still waits
            description: "409 once it has left."
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Delivery"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /bots/{bot}/gate:
        parameters: [{$ref: "#/components/parameters/bot"}]
        post:
            operationId: reportFlood
            tags: [Your own program]
            x-role: operator
            summary: Report a 429 that your program met
            description: "The deadline is raised, never lowered."
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [retry_after]
                            properties:
                                retry_after: {type: integer, format: int64, description: "Seconds, a day at most."}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Gate"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /me:
        get:
            operationId: getCaller
            tags: [Administration]
            x-role: support
            summary: Read what this token may do
            responses:
                "200":
                    description: OK.
                    content:
                        application/json:
                            schema:
                                type: object
                                additionalProperties: false
                                required: [name, role, bot_id]
                                properties:
                                    name: {type: string}
                                    role: {$ref: "#/components/schemas/Role"}
                                    bot_id: {type: [integer, "null"], format: int64, description: Null means every bot.}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /users:
        get:
            operationId: listUsers
            tags: [Administration]
            x-role: admin
            summary: List the users
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/UserPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: createUser
            tags: [Administration]
            x-role: admin
            summary: Add a user
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [username, password, role]
                            properties:
                                username: {type: string}
                                password: {type: string}
                                role: {$ref: "#/components/schemas/Role"}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /users/{id}:
        parameters: [{$ref: "#/components/parameters/id"}]
        get:
            operationId: getUser
            tags: [Administration]
            x-role: admin
            summary: Read a user
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        delete:
            operationId: removeUser
            tags: [Administration]
            x-role: admin
            summary: Remove a user
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /users/{id}/role:
        parameters: [{$ref: "#/components/parameters/id"}]
        put:
            operationId: changeRole
            tags: [Administration]
            x-role: admin
            summary: Change a user's role
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [role]
                            properties:
                                role: {$ref: "#/components/schemas/Role"}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /users/{id}/password:
        parameters: [{$ref: "#/components/parameters/id"}]
        put:
            operationId: resetPassword
            tags: [Administration]
            x-role: admin
            summary: Reset a user's password
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [password]
                            properties:
                                password: {type: string}
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /tokens:
        get:
            operationId: listTokens
            tags: [Administration]
            x-role: admin
            summary: List the API tokens
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/TokenPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: createToken
            tags: [Administration]
            x-role: admin
            summary: Make an API token
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [name, role]
                            properties:
                                name: {type: string}
                                role: {$ref: "#/components/schemas/Role"}
                                bot_id: {type: [integer, "null"], format: int64, description: Confines it to one bot.}
                                expires_at: {type: [string, "null"], format: date-time}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/IssuedToken"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /tokens/{id}:
        parameters: [{$ref: "#/components/parameters/id"}]
        delete:
            operationId: revokeToken
            tags: [Administration]
            x-role: admin
            summary: Revoke an API token
            responses:
                "204":
                    description: Done.
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /audit:
        get:
            operationId: listAudit
            tags: [Administration]
            x-role: admin
            summary: List the audit log
            parameters:
                - {name: actor, in: query, schema: {type: string}}
                - {name: action, in: query, schema: {type: string}}
                - {name: via, in: query, schema: {type: string, enum: [console, api, shell, sluice]}}
                - {name: search, in: query, schema: {type: string}}
                - {name: bot_id, in: query, schema: {type: integer, format: int64}}
                - {name: broadcast_id, in: query, schema: {type: integer, format: int64}}
                - {name: chat_id, in: query, schema: {type: integer, format: int64}}
                - {name: from, in: query, schema: {type: string}, description: A date or an RFC 3339 time.}
                - {name: until, in: query, schema: {type: string}, description: "A date, which is included, or an RFC 3339 time."}
                - {name: timezone, in: query, schema: {type: string}, description: For dates. UTC by default.}
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/AuditEntryPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /audit.csv:
        get:
            operationId: exportAudit
            tags: [Administration]
            x-role: admin
            summary: Download the audit log
            parameters:
                - {name: actor, in: query, schema: {type: string}}
                - {name: action, in: query, schema: {type: string}}
                - {name: via, in: query, schema: {type: string, enum: [console, api, shell, sluice]}}
                - {name: search, in: query, schema: {type: string}}
                - {name: bot_id, in: query, schema: {type: integer, format: int64}}
                - {name: broadcast_id, in: query, schema: {type: integer, format: int64}}
                - {name: chat_id, in: query, schema: {type: integer, format: int64}}
                - {name: from, in: query, schema: {type: string}, description: A date or an RFC 3339 time.}
                - {name: until, in: query, schema: {type: string}, description: "A date, which is included, or an RFC 3339 time."}
                - {name: timezone, in: query, schema: {type: string}, description: For dates. UTC by default.}
            responses:
                "200":
                    description: A file.
                    content: {text/csv: {}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /alerts:
        get:
            operationId: listAlerts
            tags: [Administration]
            x-role: admin
            summary: List the alert rules
            parameters:
                - {$ref: "#/components/parameters/limit"}
                - {$ref: "#/components/parameters/after"}
            responses:
                "200":
                    description: A page.
                    content: {application/json: {schema: {$ref: "#/components/schemas/AlertPage"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: addAlert
            tags: [Administration]
            x-role: admin
            summary: Add an alert rule
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/AlertSettings"}}}
            responses:
                "201":
                    description: Created.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Alert"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /alerts/{id}:
        parameters: [{$ref: "#/components/parameters/id"}]
        put:
            operationId: replaceAlert
            tags: [Administration]
            x-role: admin
            summary: Replace an alert rule
            requestBody:
                required: true
                content: {application/json: {schema: {$ref: "#/components/schemas/AlertSettings"}}}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Alert"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        delete:
            operationId: removeAlert
            tags: [Administration]
            x-role: admin
            summary: Remove an alert rule
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Alert"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /alerts/{id}/test:
        parameters: [{$ref: "#/components/parameters/id"}]
        post:
            operationId: testAlert
            tags: [Administration]
            x-role: admin
            summary: Send a test alert
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Alert"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /sandbox:
        post:
            operationId: openSandbox
            tags: [Sandbox]
            x-role: admin
            summary: Open the sandbox
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /sandbox/chat:
        get:
            operationId: getSandboxChat
            tags: [Sandbox]
            x-role: operator
            summary: Read the test account's chat
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SandboxChat"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
        post:
            operationId: writeSandboxChat
            tags: [Sandbox]
            x-role: operator
            summary: Write to the bot
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [text]
                            properties:
                                text: {type: string}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SandboxChat"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /sandbox/presses:
        post:
            operationId: pressSandboxButton
            tags: [Sandbox]
            x-role: operator
            summary: Press a button
            requestBody:
                required: true
                content:
                    application/json:
                        schema:
                            type: object
                            additionalProperties: false
                            required: [message_id, data]
                            properties:
                                message_id: {type: integer, format: int64}
                                data: {type: string}
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SandboxChat"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /sandbox/block:
        post:
            operationId: blockSandboxBot
            tags: [Sandbox]
            x-role: operator
            summary: Block the bot
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SandboxChat"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
    /sandbox/unblock:
        post:
            operationId: unblockSandboxBot
            tags: [Sandbox]
            x-role: operator
            summary: Unblock the bot
            responses:
                "200":
                    description: OK.
                    content: {application/json: {schema: {$ref: "#/components/schemas/SandboxChat"}}}
                4XX: {$ref: "#/components/responses/Refusal"}
                5XX: {$ref: "#/components/responses/Fault"}
