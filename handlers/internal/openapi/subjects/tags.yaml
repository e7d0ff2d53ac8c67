tags:
  - {name: Tags, description: "A `PUT` sets the tags of one subscriber. A tagging changes those of many, in the background."}

paths:
  /bots/{bot}/tags:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listTags
      tags: [Tags]
      x-role: operator
      summary: List the tags in use
      description: "The 1,000 most used, with how many chats of any status have each."
      parameters:
        - {name: search, in: query, schema: {type: string}, description: Only tags that contain this.}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/TagCountPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/taggings:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listTaggings
      tags: [Tags]
      x-role: operator
      summary: List the taggings of the last 30 days, newest first
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/TaggingPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    post:
      operationId: startTagging
      tags: [Tags]
      x-role: operator
      summary: Add or remove tags in bulk
      description: "It is for those who match now, and gets 409 unless their number is within 1% of `subscribers`. Poll it until it is `done`."
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string}, description: "Up to 255 characters, unique within the bot. A repeat answers with the first request's tagging, and another change under the same key gets 409."}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/TaggingRequest"}}}
      responses:
        "202":
          description: Queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Tagging"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/taggings/{id}:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: getTagging
      tags: [Tags]
      x-role: operator
      summary: Read a tagging
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Tagging"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/taggings/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
    post:
      operationId: cancelTagging
      tags: [Tags]
      x-role: operator
      summary: Stop a tagging
      description: "What it has changed stays. One that has ended is answered as it is."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Tagging"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/taggings/{id}/undo:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
    post:
      operationId: undoTagging
      tags: [Tags]
      x-role: operator
      summary: Take back what a tagging changed
      description: "It must have ended. Whoever had a tag before keeps it, and a tag that was given or removed again since is left alone. Asking again starts no second undo."
      responses:
        "200":
          description: The tagging that undoes it.
          content: {application/json: {schema: {$ref: "#/components/schemas/Tagging"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    TagCount:
      type: object
      additionalProperties: false
      required: [tag, subscribers]
      properties:
        tag: {type: string}
        subscribers: {type: integer, format: int64}
    TagCountPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/TagCount"}}
        next: {type: string, description: Empty on the last page.}
    TaggingRequest:
      type: object
      additionalProperties: false
      description: "The filters are those of the subscriber list. With none, it is for every chat of the bot."
      required: [subscribers]
      properties:
        add_tags: {type: array, items: {type: string}}
        remove_tags: {type: array, items: {type: string}}
        subscribers: {type: integer, format: int64, description: "The count that you confirm. `GET /bots/{bot}/subscribers/count` gives it for the same filters."}
        search: {type: string}
        status: {type: string}
        topic: {type: string}
        language: {type: string}
        segment_id: {type: integer, format: int64, description: "Those whom a saved segment reaches."}
        include: {type: array, items: {$ref: "#/components/schemas/AudienceRule"}, description: A chat must meet all of these.}
        exclude: {type: array, items: {$ref: "#/components/schemas/AudienceRule"}, description: A chat must meet none of these.}
    Tagging:
      type: object
      additionalProperties: false
      required: [id, bot_id, add_tags, remove_tags, chosen, status, waiting, subscribers, processed, changed, no_room, undo_of, undone_by, started_by, started_at, finished_at]
      properties:
        id: {type: integer, format: int64}
        bot_id: {type: integer, format: int64}
        add_tags: {type: array, items: {type: string}}
        remove_tags: {type: array, items: {type: string}}
        chosen: {type: string, description: "Whom it is for, in words."}
        status: {type: string, enum: [running, done, cancelled]}
        waiting: {type: boolean, description: "It is `running`, and held up by an earlier tagging or by a broadcast that is being prepared."}
        subscribers: {type: integer, format: int64}
        processed: {type: integer, format: int64, description: Those who have had their turn.}
        changed: {type: integer, format: int64, description: Those who gained or lost a tag.}
        no_room: {type: integer, format: int64, description: Those who had too many tags to gain one.}
        undo_of: {type: [integer, "null"], format: int64}
        undone_by: {type: [integer, "null"], format: int64, description: "Its undo, unless that was cancelled."}
        started_by: {type: string}
        started_at: {type: string, format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
    TaggingPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Tagging"}}
        next: {type: string, description: Empty on the last page.}
