# What every subject shares. The tags, paths and schemas are in subjects/.
openapi: 3.1.0
info:
  title: Sluice API
  version: "1"
  description: |-
    Whatever the console does, a script can do, under the same rules and with the same audit log.

    Send a token as `Authorization: Bearer TOKEN`. Each operation states the least role that may call it, as `x-role`.

    A list answers with `items` and `next`. Pass `next` as `after` until it is empty.

    An answer that is one record, such as a broadcast or a bot, has the header `Sluice-Seen`. Send it back unchanged with a change to that record, and the change is refused with 409 if the record is no longer as you read it.

    An error is an RFC 9457 problem document. Unknown JSON fields and query parameters are refused by name, and a body may have 1 MiB unless its route allows more.
servers:
  - url: /api/v1
security:
  - token: []

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    bot: {name: bot, in: path, required: true, schema: {type: integer, format: int64}, description: "The bot's id in Sluice, not in Telegram."}
    id: {name: id, in: path, required: true, schema: {type: integer, format: int64}}
    chat: {name: chat, in: path, required: true, schema: {type: integer, format: int64}, description: A Telegram chat id.}
    key: {name: key, in: path, required: true, schema: {type: string}, description: A topic's key.}
    version: {name: version, in: path, required: true, schema: {type: integer}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}, description: "Up to 1,000, and 100 by default."}
    after: {name: after, in: query, schema: {type: string}, description: "The `next` of the page before."}
  responses:
    Refusal:
      description: 401 for a bad token, 403 for too low a role or another bot, 404 for no such thing, 409 for a wrong state, 413 for too large, 422 for bad input.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Fault:
      description: 503 if Telegram did not answer or the request took too long, 500 for a fault in Sluice.
      headers:
        Retry-After: {schema: {type: integer}, description: "Seconds to wait, if Sluice was too busy with counts, reports or exports. Nothing was changed."}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Problem:
      description: The body of every error.
      type: object
      additionalProperties: false
      required: [type, title, status, detail, request_id]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: "The cause, in a sentence fit to show to a person."}
        field: {type: string, description: "The input at fault, if one is."}
        request_id: {type: string, description: Finds the request in Sluice's log.}
