tags:
  - {name: Bots, description: "Connecting bots, their topics and test accounts."}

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
      description: "A disconnected bot comes back with its id, subscribers and settings. 409 if the bot is connected already, or if `updates` is not `off` and another program has its webhook, unless `take_over` is true."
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
    delete:
      operationId: disconnectBot
      tags: [Bots]
      x-role: admin
      summary: Disconnect a bot
      description: "Sluice forgets the token, cancels the bot's unfinished broadcasts, imports and messages, removes its own webhook and puts the earlier command menu back. It works with a revoked token. The history stays readable, opt-outs and erasures still work, and whatever would send is a 409."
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
      description: This also lifts the hold that a refused token or a freeze caused.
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

  /bots/{bot}/go-on:
    parameters: [{$ref: "#/components/parameters/bot"}]
    post:
      operationId: goOnWithBot
      tags: [Bots]
      x-role: admin
      summary: Let broadcasts go on although opt-outs may be unheard
      description: "Ends the wait that the gate's `copies_wait` shows. 409 if that is now another than the one you give. With no wait it changes nothing."
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [cause]
              properties:
                cause: {$ref: "#/components/schemas/WaitCause"}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Bot"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    delete:
      operationId: holdBotAgain
      tags: [Bots]
      x-role: admin
      summary: Take back the choice to go on while updates fail
      description: "The broadcasts wait again until updates arrive. It changes nothing unless the gate's `going_on` is true."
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
                name_translations: {$ref: "#/components/schemas/Translations"}
                description_translations: {$ref: "#/components/schemas/Translations"}
                frequency_translations: {$ref: "#/components/schemas/Translations"}
                unlisted: {type: boolean, description: "The bot shows it only to its subscribers, and to those who come with its key or a link to it."}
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
      summary: Change a topic's words, or whether it is listed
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
                name_translations: {$ref: "#/components/schemas/Translations"}
                description_translations: {$ref: "#/components/schemas/Translations"}
                frequency_translations: {$ref: "#/components/schemas/Translations"}
                unlisted: {type: boolean, description: "The bot shows it only to its subscribers, and to those who come with its key or a link to it."}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Topic"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/topics/{key}/archive:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/key"}]
    post:
      operationId: archiveTopic
      tags: [Bots]
      x-role: operator
      summary: Archive a topic
      description: "The bot offers it no more, and it takes no new broadcast or import. It keeps its subscribers and its history. 409 while a broadcast to it is scheduled or under way, or an import into it runs."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Topic"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/topics/{key}/restore:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/key"}]
    post:
      operationId: restoreTopic
      tags: [Bots]
      x-role: operator
      summary: Bring an archived topic back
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

