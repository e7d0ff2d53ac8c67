tags:
  - {name: Sending, description: "Steering a launched broadcast, and settling what is in doubt."}

paths:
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
      description: It goes past a canary only while `stop_cause` is `canary`. From any other stop, the broadcast still pauses there.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                version: {type: integer, format: int64, description: "Moves the unsent rest to this newer, previewed version."}
                paid: {type: boolean, description: "Only `false`, which sends the rest of a paid broadcast for free."}
                retry_refused: {type: boolean, default: true, description: "After a halt for `many_refusals`: queues the copies that failed as `unrecognised` again, behind the rest."}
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
      description: A change voids an approval. A scheduled broadcast that needed one gets 409, and must become a draft first.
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
                strict: {type: boolean, description: "Turning it on makes `unknown` the copies that wait for a retry after a server error."}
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
      description: "The columns `amendment` and `corrected_version` say what a correction or a recall has made of each."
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
      summary: List the exceptions of a correction or a recall
      description: "The edits or deletions that did not succeed, and, of the kind `copy`, each copy that may be in its chat and cannot be found."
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
        - {name: decided, in: query, schema: {type: boolean}, description: "Lists instead what was given up or marked as sent, which can be undone."}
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
        - {name: status, in: query, schema: {type: string, enum: [unknown, held, failed, sent]}, description: "The first two by default. `sent` goes with the reason `marked_sent`."}
        - {name: reason, in: query, schema: {$ref: "#/components/schemas/Reason"}}
        - {name: detail, in: query, schema: {type: string}}
        - {name: version, in: query, schema: {type: integer, format: int64}}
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
      summary: "Mark as sent, give up, send again or undo"
      description: "To decide only on the deliveries that you listed, send that list's `as_of`. With its `Sluice-Seen` header too, nothing is done unless all of them still wait."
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
                required: [decided, waits]
                properties:
                  decided: {type: integer, format: int64}
                  waits: {type: string, description: "Why what was queued again does not go at once, or empty."}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    DeliveryStatus:
      description: "An `unknown` send left and got no answer, or a server error. It is never repeated on its own."
      type: string
      enum: [pending, sending, retry, sent, failed, unknown, held, unsubscribed, expired, cancelled]
    DeliveryKind:
      type: string
      enum: [copy, preview, reply, direct, alert, edit, delete]
    Reason:
      description: Empty if there is nothing to explain.
      type: string
      enum: ["", blocked, kicked, deactivated, never_started, chat_not_found, chat_is_bot, no_rights, chat_moved, flood_wait, flood_without_wait, no_connection, upload_broke_off, timeout, answer_lost, answer_unclear, server_error, bad_markup, bad_length, bad_button, bad_media, token_refused, message_gone, cannot_edit, cannot_delete, unrecognised, sender_died, too_many_floods, partial_album, opted_out, not_subscribed, not_reachable, expired, cancelled, merged, quiet_hours, marked_sent, given_up, superseded, no_message_id, restored, disconnected, thread_closed, kind_refused, intercepted, bad_link, bot_frozen, paid_not_allowed, out_of_stars, missing_value, value_not_kept, unfit_value, no_program, erased, correction_halted]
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
        strict: {type: boolean, description: Only for a direct message.}
        key: {type: string, description: "The sender's key of a direct message."}
        topic: {type: string, description: The topic whose consent a direct message needs.}
        message: {$ref: "#/components/schemas/Message", description: "What a direct message says, with its placeholders filled."}
        index: {type: integer, format: int64, description: "Only in the answer to an array of direct messages: its place there, counted from 0."}
        values: {type: object, additionalProperties: {type: string}, description: "What the copy's placeholders were filled with, by name. A correction uses the same."}
        due_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        changed_at: {type: string, format: date-time}
        amendment: {$ref: "#/components/schemas/Fate"}
        corrected_version: {type: integer, format: int64, description: The version that the copy was last edited to.}
        album_items: {type: array, items: {$ref: "#/components/schemas/AlbumItem"}, description: "Only for the deletion of an album, once it has begun."}
    AlbumItem:
      type: object
      additionalProperties: false
      required: [message_id, deleted]
      properties:
        message_id: {type: integer, format: int64}
        deleted: {type: boolean}
        reason: {$ref: "#/components/schemas/Reason"}
        detail: {type: string, description: Telegram's words.}
    Fate:
      description: "What the correction or the recall in force has made of a copy. `partly` is for a chat that may hold a second copy, which Sluice cannot find, or that keeps some items of an album."
      type: string
      enum: [correction_waiting, corrected, partly_corrected, not_corrected, recall_waiting, recalled, partly_recalled, not_recalled]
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
        values: {type: object, additionalProperties: {type: string}, description: "What the copy's placeholders were filled with, by name. A correction uses the same."}
        due_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        changed_at: {type: string, format: date-time}
        amendment: {$ref: "#/components/schemas/Fate"}
        corrected_version: {type: integer, format: int64, description: The version that the copy was last edited to.}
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
        values: {type: object, additionalProperties: {type: string}, description: "What the copy's placeholders were filled with, by name. A correction uses the same."}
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
      required: [broadcast, gate, pace, seconds_left, idle_until, reasons, sent_again, amendment]
      properties:
        broadcast: {$ref: "#/components/schemas/Broadcast"}
        gate: {$ref: "#/components/schemas/Gate"}
        pace: {type: number, description: "Copies a second, over the last ten."}
        seconds_left: {type: integer, format: int64, description: "An estimate, and 0 unless it is sending."}
        idle_until: {type: [string, "null"], format: date-time, description: Set when every waiting copy is due later.}
        reasons: {type: array, items: {$ref: "#/components/schemas/ReasonGroup"}}
        sent_again: {type: integer, format: int64, description: "Copies that were sent again during a canary's pause, and have yet to go. Only pausing it holds them."}
        amendment: {anyOf: [{$ref: "#/components/schemas/Amendment"}, {type: "null"}], description: Set after a correction or a recall.}
    Amendment:
      type: object
      additionalProperties: false
      required: [kind, version, state, copies, without_message_id, counts, reasons, done]
      properties:
        kind: {type: string, enum: [edit, delete]}
        version: {type: integer, format: int64}
        state: {type: string, enum: [under_way, halted, done, done_with_exceptions], description: "A correction halts when Telegram refuses its content, or 50 edits in a row for an unrecognised reason."}
        copies: {type: integer, format: int64, description: "The copies that it applies to, with those that it cannot find."}
        without_message_id: {type: integer, format: int64, description: "Chats that may hold a copy that Sluice cannot find. They count as failed."}
        counts: {$ref: "#/components/schemas/Counts"}
        reasons: {type: array, items: {$ref: "#/components/schemas/ReasonGroup"}}
        done: {type: boolean, description: Nothing is left to try.}
    Reach:
      type: object
      additionalProperties: false
      required: [copies, unsent, without_message_id, too_old, unchangeable, from_versions]
      properties:
        copies: {type: integer, format: int64, description: "Sent or in flight, and can be found."}
        unsent: {type: integer, format: int64}
        without_message_id: {type: integer, format: int64, description: "Every chat that may hold a copy that Sluice cannot find: unknown, also if since given up, marked as sent, sent again or cancelled; or erased."}
        too_old: {type: integer, format: int64, description: Telegram no longer lets a bot delete these.}
        unchangeable: {type: array, items: {type: string}, description: What an edit has to leave as it is.}
        from_versions: {type: array, items: {type: integer, format: int64}, description: The versions that chats hold and a correction replaces.}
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
        status: {type: string, enum: [unknown, held, failed, sent], description: "The first two by default. `sent` goes with the reason `marked_sent`."}
        reason: {$ref: "#/components/schemas/Reason"}
        detail: {type: string}
        version: {type: integer, format: int64}
        as_of: {type: [string, "null"], format: date-time, description: "That of the list which you decide on. What has changed since is left alone."}
        decision: {type: string, enum: [mark_sent, give_up, send_again, undo], description: "Only an `unknown` copy or direct message can be marked as sent. `undo` takes a `delivery_id`, or the reason `given_up` or `marked_sent`."}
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
      required: [items, next, count, may_have_arrived, as_of]
      properties:
        count: {type: integer, format: int64, description: On all pages.}
        may_have_arrived: {type: integer, format: int64, description: Those for which sending again can make a duplicate.}
        as_of: {type: [string, "null"], format: date-time, description: The latest change among them.}
        items: {type: array, items: {$ref: "#/components/schemas/Case"}}
        next: {type: string, description: Empty on the last page.}
