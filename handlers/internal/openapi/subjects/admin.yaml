tags:
  - {name: Administration, description: "Users, tokens, the audit log and alerts."}

paths:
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
      description: Their tokens are revoked. Hand over first those that should go on working.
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
      description: Their tokens of a higher role are lowered to this one, for good. Hand over first those that should keep theirs.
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

  /users/{id}/tokens:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listUserTokens
      tags: [Administration]
      x-role: admin
      summary: List a user's tokens
      description: The active and suspended ones, which a removal would revoke.
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/TokenPage"}}}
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
                owner_id: {type: [integer, "null"], format: int64, description: "A user of at least its role. By default the owner of the calling token, if that has one."}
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

  /tokens/{id}/owner:
    parameters: [{$ref: "#/components/parameters/id"}]
    put:
      operationId: handOverToken
      tags: [Administration]
      x-role: admin
      summary: Hand a token over
      description: Its secret stays the same.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [owner_id]
              properties:
                owner_id: {type: integer, format: int64, description: A user of at least the token's role.}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /tokens/{id}/renew:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: renewToken
      tags: [Administration]
      x-role: admin
      summary: Renew a suspended token
      description: It works again, with the same secret. If its owner is gone, it passes to the caller's owner.
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Token"}}}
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

components:
  schemas:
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
      required: [id, name, hint, role, status, bot_id, owner_id, owner, created_by, created_at, expires_at, last_used_at]
      properties:
        id: {type: integer, format: int64}
        name: {type: string}
        hint: {type: string, description: The end of the secret.}
        role: {$ref: "#/components/schemas/Role"}
        status: {type: string, enum: [active, suspended, expired, revoked]}
        bot_id: {type: [integer, "null"], format: int64, description: Null means every bot.}
        owner_id: {type: [integer, "null"], format: int64, description: "The user whose removal revokes it, and whose role caps it."}
        owner: {type: [string, "null"], description: That user's name.}
        created_by: {type: string}
        created_at: {type: string, format: date-time}
        expires_at: {type: [string, "null"], format: date-time}
        last_used_at: {type: [string, "null"], format: date-time}
    IssuedToken:
      type: object
      additionalProperties: false
      required: [id, name, hint, role, status, bot_id, owner_id, owner, created_by, created_at, expires_at, last_used_at, secret]
      properties:
        id: {type: integer, format: int64}
        name: {type: string}
        hint: {type: string, description: The end of the secret.}
        role: {$ref: "#/components/schemas/Role"}
        status: {type: string, enum: [active, suspended, expired, revoked]}
        bot_id: {type: [integer, "null"], format: int64, description: Null means every bot.}
        owner_id: {type: [integer, "null"], format: int64, description: "The user whose removal revokes it, and whose role caps it."}
        owner: {type: [string, "null"], description: That user's name.}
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
      enum: [finished, halted, paused_itself, awaits_approval, needs_review, lane_held, long_wait, intake_failing, mirror_failed, conversations_waiting]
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
