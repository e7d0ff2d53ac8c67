tags:
  - {name: Drafts, description: "Write, preview, count and launch."}

paths:
  /broadcasts:
    get:
      operationId: listBroadcasts
      tags: [Drafts]
      x-role: support
      summary: List the broadcasts
      parameters:
        - {name: search, in: query, schema: {type: string}, description: Part of a name.}
        - {name: status, in: query, schema: {type: string, enum: [draft, scheduled, preparing, running, paused, halted, completed, cancelled, corrected, recalled]}, description: "The last two find broadcasts that were corrected or recalled, whatever their status."}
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
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}, description: "Up to 255 characters, unique within the bot. A repeat answers with the first request's draft, and another body under the same key gets 409."}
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
      description: >-
        It takes the version that was confirmed, and of a draft the newest. Times, `paid` and `strict` start afresh, as do
        the preview and the approval. A topic, a rule or a callback button that the bot cannot have gets 422.
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}, description: "As for creating a draft. With another body, even one that names another bot, it gets 409."}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                bot_id: {type: integer, format: int64, description: "The bot of the new draft; by default the original's. The token must reach both."}
                topic: {type: string, description: "A topic of that bot; by default the one with the same key."}
                leave_out_received: {type: boolean, description: "Adds an `exclude` rule `received` for the original, which must have started."}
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
      parameters:
        - {name: line, in: query, schema: {type: integer, format: int64}, description: "The row of the sheet that fills it. By default that is the test account's own, or else the first recipient's."}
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
    delete:
      operationId: endApproval
      tags: [Drafts]
      x-role: operator
      summary: Withdraw your request for approval, or decline someone else's
      description: It also takes back an approval that no launch has used yet. 409 if there is none.
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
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
      description: A token acts for its owner. All tokens with no owner count as one person. Repeat the request's `revision` too, so that a later request with the same numbers gets 409.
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

