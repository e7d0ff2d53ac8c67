tags:
  - {name: Sandbox, description: "A bot on the simulator, with made-up subscribers and a chat for its test account."}

paths:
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
              properties:
                text: {type: string, description: "Required, unless it is the caption of a `file`."}
                file: {$ref: "#/components/schemas/SandboxFile"}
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

  /sandbox/trouble:
    post:
      operationId: troubleSandbox
      tags: [Sandbox]
      x-role: operator
      summary: Make the simulated Telegram fail, or work again
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [trouble]
              properties:
                trouble: {$ref: "#/components/schemas/SandboxTrouble"}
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

components:
  schemas:
    SandboxFile:
      type: string
      description: A made-up file that the test account attaches.
      enum: [photo, document, voice]
    SandboxTrouble:
      type: string
      description: Lasts until it is replaced, or Sluice restarts.
      enum: [none, server_errors, proxy_refuses, unclear_flood, long_flood, lower_limit, slow_answers, odd_refusals, muted_chats, payment_refused, frozen]
    SandboxChat:
      type: object
      additionalProperties: false
      required: [chat_id, messages, notice, blocked, trouble, revision]
      properties:
        trouble: {$ref: "#/components/schemas/SandboxTrouble"}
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
        file: {$ref: "#/components/schemas/SandboxFile"}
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