components:
  schemas:
    UpdateMode:
      description: "With `off`, Sluice only sends."
      type: string
      enum: [poll, webhook, "off"]
    Bot:
      type: object
      additionalProperties: false
      required: [id, telegram_id, username, name, rate, paid, reserved_rate, updates, sandbox, timezone, quiet_hours, approval_above, welcome_text, welcome_translations, stop_words, hear_forwarded_stop_words, inbox, acknowledge, acknowledgement, acknowledgement_translations, created_at, disconnected_at, gate, queued]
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
        welcome_translations: {$ref: "#/components/schemas/Translations"}
        stop_words: {type: array, items: {type: string}, description: "Words that act as /stop, beside the built-in ones."}
        hear_forwarded_stop_words: {type: boolean, description: "Stop words count although `updates` is `off`."}
        inbox: {type: boolean, description: "What people write in private is kept. Until it is set, it is on unless `updates` is `off`."}
        acknowledge: {type: boolean, description: "The bot says that a message has arrived, at most once a day for each chat."}
        acknowledgement: {type: string, description: "Plain text, up to 1,000 characters. Empty means the built-in phrase."}
        acknowledgement_translations: {$ref: "#/components/schemas/Translations"}
        created_at: {type: string, format: date-time}
        disconnected_at: {type: [string, "null"], format: date-time, description: Null while it is connected.}
        left_behind: {type: string, description: "Only in the answer to a disconnection: what Sluice could not undo at Telegram."}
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
        welcome_translations: {$ref: "#/components/schemas/Translations"}
        stop_words: {type: array, items: {type: string}, description: "The whole list of words that act as /stop, beside the built-in ones: up to 100, of 40 characters each."}
        hear_forwarded_stop_words: {type: boolean, description: "Lets stop words count although `updates` is `off`. In the other modes they always do."}
        inbox: {type: boolean, description: "Keeps what people write in private. Once set, it no longer follows `updates`. Turning it off deletes nothing."}
        acknowledge: {type: boolean, description: Forwarded updates are never acknowledged.}
        acknowledgement: {type: string, description: "Plain text, up to 1,000 characters. Empty means the built-in phrase."}
        acknowledgement_translations: {$ref: "#/components/schemas/Translations"}
    Translations:
      description: "A text in other languages, by their codes: up to 50. A change replaces them all."
      type: object
      additionalProperties: {type: string}
    Gate:
      type: object
      additionalProperties: false
      required: [state, not_before, reason, pace, free_pace, slowed, copies_wait, going_on, standby]
      properties:
        state: {type: string, enum: [open, waiting, held, disconnected]}
        not_before: {type: [string, "null"], format: date-time, description: "The deadline, while it is waiting."}
        reason: {type: string, description: Empty while it is open.}
        pace: {type: number, description: Messages a second allowed now.}
        free_pace: {type: number, description: Those of them that need no Stars.}
        slowed: {type: boolean, description: The pace is still recovering from a flood wait.}
        copies_wait: {anyOf: [{$ref: "#/components/schemas/CopiesWait"}, {type: "null"}]}
        going_on: {type: boolean, description: An admin has let the broadcasts go on although the updates fail.}
        standby: {type: boolean, description: "Nothing passes, whatever the state, until the installation goes live."}
    CopiesWait:
      description: Why the bot's broadcasts send no copies, whatever the gate's state. Other messages go on.
      type: object
      additionalProperties: false
      required: [cause, since, reason]
      properties:
        cause: {$ref: "#/components/schemas/WaitCause"}
        since: {type: string, format: date-time, description: "When the trouble began; after a restore, the date of the backup."}
        reason: {type: string}
    WaitCause:
      description: "`catching_up` and `failing` end when updates arrive again. The others end only when an admin goes on."
      type: string
      enum: [catching_up, failing, updates_lost, restored, opt_out_failed]
    Diagnosis:
      type: object
      additionalProperties: false
      required: [healthy, summary, webhook, webhook_owner, former_webhook, polling_fault]
      properties:
        healthy: {type: boolean}
        summary: {type: string, description: "What an admin should do, if anything."}
        webhook: {$ref: "#/components/schemas/Webhook"}
        webhook_owner: {type: string, enum: [nobody, sluice, other]}
        former_webhook: {type: string, description: The host of the webhook that Sluice last took over from.}
        polling_fault: {anyOf: [{$ref: "#/components/schemas/PollingFault"}, {type: "null"}]}
    Webhook:
      type: object
      additionalProperties: false
      required: [url, pending_updates, last_error, last_error_at]
      properties:
        url: {type: string, description: "Empty if the bot has none. Of another program's, only the host."}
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
      required: [id, bot_id, key, name, description, frequency, name_translations, description_translations, frequency_translations, unlisted, archived]
      properties:
        archived: {type: boolean}
        id: {type: integer, format: int64}
        bot_id: {type: integer, format: int64}
        key: {type: string}
        name: {type: string}
        description: {type: string}
        frequency: {type: string}
        name_translations: {$ref: "#/components/schemas/Translations"}
        description_translations: {$ref: "#/components/schemas/Translations"}
        frequency_translations: {$ref: "#/components/schemas/Translations"}
        unlisted: {type: boolean, description: "The bot shows it only to its subscribers, and to those who come with its key or a link to it."}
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
