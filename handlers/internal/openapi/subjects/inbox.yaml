tags:
  - {name: Inbox, description: "What people write to a bot in private, and the answers."}

paths:
  /conversations:
    get:
      operationId: listAllConversations
      tags: [Inbox]
      x-role: support
      summary: List the conversations of all bots
      parameters:
        - {name: bot_id, in: query, schema: {type: integer, format: int64}, description: Only this bot.}
        - {name: state, in: query, schema: {type: string, enum: [open, closed]}, description: Both by default.}
        - {name: assignee, in: query, schema: {type: string}, description: "`me` for the token's owner, `nobody`, or a user's id."}
        - {name: unread, in: query, schema: {type: boolean}, description: Only the unread ones.}
        - {name: order, in: query, schema: {type: string, enum: [newest, oldest], default: newest}, description: "By when it began to wait, or was closed or reopened. Further messages do not move it."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /conversations/counts:
    get:
      operationId: countConversations
      tags: [Inbox]
      x-role: support
      summary: Count the open conversations
      description: "Each count stops at 1,000."
      parameters:
        - {name: bot_id, in: query, schema: {type: integer, format: int64}, description: Only this bot.}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationCounts"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /conversations/assignees:
    get:
      operationId: listAssignees
      tags: [Inbox]
      x-role: support
      summary: List the users to whom a conversation can be assigned
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/AssigneePage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listConversations
      tags: [Inbox]
      x-role: support
      summary: List a bot's conversations
      parameters:
        - {name: state, in: query, schema: {type: string, enum: [open, closed]}, description: Both by default.}
        - {name: assignee, in: query, schema: {type: string}, description: "`me` for the token's owner, `nobody`, or a user's id."}
        - {name: unread, in: query, schema: {type: boolean}, description: Only the unread ones.}
        - {name: order, in: query, schema: {type: string, enum: [newest, oldest], default: newest}, description: "By when it began to wait, or was closed or reopened. Further messages do not move it."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    get:
      operationId: getConversation
      tags: [Inbox]
      x-role: support
      summary: Read a conversation
      description: "404 if the chat has written nothing."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Conversation"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}/messages:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    get:
      operationId: listConversationMessages
      tags: [Inbox]
      x-role: support
      summary: List a conversation's messages, newest first
      description: "It marks nothing as read. Support's reading is audited. Send its `Sluice-Seen` back with an answer or a close, and that is refused if anyone has written meanwhile."
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationMessagePage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    post:
      operationId: answerConversation
      tags: [Inbox]
      x-role: support
      summary: Answer the chat
      description: "It goes through the gate as a direct message, and needs no subscription. The same key gives the same message; with another chat or text it is a 409."
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}, description: "Required. Up to 255 characters, unique among the bot's answers."}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ConversationAnswer"}}}
      responses:
        "202":
          description: Queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationMessage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}/messages/{id}/file:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: downloadConversationFile
      tags: [Inbox]
      x-role: support
      summary: Download a message's file
      description: "Fetches it from Telegram and passes it on. A file of over 20 MB is 413, and one that Telegram no longer has is 404. Only a picture, a sound or a film has a type other than `application/octet-stream`."
      parameters:
        - {name: download, in: query, description: Has a browser save it in any case., schema: {type: boolean}}
      responses:
        "200":
          description: The file.
          content: {"*/*": {}}
        "206":
          description: The part that a `Range` header asked for.
          content: {"*/*": {}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}/read:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    post:
      operationId: markConversationRead
      tags: [Inbox]
      x-role: support
      summary: Mark a conversation as read
      description: "It stays unread if the person has written since that message."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ConversationRead"}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Conversation"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}/assign:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    post:
      operationId: assignConversation
      tags: [Inbox]
      x-role: support
      summary: Assign a conversation
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ConversationAssignment"}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Conversation"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}/close:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    post:
      operationId: closeConversation
      tags: [Inbox]
      x-role: support
      summary: Close a conversation
      description: "The person's next message reopens it."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Conversation"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}/reopen:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    post:
      operationId: reopenConversation
      tags: [Inbox]
      x-role: support
      summary: Reopen a conversation
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Conversation"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/conversations/{chat}/writing:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/chat"}]
    put:
      operationId: noteWriting
      tags: [Inbox]
      x-role: support
      summary: "Say that you are writing an answer, and learn who else is"
      description: "The others are told for 15 seconds."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ConversationWriting"}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/ConversationWriters"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    Conversation:
      type: object
      additionalProperties: false
      required: [bot_id, bot, chat_id, first_name, last_name, username, language, state, unread, waiting_since, assignee_id, assignee, dropped, last_message]
      properties:
        bot_id: {type: integer, format: int64}
        bot: {type: string, description: The bot's username.}
        chat_id: {type: integer, format: int64}
        first_name: {type: string}
        last_name: {type: string}
        username: {type: string}
        language: {type: string}
        state: {type: string, enum: [open, closed]}
        unread: {type: boolean, description: For the whole team.}
        waiting_since: {type: [string, "null"], format: date-time, description: Null once it is answered or closed.}
        assignee_id: {type: [integer, "null"], format: int64}
        assignee: {type: string}
        dropped: {type: integer, format: int64, description: "Messages that were not stored, because the chat wrote more than 1,000 in a day."}
        last_message:
          type: object
          additionalProperties: false
          required: [id, direction, kind, text, at]
          properties:
            id: {type: integer, format: int64}
            direction: {type: string, enum: [in, out]}
            kind: {$ref: "#/components/schemas/ConversationMessageKind"}
            text: {type: string, description: The first 200 characters.}
            at: {type: string, format: date-time}
            author: {type: string, description: Of an answer.}
            status: {type: string, description: "Of an answer's delivery."}
    ConversationPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Conversation"}}
        next: {type: string, description: Empty on the last page.}
    ConversationMessageKind:
      description: "`other` is whatever Sluice cannot show, such as a poll."
      type: string
      enum: [text, photo, document, voice, audio, video, video_note, animation, sticker, location, contact, other]
    ConversationMessage:
      type: object
      additionalProperties: false
      required: [id, direction, kind, text, at, edited_at, forwarded, broadcast_id]
      properties:
        id: {type: integer, format: int64}
        direction: {type: string, enum: [in, out]}
        kind: {$ref: "#/components/schemas/ConversationMessageKind"}
        text: {type: string, description: "Plain text. Also a caption, a sticker's emoji, or the details of a location or a contact."}
        at: {type: string, format: date-time}
        edited_at: {type: [string, "null"], format: date-time}
        forwarded: {type: boolean, description: The person passed on somebody else's message.}
        album: {type: string, description: The same for the messages of one album.}
        broadcast_id: {type: [integer, "null"], format: int64, description: "The broadcast whose copy an incoming message replies to, or else the last to reach the chat before it."}
        broadcast_name: {type: string}
        file:
          description: As the sender's app describes it.
          type: object
          additionalProperties: false
          required: [name, mime, size]
          properties:
            name: {type: string}
            mime: {type: string}
            size: {type: integer, format: int64, description: "Bytes, or 0 if it is not known."}
        author: {type: string, description: The user or token that answered.}
        fate:
          description: Where an answer's delivery stands.
          type: object
          additionalProperties: false
          required: [delivery_id, status, reason, detail]
          properties:
            delivery_id: {type: integer, format: int64}
            status: {type: string, description: "As a delivery's. `unknown` is never sent again by itself."}
            reason: {type: string}
            detail: {type: string, description: Telegram's words.}
    ConversationMessagePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ConversationMessage"}}
        next: {type: string, description: Empty on the last page.}
    ConversationCounts:
      type: object
      additionalProperties: false
      required: [open, unread, mine, unassigned]
      properties:
        open: {type: integer}
        unread: {type: integer}
        mine: {type: integer, description: Assigned to the token's owner.}
        unassigned: {type: integer}
    ConversationAnswer:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        text: {type: string, description: "Up to 4,096 characters, which arrive as written: no HTML and no placeholders."}
        close: {type: boolean, description: Closes the conversation too.}
    ConversationRead:
      type: object
      additionalProperties: false
      required: [message_id]
      properties:
        message_id: {type: integer, format: int64, description: The newest message that was read.}
    ConversationAssignment:
      type: object
      additionalProperties: false
      properties:
        user_id: {type: [integer, "null"], format: int64, description: Null for nobody.}
    ConversationWriting:
      type: object
      additionalProperties: false
      properties:
        writing: {type: boolean}
    ConversationWriters:
      type: object
      additionalProperties: false
      required: [others]
      properties:
        others: {type: array, items: {type: string}, description: The names of the others who are writing an answer now.}
    Assignee:
      type: object
      additionalProperties: false
      required: [id, name]
      properties:
        id: {type: integer, format: int64}
        name: {type: string}
    AssigneePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Assignee"}}
        next: {type: string, description: Empty on the last page.}
