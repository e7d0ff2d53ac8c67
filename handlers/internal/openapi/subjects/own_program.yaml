tags:
  - {name: Your own program, description: For a bot whose updates go to another program.}

paths:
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
    get:
      operationId: listMessages
      tags: [Your own program]
      x-role: support
      summary: List direct messages, newest first
      description: "Support must give `chat_id` or `key`, gets no `message` or `values`, and is audited. Messages to erased people are left out."
      parameters:
        - {name: chat_id, in: query, schema: {type: integer, format: int64}, description: A group is found under its old and its new id.}
        - {name: key, in: query, schema: {type: string}, description: "The whole `key` or `Idempotency-Key`."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/DirectPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    post:
      operationId: sendMessage
      tags: [Your own program]
      x-role: operator
      summary: "Send a message through the gate, or an array of up to 1,000"
      description: "They go ahead of broadcasts, in order for each chat. The same key gives the same message; with another body it is a 409, or in an array a rejection."
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}, description: "Stands for the `key` of a single message, which needs one of the two. An array ignores it."}
      requestBody:
        required: true
        content:
          application/json:
            schema: {anyOf: [{$ref: "#/components/schemas/NewDirect"}, {type: array, items: {$ref: "#/components/schemas/NewDirect"}}]}
      responses:
        "202":
          description: "Queued. An array is answered with a `DirectBatch`."
          content: {application/json: {schema: {anyOf: [{$ref: "#/components/schemas/DirectBatch"}, {$ref: "#/components/schemas/Delivery"}]}}}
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
      description: "The deadline is raised, never lowered. An admin can end a mistaken one."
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
    delete:
      operationId: endFloodWait
      tags: [Your own program]
      x-role: admin
      summary: End a mistaken flood wait
      description: "The bot sends again at once, at its full pace. If Telegram did ask for the wait, that can make it longer. With no wait it changes nothing, and a held bot stays held."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Gate"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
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
    NewDirect:
      type: object
      additionalProperties: false
      required: [chat_id]
      properties:
        key: {type: string, description: "Up to 255 characters, unique within the bot. Each message of an array needs one."}
        chat_id: {type: integer, format: int64}
        text: {type: string, description: "Telegram HTML with a subscriber's placeholders, which are filled at once. With media it is the caption, and may be left out."}
        buttons: {type: array, items: {type: array, items: {$ref: "#/components/schemas/WrittenButton"}}}
        media: {type: array, items: {$ref: "#/components/schemas/Media"}, description: "One file, or an album of up to ten."}
        topic: {type: [string, "null"], description: "A topic's key. The message is `cancelled` unless the chat is subscribed to it when its turn comes."}
        unsubscribe_button: {type: boolean, description: Needs a topic.}
        unsubscribe_label: {type: string}
        disable_link_preview: {type: boolean}
        silent: {type: boolean}
        protected: {type: boolean}
        expires_at: {type: [string, "null"], format: date-time, description: It is dropped if it still waits then.}
        strict: {type: boolean, default: true, description: "After a server error (5xx) the message becomes `unknown`. `false` retries it, at the risk of a duplicate."}
    DirectBatch:
      type: object
      additionalProperties: false
      required: [items, rejected]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Delivery"}, description: "Queued by this call, or by an earlier one with their key."}
        rejected: {type: array, items: {$ref: "#/components/schemas/BatchRejection"}}
    DirectPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Delivery"}}
        next: {type: string, description: Empty on the last page.}
