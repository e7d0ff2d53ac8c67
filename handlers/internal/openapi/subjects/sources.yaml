tags:
  - {name: Sources, description: "A source is the parameter of a `/start`. A link gives one a name, a topic to offer and tags to set."}

paths:
  /bots/{bot}/sources:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listSources
      tags: [Sources]
      x-role: operator
      summary: Count the people of each source
      description: "Links that are not archived come first, and then the largest sources. Each page is counted anew, so a source whose rank changes meanwhile can be missed or come twice."
      parameters:
        - {name: search, in: query, schema: {type: string}, description: "Part of a parameter, or of the name of its link or topic, in any case."}
        - {name: parameter, in: query, schema: {type: string}, description: "One parameter, exactly."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/SourcePage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/links:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listLinks
      tags: [Sources]
      x-role: operator
      summary: List the links
      description: "The newest come first."
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/StartLinkPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    post:
      operationId: addLink
      tags: [Sources]
      x-role: operator
      summary: Add a link
      description: "409 if another link has the name or the parameter, or a topic has the parameter as its key."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewStartLink"}}}
      responses:
        "201":
          description: Created.
          content: {application/json: {schema: {$ref: "#/components/schemas/StartLink"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/links/{id}:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: getLink
      tags: [Sources]
      x-role: operator
      summary: Read a link
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/StartLink"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    patch:
      operationId: editLink
      tags: [Sources]
      x-role: operator
      summary: Edit a link
      description: "What is left out stays. The parameter never changes."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/StartLinkChanges"}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/StartLink"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/links/{id}/archive:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
    post:
      operationId: archiveLink
      tags: [Sources]
      x-role: operator
      summary: Archive a link
      description: "It offers no topic and sets no tag. Whoever follows it is still counted."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/StartLink"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/links/{id}/restore:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
    post:
      operationId: restoreLink
      tags: [Sources]
      x-role: operator
      summary: Bring an archived link back
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/StartLink"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    StartLink:
      type: object
      additionalProperties: false
      required: [id, bot_id, parameter, name, topic, tags, archived, created_at, url, group_url]
      properties:
        id: {type: integer, format: int64}
        bot_id: {type: integer, format: int64}
        parameter: {type: string}
        name: {type: string, maxLength: 100, description: No two links of a bot share one.}
        topic: {type: string, description: "The key of the topic that it offers, or empty for the welcome."}
        tags: {type: array, items: {type: string}, description: Those that it sets.}
        archived: {type: boolean}
        created_at: {type: string, format: date-time}
        url: {type: string, description: "The t.me address to share. Empty in the sandbox."}
        group_url: {type: string, description: "The address that adds the bot to a group. Empty in the sandbox."}
    NewStartLink:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        parameter: {type: string, description: "Up to 64 Latin letters, digits, hyphens or underscores. Case matters. Without it, one is made from the name."}
        name: {type: string, maxLength: 100, description: No two links of a bot share one.}
        topic: {type: string, description: "The key of the topic that it offers, or empty for the welcome."}
        tags: {type: array, items: {type: string}, description: Those that it sets.}
    StartLinkChanges:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, maxLength: 100, description: No two links of a bot share one.}
        topic: {type: string, description: "The key of the topic that it offers, or empty for the welcome."}
        tags: {type: array, items: {type: string}, description: Those that it sets.}
    StartLinkPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/StartLink"}}
        next: {type: string, description: Empty on the last page.}
    SourceFigures:
      type: object
      additionalProperties: false
      required: [parameter, link, topic, started, subscribed, active, after_7_days, after_30_days, returned]
      properties:
        parameter: {type: string}
        link: {oneOf: [{$ref: "#/components/schemas/StartLink"}, {type: "null"}]}
        topic: {type: string, description: "The key of the topic whose own link this is, or empty."}
        started: {type: integer, format: int64, description: The chats whose `source` it is.}
        subscribed: {type: integer, format: int64, description: Those of them that have had a topic since.}
        active: {type: integer, format: int64, description: Those of them that are `active` now.}
        after_7_days: {$ref: "#/components/schemas/SourceStay"}
        after_30_days: {$ref: "#/components/schemas/SourceStay"}
        returned: {type: integer, format: int64, description: "Other chats, whose `last_source` it is."}
    SourceStay:
      type: object
      additionalProperties: false
      required: [old_enough, still_there]
      properties:
        old_enough: {type: integer, format: int64, description: Those that subscribed at least so many days ago.}
        still_there: {type: integer, format: int64, description: Those of them that were `active` so many days after subscribing.}
    SourcePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/SourceFigures"}}
        next: {type: string, description: Empty on the last page.}
