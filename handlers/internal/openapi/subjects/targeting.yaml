paths:
  /bots/{bot}/audience/estimate:
    parameters: [{$ref: "#/components/parameters/bot"}]
    post:
      operationId: estimateAudience
      tags: [Subscribers]
      x-role: operator
      summary: Count an audience
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Audience"}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/AudienceEstimate"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/audience/attributes:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listAttributeNames
      tags: [Subscribers]
      x-role: operator
      summary: List the attributes that a rule can name
      description: The first 1,000 by alphabet, of those that the bot's subscribers have had. Names that differ only in case are one.
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/AttributeNamePage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/audience/values:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listRuleValues
      tags: [Subscribers]
      x-role: operator
      summary: List the values that a rule can take
      description: Of tags, sources, languages and an attribute's values, the 200 most common.
      parameters:
        - {name: kind, in: query, required: true, schema: {type: string, enum: [attribute, tag, source, answered, language, topic, chat_type, profile]}}
        - {name: broadcast_id, in: query, schema: {type: integer, format: int64}, description: "For the kind `answered`."}
        - {name: attribute, in: query, schema: {type: string}, description: "The name, in any case, for the kind `attribute`."}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/RuleValuePage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/segments:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listSegments
      tags: [Subscribers]
      x-role: operator
      summary: List the saved segments
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/SegmentPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    post:
      operationId: addSegment
      tags: [Subscribers]
      x-role: operator
      summary: Save a segment
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewSegment"}}}
      responses:
        "201":
          description: Created.
          content: {application/json: {schema: {$ref: "#/components/schemas/Segment"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /bots/{bot}/segments/{id}:
    parameters: [{$ref: "#/components/parameters/bot"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: getSegment
      tags: [Subscribers]
      x-role: operator
      summary: Read a segment
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Segment"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    put:
      operationId: replaceSegment
      tags: [Subscribers]
      x-role: operator
      summary: Replace a segment
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewSegment"}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Segment"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    delete:
      operationId: deleteSegment
      tags: [Subscribers]
      x-role: operator
      summary: Delete a segment
      responses:
        "204":
          description: Done.
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    AttributeNamePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {type: object, additionalProperties: false, required: [name], properties: {name: {type: string}}}}
        next: {type: string, description: Empty on the last page.}
    RuleValue:
      type: object
      additionalProperties: false
      required: [value, label]
      properties:
        value: {type: string}
        label: {type: string}
        chats: {type: integer, format: int64, description: "How many of the bot's chats have it, for a language or an attribute's value."}
    RuleValuePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/RuleValue"}}
        next: {type: string, description: Empty on the last page.}
    RuleCounts:
      type: object
      additionalProperties: false
      description: A count for each rule, in order. Those of a saved segment come first.
      required: [include, exclude]
      properties:
        include: {type: array, items: {$ref: "#/components/schemas/RuleCount"}}
        exclude: {type: array, items: {$ref: "#/components/schemas/RuleCount"}}
    RuleCount:
      type: object
      additionalProperties: false
      required: [rule, chats]
      properties:
        rule: {type: string, description: The rule in words.}
        chats: {type: integer, format: int64, description: "The topic's reachable subscribers who meet it, whatever the other rules say."}
        rules: {type: array, items: {$ref: "#/components/schemas/GroupedRuleCount"}, description: The counts of a group's rules.}
    GroupedRuleCount:
      type: object
      additionalProperties: false
      required: [rule, chats]
      properties:
        rule: {type: string}
        chats: {type: integer, format: int64}
    Audience:
      type: object
      additionalProperties: false
      properties:
        topic: {type: string, description: "A topic's key. Empty is refused, and never means everyone."}
        languages: {type: array, items: {type: string}, description: "Empty means every language. `pt` includes `pt-br`."}
        segment_id: {type: integer, format: int64, description: "A saved segment, whose rules are copied in."}
        include: {type: array, items: {$ref: "#/components/schemas/AudienceRule"}, description: A chat must meet all of these.}
        exclude: {type: array, items: {$ref: "#/components/schemas/AudienceRule"}, description: A chat must meet none of these.}
    AudienceRule:
      type: object
      additionalProperties: false
      required: [kind]
      properties:
        kind:
          type: string
          enum: [language, chat_type, topic, tag, source, attribute, profile, joined_since, joined_before, joined_within, wrote_within, received, not_received, answered, any]
          description: A field that the kind does not take is refused.
        attribute: {type: string, description: "The name, for `attribute`. Names and values match in any case."}
        compare:
          type: string
          enum: [contains, more_than, less_than, at_least, at_most, between, "on", after, before, on_or_after, on_or_before, within]
          description: "For `attribute`. `contains` and the comparisons of numbers take `values`, `within` takes `days`, and the others `date`. A value that is no number, or no date, meets none."
        values:
          type: array
          items: {type: string}
          description: "For `language`, `chat_type`, `topic`, `tag`, `source` (the first source), `attribute`, `profile` and `answered` (answer keys; none means any answer). A comparison of numbers takes one, and `between` two."
        date: {type: string, description: "Such as 2030-01-31, for `joined_since`, `joined_before` and a comparison of dates."}
        days: {type: integer, description: "From 1 to 36,500, for `joined_within`, `wrote_within` and the comparison `within`. They count back from the launch."}
        broadcast_id: {type: integer, format: int64, description: "For `answered` and the `received` kinds: a broadcast of this bot, or of another that the token reaches."}
        rules: {type: array, items: {$ref: "#/components/schemas/GroupedRule"}, description: "For `any`: a chat must meet one of them. They count towards the limit of 20 rules."}
    GroupedRule:
      type: object
      description: An `AudienceRule` of any kind but `any`, since groups do not nest.
      additionalProperties: false
      required: [kind]
      properties:
        kind: {type: string}
        attribute: {type: string}
        compare: {type: string}
        values: {type: array, items: {type: string}}
        date: {type: string}
        days: {type: integer}
        broadcast_id: {type: integer, format: int64}
    AudienceEstimate:
      type: object
      additionalProperties: false
      required: [recipients, by_language, by_zone, left_out, rules]
      properties:
        rules: {$ref: "#/components/schemas/RuleCounts"}
        recipients: {type: integer, format: int64}
        by_language: {type: array, items: {$ref: "#/components/schemas/LanguageCount"}}
        by_zone: {type: array, items: {$ref: "#/components/schemas/ZoneCount"}}
        left_out: {type: array, items: {$ref: "#/components/schemas/ExclusionCount"}}
    LanguageCount:
      type: object
      additionalProperties: false
      required: [language, recipients]
      properties:
        language: {type: string, description: Empty if it is not known.}
        recipients: {type: integer, format: int64}
    ZoneCount:
      type: object
      additionalProperties: false
      required: [timezone, recipients]
      properties:
        timezone: {type: string, description: Empty for the bot's.}
        recipients: {type: integer, format: int64}
    ExclusionCount:
      type: object
      additionalProperties: false
      required: [cause, reason, chats]
      properties:
        cause: {type: string, enum: [stranger, not_subscribed, unsubscribed, blocked, unreachable, late, language, segment]}
        reason: {type: string}
        chats: {type: integer, format: int64}
    NewSegment:
      type: object
      additionalProperties: false
      required: [name, audience]
      properties:
        name: {type: string}
        audience: {$ref: "#/components/schemas/Audience"}
    Segment:
      type: object
      additionalProperties: false
      required: [id, bot_id, name, audience, updated_at]
      properties:
        id: {type: integer, format: int64}
        bot_id: {type: integer, format: int64}
        name: {type: string}
        audience: {$ref: "#/components/schemas/Audience"}
        updated_at: {type: string, format: date-time}
    SegmentPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Segment"}}
        next: {type: string, description: Empty on the last page.}
