tags:
  - {name: Reports, description: "What became of a broadcast, or of one chat's copy."}

paths:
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
        - {name: chat, in: query, required: true, schema: {type: string}, description: "A chat id, a username, a t.me or tg:// link, the key of a direct message, or the whole value of an attribute. A value that more than three people have is a 422."}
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

components:
  schemas:
    Verdict:
      type: object
      additionalProperties: false
      required: [broadcast_id, broadcast_name, launched_at, status, explanation, next]
      properties:
        broadcast_id: {type: integer, format: int64}
        broadcast_name: {type: string}
        launched_at: {type: [string, "null"], format: date-time}
        status: {type: string, enum: [pending, sending, retry, sent, failed, unknown, held, unsubscribed, expired, cancelled, excluded]}
        amendment: {$ref: "#/components/schemas/Fate"}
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
        amendment: {$ref: "#/components/schemas/Fate"}
        explanation: {type: string}
        next: {type: string, description: What a person can do about it.}
        delivery: {anyOf: [{$ref: "#/components/schemas/Delivery"}, {type: "null"}]}
        answer: {$ref: "#/components/schemas/GivenAnswer"}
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
      required: [bot, chat_id, subscriber, recipient, recent, direct_messages, other_bots, matches, named]
      properties:
        bot: {$ref: "#/components/schemas/BotName"}
        chat_id: {type: integer, format: int64}
        subscriber: {anyOf: [{$ref: "#/components/schemas/Subscriber"}, {type: "null"}]}
        recipient: {anyOf: [{$ref: "#/components/schemas/Recipient"}, {type: "null"}], description: Null if the bot has launched and scheduled nothing.}
        recent: {type: array, items: {$ref: "#/components/schemas/Verdict"}, description: "The bot's other broadcasts, the scheduled ones first."}
        direct_messages: {type: array, items: {$ref: "#/components/schemas/DirectVerdict"}, description: "The chat's latest ten, newest first, after the one that was found by its key."}
        other_bots: {type: array, items: {$ref: "#/components/schemas/BotName"}, description: These know the chat too.}
        matches: {type: array, items: {$ref: "#/components/schemas/Match"}, description: "The chats that were found by a key or by an attribute."}
        named: {type: boolean, description: "Whether `chat` was this chat's id or username. If not, the answer is about the first of the `matches`."}
    Match:
      type: object
      additionalProperties: false
      required: [bot, chat_id, name]
      properties:
        bot: {$ref: "#/components/schemas/BotName"}
        chat_id: {type: integer, format: int64}
        name: {type: string}
        attribute: {type: string, description: The attribute that has the value.}
        message_id: {type: integer, format: int64, description: The id of the direct message that has the key.}
    DirectVerdict:
      type: object
      additionalProperties: false
      required: [id, key, status, changed_at, explanation]
      properties:
        id: {type: integer, format: int64}
        key: {type: string}
        topic: {type: string}
        message: {$ref: "#/components/schemas/Message", description: Left out for support.}
        status: {$ref: "#/components/schemas/DeliveryStatus"}
        changed_at: {type: string, format: date-time}
        explanation: {type: string}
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