components:
  schemas:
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
        strict: {type: boolean, description: "After a server error (5xx) a copy becomes `unknown`. `false` retries it, at the risk of a duplicate."}
        urgent: {type: boolean, description: Ignore quiet hours.}
        top_speed: {type: integer, format: int64, description: Messages a second. 0 means the bot's rate.}
        send_first: {type: boolean, description: Go ahead of the bot's other broadcasts.}
        canary_count: {type: integer, format: int64, description: Pause once so many copies have gone out.}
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
        strict: {type: boolean, default: true, description: "After a server error (5xx) a copy becomes `unknown`. `false` retries it, at the risk of a duplicate."}
        urgent: {type: boolean, description: Ignore quiet hours.}
        top_speed: {type: integer, format: int64, description: Messages a second. 0 means the bot's rate.}
        send_first: {type: boolean, description: Go ahead of the bot's other broadcasts.}
        canary_count: {type: integer, format: int64, description: Pause once so many copies have gone out.}
        canary_percent: {type: integer, format: int64, description: Pause after this share of them.}
        send_at: {type: string, description: "A wall-clock time such as 2030-01-31T09:00. Empty means at once."}
        send_zone: {type: string, description: "A zone's name, or `subscriber` for each one's own. Empty means the bot's."}
        expires_at: {type: [string, "null"], format: date-time, description: Ends whatever is still unsent.}
    Slowdown:
      type: object
      description: >-
        The main cause of a broadcast's sending less than its bot's rate, or nothing. Only reading one broadcast, or its
        progress, gives it. It is absent unless the broadcast is `preparing` or `running` and a cause is known.
      additionalProperties: false
      required: [cause, reason]
      properties:
        cause:
          type: string
          enum: [standby, bot_held, opt_outs_unheard, flood_wait, telegram_failing, quiet_hours, local_time, retries, preparing, awaiting_answers, top_speed, learned_limit, messages, amendments, other_broadcasts, updates_late, chat_limit, telegram_slow, database_slow, claims_failing, token_unreadable, setting_aside, no_sender]
        reason: {type: string, description: The same in plain sentences.}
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
        slowdown: {$ref: "#/components/schemas/Slowdown"}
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
        strict: {type: boolean, description: "After a server error (5xx) a copy becomes `unknown`. `false` retries it, at the risk of a duplicate."}
        urgent: {type: boolean, description: Ignore quiet hours.}
        top_speed: {type: integer, format: int64, description: Messages a second. 0 means the bot's rate.}
        send_first: {type: boolean, description: Go ahead of the bot's other broadcasts.}
        canary_count: {type: integer, format: int64, description: Pause once so many copies have gone out.}
        canary_percent: {type: integer, format: int64, description: Pause after this share of them.}
        send_at: {type: string, description: "A wall-clock time such as 2030-01-31T09:00. Empty means at once."}
        send_zone: {type: string, description: "A zone's name, or `subscriber` for each one's own. Empty means the bot's."}
        expires_at: {type: [string, "null"], format: date-time, description: Ends whatever is still unsent.}
        confirmed_recipients: {type: integer, format: int64}
        launched_by: {type: string, description: Who confirmed the launch or the schedule.}
        approval_declined_by: {type: string, description: "Who declined the last request for approval, until the next is made."}
        stars_spent: {type: integer, format: int64, description: The most that its paid messages have cost. This is what `stars_cap` limits.}
        starts_at: {type: [string, "null"], format: date-time}
        launched_at: {type: [string, "null"], format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
        stop_cause: {type: string, enum: ["", operator, canary, stars_cap, restored, content_refused, payment_refused, many_refusals, audience_grew, no_program], description: "Set while it is paused or halted. A cancelled one has `restored` if a restore lost its launch."}
        stop_reason: {$ref: "#/components/schemas/Reason"}
        stop_detail: {type: string, description: Telegram's words behind a halt.}
        corrected_version: {type: integer, format: int64}
        recalled: {type: boolean}
        pruned: {type: boolean, description: Retention has removed deliveries. The counts stay whole.}
        sheet: {$ref: "#/components/schemas/Sheet"}
        awaits_sheet: {type: boolean, description: "The draft was meant for a sheet and has none, as a duplicate is. Attach one, or say with `DELETE /broadcasts/{id}/sheet` that it needs none."}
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
      required: [version, recipients, by_language, by_zone, left_out, variants, free, paid, forecast, waves, outgrown]
      properties:
        version: {type: integer, format: int64}
        recipients: {type: integer, format: int64}
        by_language: {type: array, items: {$ref: "#/components/schemas/LanguageCount"}}
        by_zone: {type: array, items: {$ref: "#/components/schemas/ZoneCount"}}
        left_out: {type: array, items: {$ref: "#/components/schemas/ExclusionCount"}}
        variants: {type: array, items: {$ref: "#/components/schemas/VariantCount"}}
        free: {$ref: "#/components/schemas/Cost"}
        paid: {anyOf: [{$ref: "#/components/schemas/Cost"}, {type: "null"}], description: Null unless the bot is paid.}
        forecast: {$ref: "#/components/schemas/Forecast"}
        waves:
          type: array
          items: {$ref: "#/components/schemas/Wave"}
          description: In order. Empty if there is no schedule and nobody waits for quiet hours. After the launch they count its copies.
        outgrown: {type: boolean, description: "It is scheduled, and the audience is over a tenth larger than was confirmed, so it will halt at its start."}
    Forecast:
      type: object
      description: When the unsent copies will go, and who will get none, if the broadcast is launched or resumed now and Telegram takes every copy.
      additionalProperties: false
      required: [reached, expired, over_cap, first_at, last_at, canary_at]
      properties:
        reached: {type: integer, format: int64, description: Those who will get it. A launch that reaches nobody is refused.}
        expired: {type: integer, format: int64, description: Those for whom it expires first.}
        over_cap: {type: integer, format: int64, description: Those who get it only if the Stars cap is raised.}
        first_at: {type: [string, "null"], format: date-time}
        last_at: {type: [string, "null"], format: date-time}
        canary_at: {type: [string, "null"], format: date-time, description: "Before the launch: when the canary will pause it. Later times take it to go on at once."}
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
        seconds: {type: integer, format: int64, description: The sending alone. The forecast includes the waits.}
        stars: {type: integer, format: int64}
    Wave:
      type: object
      additionalProperties: false
      required: [at, zones, recipients, expired, postponed, quiet_hours, gone]
      properties:
        expired: {type: integer, format: int64, description: Those of the recipients for whom the broadcast expires first.}
        quiet_hours: {type: boolean, description: It waits for their end.}
        gone: {type: boolean, description: These copies have gone already.}
        postponed: {type: boolean, description: "The local time had passed in these zones, so `at` is when their clocks next show it."}
        at: {type: string, format: date-time}
        zones: {type: array, items: {type: string}}
        recipients: {type: integer, format: int64}
    Preflight:
      type: object
      additionalProperties: false
      required: [estimate, blockers, warnings, gap, needs_approval, samples]
      properties:
        samples:
          type: array
          description: Each variant that someone gets, with a real recipient's values. Empty below the operator role.
          items:
            type: object
            additionalProperties: false
            required: [language, chat_id, text]
            properties:
              language: {type: string}
              chat_id: {type: integer, format: int64}
              text: {type: string, description: Telegram HTML.}
        gap:
          type: object
          description: The recipients who lack a value that has no fallback. Any of them blocks the launch.
          additionalProperties: false
          required: [recipients, placeholders]
          properties:
            recipients: {type: integer, format: int64}
            placeholders: {type: array, items: {type: string}, description: Such as `attr.plan`.}
            lines: {type: array, items: {type: integer, format: int64}, description: The first five rows of the sheet in which a cell is missing.}
        estimate: {$ref: "#/components/schemas/Estimate"}
        blockers: {type: array, items: {type: string}, description: Each would make a launch fail.}
        warnings: {type: array, items: {type: string}}
        slips: {type: array, items: {$ref: "#/components/schemas/Slip"}, description: Each is among the warnings until it is fixed or accepted.}
        needs_approval: {type: boolean}
    Approval:
      type: object
      additionalProperties: false
      required: [broadcast_id, version, recipients, requester, requested_at, approver, approved_at]
      properties:
        broadcast_id: {type: integer, format: int64}
        version: {type: integer, format: int64}
        recipients: {type: integer, format: int64}
        revision: {type: integer, format: int64, description: The broadcast's.}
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
