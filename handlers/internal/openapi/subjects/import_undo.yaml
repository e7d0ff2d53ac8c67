paths:
  /imports/{id}/undo:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: planImportUndo
      tags: [Imports]
      x-role: operator
      summary: Count what undoing an import would do
      description: "For an import that has been `done` or `failed` for up to 30 days. It changes nothing, and reads every chat that the import changed, which takes about as long as a dry run."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/ImportUndoPlan"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    post:
      operationId: undoImport
      tags: [Imports]
      x-role: operator
      summary: Undo an import
      description: "It leaves whatever the person, support, a script or a later import has set since. Poll the import until `undo.status` is `done`; its own `status` stays. Asking twice undoes it once."
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                opt_outs: {type: boolean, description: "Also take back the opt-outs and blocks that the file recorded. A person's own always stand."}
                reason: {type: string, maxLength: 500, description: "Why those were a mistake. Required with `opt_outs`."}
      responses:
        "200":
          description: The import, with its `undo`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    ImportUndoCounts:
      type: object
      additionalProperties: false
      description: Chats. One may be in several counts, and an erased one is in none.
      required: [unsubscribed, resubscribed, details_restored, opt_outs_taken_back, opt_outs_kept, left_for_choice, left_for_script, left_for_import]
      properties:
        unsubscribed: {type: integer, format: int64, description: Lose a subscription that the import gave. That is no opt-out.}
        resubscribed: {type: integer, format: int64, description: Get back a subscription that a mirror removed.}
        details_restored: {type: integer, format: int64, description: "Get back their earlier details: none, if the import added the chat."}
        opt_outs_taken_back: {type: integer, format: int64}
        opt_outs_kept: {type: integer, format: int64, description: "Are out by the file's word alone, and stay so."}
        left_for_choice: {type: integer, format: int64, description: "Keep something of the import, because the person or support has chosen since."}
        left_for_script: {type: integer, format: int64, description: "The same, because a script, the console, a link or an answer button has set it since."}
        left_for_import: {type: integer, format: int64, description: "The same, because a later import has."}
    ImportUndoPlan:
      type: object
      additionalProperties: false
      required: [counts, can_take_back_opt_outs, limits]
      properties:
        counts: {$ref: "#/components/schemas/ImportUndoCounts"}
        can_take_back_opt_outs: {type: boolean, description: "`opt_outs` would take back those that are counted as `opt_outs_kept`, and the file's word on any that it only repeats."}
        limits: {type: array, items: {type: string}, description: What cannot be restored.}
    ImportUndo:
      type: object
      additionalProperties: false
      description: An import has this once its undo has begun.
      required: [status, percent, counts, repeatable, reason, started_by, started_at, finished_at]
      properties:
        status: {type: string, enum: [running, done]}
        percent: {type: integer, format: int64}
        counts: {$ref: "#/components/schemas/ImportUndoCounts"}
        repeatable: {type: boolean, description: "A later import has been undone since, so undoing this one again may do more."}
        reason: {type: string, description: "Why its opt-outs were taken back. Empty if they were not."}
        started_by: {type: string}
        started_at: {type: string, format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
