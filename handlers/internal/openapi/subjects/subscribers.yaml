tags:
  - {name: Subscribers, description: A subscriber is one chat of one bot.}

paths:
  /bots/{bot}/subscribers:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listSubscribers
      tags: [Subscribers]
      x-role: operator
      summary: List the subscribers
      description: "The newest come first. With `updated_since` the earliest change comes first, and erased chats and the former ids of groups are listed too."
      parameters:
        - {name: search, in: query, schema: {type: string}, description: "A chat id, a username or a name."}
        - {name: status, in: query, schema: {type: string, enum: [active, unsubscribed, blocked, unreachable, never_subscribed, left, removed, erased, moved]}, description: "A `status` or a `status_detail`. `erased` and `moved` need `updated_since`."}
        - {name: topic, in: query, schema: {type: string}, description: "With `updated_since` and no `status`, those who have left it are listed too."}
        - {name: language, in: query, schema: {type: string}}
        - {name: updated_since, in: query, schema: {type: string}, description: "An RFC 3339 time: only what changed after it. Pass the latest `updated_at` that this list has shown, or the time just before the previous call."}
        - {$ref: "#/components/parameters/listTag"}
        - {$ref: "#/components/parameters/listSource"}
        - {$ref: "#/components/parameters/listInclude"}
        - {$ref: "#/components/parameters/listExclude"}
        - {$ref: "#/components/parameters/listSegment"}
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
      description: "Up to 1,000 items and 16 MiB. They are applied in order. A bad item is reported, and the others are saved."
      requestBody:
        required: true
        content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/BatchItem"}}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/BatchResult"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/subscribers/count:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: countListedSubscribers
      tags: [Subscribers]
      x-role: operator
      summary: Count the subscribers that a filter finds
      description: It takes the filters of the list, and reads every subscriber.
      parameters:
        - {name: search, in: query, schema: {type: string}}
        - {name: status, in: query, schema: {type: string}}
        - {name: topic, in: query, schema: {type: string}}
        - {name: language, in: query, schema: {type: string}}
        - {name: updated_since, in: query, schema: {type: string}, description: "An RFC 3339 time. Erased chats are not counted."}
        - {$ref: "#/components/parameters/listTag"}
        - {$ref: "#/components/parameters/listSource"}
        - {$ref: "#/components/parameters/listInclude"}
        - {$ref: "#/components/parameters/listExclude"}
        - {$ref: "#/components/parameters/listSegment"}
      responses:
        "200":
          description: OK.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [chats]
                properties:
                  chats: {type: integer, format: int64}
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
                required: [active, unsubscribed, blocked, unreachable, never_subscribed, left, removed]
                properties:
                  active: {type: integer, format: int64}
                  unsubscribed: {type: integer, format: int64}
                  blocked: {type: integer, format: int64}
                  unreachable: {type: integer, format: int64}
                  never_subscribed: {type: integer, format: int64, description: "With `left` and `removed`, it adds up to `unsubscribed`."}
                  left: {type: integer, format: int64}
                  removed: {type: integer, format: int64}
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
        - {name: status, in: query, schema: {type: string, enum: [active, unsubscribed, blocked, unreachable, never_subscribed, left, removed]}}
        - {name: topic, in: query, schema: {type: string}}
        - {name: language, in: query, schema: {type: string}}
        - {name: updated_since, in: query, schema: {type: string}, description: "An RFC 3339 time: only the subscribers that changed after it. The file has no erased chats."}
        - {$ref: "#/components/parameters/listTag"}
        - {$ref: "#/components/parameters/listSource"}
        - {$ref: "#/components/parameters/listInclude"}
        - {$ref: "#/components/parameters/listExclude"}
        - {$ref: "#/components/parameters/listSegment"}
      responses:
        "200":
          description: A file. Its status is `removed_by_import` for a chat that has no opt-out, and lost its last topic to a mirror or an undo.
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
      description: "Fields that are left out stay as they are. An opt-out or an erasure stands unless `consented_at` is later, and `stayed_out` then says so."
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
      description: "No bot need know the chat yet. No import or `PUT` adds it again, unless `consented_at` is later."
      parameters:
        - {name: scope, in: query, schema: {$ref: "#/components/schemas/PersonScope"}}
      responses:
        "204":
          description: Done.
          headers:
            Sluice-Erased-From:
              description: "The bots that held something of the person, as `@one, @other`."
              schema: {type: string}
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
                required: [events, received, answers]
                properties:
                  events: {type: array, items: {$ref: "#/components/schemas/SubscriberEvent"}}
                  received: {type: array, items: {$ref: "#/components/schemas/Received"}, description: "The latest 100, newest first."}
                  answers: {type: array, items: {$ref: "#/components/schemas/GivenAnswer"}, description: "The latest 50 that stand, newest first."}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/subscribers/{chat}/export:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    get:
      operationId: exportSubscriber
      tags: [Subscribers]
      x-role: operator
      summary: Download a person's data
      description: All that this bot stores of the chat, with the same for each other bot in `other_bots`. It is a 404 if none stores anything.
      parameters:
        - {name: scope, in: query, schema: {$ref: "#/components/schemas/PersonScope"}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/PersonExport"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/subscribers/{chat}/unsubscribe:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    post:
      operationId: unsubscribe
      tags: [Subscribers]
      x-role: support
      summary: Unsubscribe a chat at its request
      description: "This is the person's own word, which no `PUT` or import undoes. It covers this bot and those in `other_bot_ids`, which need not know the chat yet. The answer names the bots that still write to it."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                topic: {type: string, description: Empty means every topic of this bot.}
                other_bot_ids: {type: array, items: {type: integer, format: int64}, description: The chat leaves every topic of these too.}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Subscriber"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/subscribers/{chat}/restore:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    post:
      operationId: restoreSubscriber
      tags: [Subscribers]
      x-role: operator
      summary: Make an unreachable chat reachable again
      description: "It gets the broadcasts launched from now on. No opt-out is undone, and a chat that blocked or removed the bot is a 409."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Subscriber"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/subscribers/{chat}/resubscribe:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    post:
      operationId: resubscribeSubscriber
      tags: [Subscribers]
      x-role: operator
      summary: Undo an unsubscribe that support made by mistake
      description: "Only one that was made in the console, and only until another word to leave comes. Any other opt-out is the person's own, and a 409. It undoes no block."
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [topic, consent]
              properties:
                topic: {type: string, description: A key.}
                consent: {type: string, description: "Why it was a mistake. Up to 500 characters."}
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
      summary: List how a topic's reachable subscribers changed, by day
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

components:
  parameters:
    listTag: {name: tag, in: query, schema: {type: string}, description: Only the chats that have this tag.}
    listSource: {name: source, in: query, schema: {type: string}, description: Only the chats whose first source is exactly this.}
    listInclude: {name: include, in: query, schema: {type: string}, description: "A JSON array of `AudienceRule`s, all of which a chat must meet."}
    listExclude: {name: exclude, in: query, schema: {type: string}, description: "A JSON array of `AudienceRule`s, none of which a chat may meet."}
    listSegment: {name: segment_id, in: query, schema: {type: integer, format: int64}, description: "Only the chats that this saved segment reaches, or with a `status` those of its topic that have that status and meet its rules."}
  schemas:
    SubscriberStatus:
      type: string
      enum: [active, unsubscribed, blocked, unreachable]
    SubscriberStatusDetail:
      type: string
      enum: [active, never_subscribed, left, removed, blocked, unreachable]
      description: "The status, with `unsubscribed` told apart: never had a topic, opted out, or lost the last one to an import or a script."
    ConsentSource:
      type: string
      enum: [command, button, telegram, delivery, import, api, support, console, bulk]
    Subscriber:
      type: object
      additionalProperties: false
      required: [bot_id, chat_id, chat_type, status, status_detail, topics, first_name, last_name, username, language, timezone, quiet_hours, attributes, tags, source, last_source, wrote_at, created_at, updated_at]
      properties:
        bot_id: {type: integer, format: int64}
        chat_id: {type: integer, format: int64}
        chat_type: {type: string, enum: [private, group, channel]}
        status: {$ref: "#/components/schemas/SubscriberStatus"}
        status_detail: {$ref: "#/components/schemas/SubscriberStatusDetail"}
        topics: {type: array, items: {type: string}, description: Keys.}
        first_name: {type: string}
        last_name: {type: string}
        username: {type: string}
        language: {type: string}
        timezone: {type: string}
        quiet_hours: {type: string}
        attributes: {type: object, additionalProperties: {type: string}}
        tags: {type: array, items: {type: string}, description: "In lower case, and sorted."}
        source: {type: string, description: "The first `/start` parameter, or empty."}
        last_source: {type: string, description: "The latest `/start` parameter, or empty."}
        wrote_at: {type: [string, "null"], format: date-time}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time, description: When one of the fields above last changed.}
        stayed_out: {$ref: "#/components/schemas/StayedOut"}
        unsubscribed_from: {type: array, items: {$ref: "#/components/schemas/ChatBot"}, description: "Only in the answer to an opt-out: the bots that it covers."}
        other_bots: {type: array, items: {$ref: "#/components/schemas/ChatBot"}, description: "Only in the answer to an opt-out: the other bots that the chat is still subscribed to."}
    Departure:
      description: An id that has no subscriber any more. It is listed only with `updated_since`, and an erased one for 30 days.
      type: object
      additionalProperties: false
      required: [chat_id, status, updated_at]
      properties:
        chat_id: {type: integer, format: int64}
        status: {type: string, enum: [erased, moved]}
        moved_to: {type: integer, format: int64, description: The id of the supergroup that a group became.}
        updated_at: {type: string, format: date-time}
    ChatBot:
      type: object
      additionalProperties: false
      required: [id, username]
      properties:
        id: {type: integer, format: int64}
        username: {type: string}
        topics: {type: array, items: {type: string}, description: The keys that the chat has there.}
    PersonScope:
      type: string
      enum: [every_bot, this_bot]
      default: every_bot
      description: Every bot means those that the token may see. A request through the sandbox's bot covers no real one.
    PersonExport:
      type: object
      additionalProperties: false
      required: [bot, subscriber, consents, history, received, records]
      properties:
        bot: {$ref: "#/components/schemas/ChatBot"}
        subscriber: {$ref: "#/components/schemas/Subscriber"}
        consents: {type: array, items: {$ref: "#/components/schemas/Consent"}}
        history: {type: array, items: {$ref: "#/components/schemas/SubscriberEvent"}}
        received: {type: array, items: {$ref: "#/components/schemas/Received"}}
        records: {$ref: "#/components/schemas/PersonRecords"}
        erased_at: {type: string, format: date-time, description: "Set if the person was erased, and has not subscribed since."}
        opted_out_at: {type: string, format: date-time, description: "The last opt-out that came after an erasure, when the person had no history to hold it."}
        other_bots: {type: array, items: {$ref: "#/components/schemas/OtherBotExport"}}
    OtherBotExport:
      type: object
      additionalProperties: false
      required: [bot, subscriber, consents, history, received, records]
      properties:
        bot: {$ref: "#/components/schemas/ChatBot"}
        subscriber: {$ref: "#/components/schemas/Subscriber"}
        consents: {type: array, items: {$ref: "#/components/schemas/Consent"}}
        history: {type: array, items: {$ref: "#/components/schemas/SubscriberEvent"}}
        received: {type: array, items: {$ref: "#/components/schemas/Received"}}
        records: {$ref: "#/components/schemas/PersonRecords"}
        erased_at: {type: string, format: date-time, description: "Set if the person was erased, and has not subscribed since."}
        opted_out_at: {type: string, format: date-time, description: "The last opt-out that came after an erasure, when the person had no history to hold it."}
    PersonRecords:
      type: object
      description: "The other stored rows, by part, such as `messages` and `earlier_details`. A part with no rows is left out."
      additionalProperties:
        type: array
        items:
          type: object
          description: A row as it is stored. Its fields follow the database, and may change.
          additionalProperties: {type: [string, number, boolean, array, object, "null"], items: {}, additionalProperties: {}}
    StayedOut:
      type: object
      description: "Only in the answer to a `PUT` against which an opt-out or an erasure stood."
      additionalProperties: false
      required: [reason, topics, since, message]
      properties:
        index: {type: integer, format: int64, description: "In a batch, the item, counted from 0."}
        chat_id: {type: integer, format: int64, description: In a batch.}
        reason: {type: string, enum: [opted_out, erased]}
        topics: {type: array, items: {type: string}, description: The keys that were asked for and not given.}
        since: {type: string, format: date-time, description: "What `consented_at` has to be later than."}
        message: {type: string}
    SubscriberDetail:
      type: object
      additionalProperties: false
      required: [bot_id, chat_id, chat_type, status, status_detail, topics, first_name, last_name, username, language, timezone, quiet_hours, attributes, tags, source, last_source, wrote_at, created_at, updated_at, consents, last_result]
      properties:
        bot_id: {type: integer, format: int64}
        chat_id: {type: integer, format: int64}
        chat_type: {type: string, enum: [private, group, channel]}
        status: {$ref: "#/components/schemas/SubscriberStatus"}
        status_detail: {$ref: "#/components/schemas/SubscriberStatusDetail"}
        topics: {type: array, items: {type: string}, description: Keys.}
        first_name: {type: string}
        last_name: {type: string}
        username: {type: string}
        language: {type: string}
        timezone: {type: string}
        quiet_hours: {type: string}
        attributes: {type: object, additionalProperties: {type: string}}
        tags: {type: array, items: {type: string}, description: "In lower case, and sorted."}
        source: {type: string, description: "The first `/start` parameter, or empty."}
        last_source: {type: string, description: "The latest `/start` parameter, or empty."}
        wrote_at: {type: [string, "null"], format: date-time}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time, description: When one of the fields above last changed.}
        consents: {type: array, items: {$ref: "#/components/schemas/Consent"}}
        last_result: {anyOf: [{$ref: "#/components/schemas/Received"}, {type: "null"}], description: Its copy of the latest broadcast that it was in.}
    SubscriberChanges:
      type: object
      additionalProperties: false
      properties:
        topics: {type: array, items: {type: string}, description: "The whole set of keys. An empty list unsubscribes. What this takes away, a later call or an import can give back."}
        consent: {type: string, description: How the chat agreed. Needed to add a topic.}
        consented_at: {type: [string, "null"], format: date-time, description: "When they agreed to `topics`. Only one that is later than their opt-out or erasure brings them back. It also dates a new subscription."}
        first_name: {type: string}
        last_name: {type: string}
        username: {type: string}
        language: {type: string}
        timezone: {type: string}
        quiet_hours: {type: string, description: "Such as 22:00-08:00, or off."}
        attributes: {type: object, additionalProperties: {type: [string, number, boolean, "null"]}, description: Merged into those it has. An empty value removes one.}
        tags: {type: array, items: {type: string}, description: "The whole set, of up to 100. An empty list removes all. A tag has up to 64 characters and no comma, and is stored in lower case."}
        add_tags: {type: array, items: {type: string}, description: Added to those it has.}
        remove_tags: {type: array, items: {type: string}, description: Removed from those it has.}
    BatchItem:
      type: object
      additionalProperties: false
      required: [chat_id]
      properties:
        chat_id: {type: integer, format: int64}
        topics: {type: array, items: {type: string}, description: "The whole set of keys. An empty list unsubscribes. What this takes away, a later call or an import can give back."}
        consent: {type: string, description: How the chat agreed. Needed to add a topic.}
        consented_at: {type: [string, "null"], format: date-time, description: "When they agreed to `topics`. Only one that is later than their opt-out or erasure brings them back. It also dates a new subscription."}
        first_name: {type: string}
        last_name: {type: string}
        username: {type: string}
        language: {type: string}
        timezone: {type: string}
        quiet_hours: {type: string, description: "Such as 22:00-08:00, or off."}
        attributes: {type: object, additionalProperties: {type: [string, number, boolean, "null"]}, description: Merged into those it has. An empty value removes one.}
        tags: {type: array, items: {type: string}, description: "The whole set, of up to 100. An empty list removes all. A tag has up to 64 characters and no comma, and is stored in lower case."}
        add_tags: {type: array, items: {type: string}, description: Added to those it has.}
        remove_tags: {type: array, items: {type: string}, description: Removed from those it has.}
    BatchResult:
      type: object
      additionalProperties: false
      required: [saved, rejected, stayed_out]
      properties:
        saved: {type: integer, format: int64}
        rejected: {type: array, items: {$ref: "#/components/schemas/BatchRejection"}}
        stayed_out: {type: array, items: {$ref: "#/components/schemas/StayedOut"}, description: These count as saved.}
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
        consented_at: {type: string, format: date-time, description: "When they agreed, if an import or a `PUT` has said so. `at` is then when Sluice got the subscription."}
        thread_id: {type: integer, format: int64, description: "The thread of the chat that copies go to. Left out for the chat itself, and for a forum's General."}
    SubscriberEvent:
      type: object
      additionalProperties: false
      required: [at, kind, topic, source, note]
      properties:
        at: {type: string, format: date-time}
        kind: {type: string, enum: [subscribed, unsubscribed, opted_out, blocked, unreachable, restored, changed, moved, started]}
        topic: {type: string}
        source: {$ref: "#/components/schemas/ConsentSource"}
        note: {type: string, description: "The consent note, what changed, the cause, or a start's parameter."}
    GrowthDay:
      type: object
      additionalProperties: false
      description: Each count is of chats that came to be subscribed and reachable, or ceased to be.
      required: [date, joins, imported, returned, leaves, removed_by_import, blocked, unreachable, erased, change]
      properties:
        date: {type: string}
        joins: {type: integer, format: int64, description: Subscribed in the chat or through the API.}
        imported: {type: integer, format: int64}
        returned: {type: integer, format: int64, description: "Unblocked the bot, or were restored."}
        leaves: {type: integer, format: int64}
        removed_by_import: {type: integer, format: int64}
        blocked: {type: integer, format: int64}
        unreachable: {type: integer, format: int64}
        erased: {type: integer, format: int64}
        change: {type: integer, format: int64, description: "`joins`, `imported` and `returned`, less the others."}
    SubscriberPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {anyOf: [{$ref: "#/components/schemas/Departure"}, {$ref: "#/components/schemas/Subscriber"}]}}
        next: {type: string, description: Empty on the last page.}
        missing_erasures: {$ref: "#/components/schemas/MissingErasures"}
    MissingErasures:
      description: Only if `updated_since` is more than 30 days ago.
      type: object
      additionalProperties: false
      required: [before, message]
      properties:
        before: {type: string, format: date-time, description: Erasures before this time may be missing.}
        message: {type: string}
    GrowthDayPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/GrowthDay"}}
        next: {type: string, description: Empty on the last page.}
