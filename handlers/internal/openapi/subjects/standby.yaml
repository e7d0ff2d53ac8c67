tags:
  - {name: Standby, description: "After a restore, a copy or a failover, an installation calls Telegram for nothing until an admin declares it the live one."}

paths:
  /standby:
    get:
      operationId: getStandby
      tags: [Standby]
      x-role: admin
      summary: See whether the installation is on standby, and why
      responses:
        "200":
          description: OK.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [standby, journal_until, lost_changes]
                properties:
                  standby:
                    type: [object, "null"]
                    description: Null for a live installation.
                    additionalProperties: false
                    required: [cause, since, data_as_of]
                    properties:
                      cause: {type: string, enum: [restored, copied, failed_over, rewound]}
                      since: {type: string, format: date-time}
                      data_as_of: {type: string, format: date-time, description: The last moment that the data knows of.}
                  journal_until: {type: [string, "null"], format: date-time, description: How far the old installation's journal in this server's data directory reaches. Null without one.}
                  lost_changes: {type: integer, description: Changes that the journals there hold and the database does not.}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /standby/go-live:
    post:
      operationId: goLive
      tags: [Standby]
      x-role: admin
      summary: Declare this installation the live one
      description: Stop the old installation first. One that is live already answers 409. The body may be 256 MB.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                ran_on: {type: boolean, default: true, description: False says that the old installation sent and heard nothing after `data_as_of`. It is refused if a journal shows otherwise.}
                journals: {type: array, items: {type: string}, description: The text of each of the old installation's journals.}
      responses:
        "200":
          description: It is live.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [resumed, paused, replayed, unknown, held, journal_until, bots_wait, tokens_suspended]
                properties:
                  resumed: {type: integer, description: Broadcasts that go on.}
                  paused: {type: integer, description: Broadcasts that wait for a person.}
                  replayed: {type: integer, description: Changes that came back from journals.}
                  unknown: {type: integer, description: Copies and direct messages that may have gone out already.}
                  held: {type: integer, description: Other deliveries that may have.}
                  journal_until: {type: [string, "null"], format: date-time, description: "Where the journals end, if they were needed and cover the lost time. Later opt-outs are not known."}
                  bots_wait: {type: boolean, description: "No journal covered the lost time, so each bot waits for its own release."}
                  tokens_suspended: {type: integer, description: The caller's own token may be among them.}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
