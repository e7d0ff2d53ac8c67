tags:
  - {name: Answers, description: "What people answered by a broadcast's answer buttons."}

paths:
  /broadcasts/{id}/results:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getResults
      tags: [Answers]
      x-role: support
      summary: Count the people who gave each answer
      description: It costs the same at any size, and has every tap that Sluice has stored.
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/answers/close:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: closeAnswers
      tags: [Answers]
      x-role: operator
      summary: Close the answers of a launched broadcast
      description: Later taps change nothing, and are told so. Closing twice is harmless.
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/answers/open:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: openAnswers
      tags: [Answers]
      x-role: operator
      summary: Open them again
      description: They stay open until the message's closing time if that is still to come, and otherwise until they are closed. A recalled broadcast is refused.
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    Results:
      type: object
      additionalProperties: false
      required: [answers, answers_open, answers_close_at]
      properties:
        answers: {type: object, additionalProperties: {type: integer, format: int64}, description: "By key, the people whose latest answer it is. Every key that went out is there, zero too."}
        answers_open: {type: boolean, description: Whether a tap would count.}
        answers_close_at: {type: [string, "null"], format: date-time, description: When the answers closed or will close. Null if there is no such time.}
    GivenAnswer:
      type: object
      additionalProperties: false
      required: [broadcast_id, broadcast_name, answer, label, at]
      properties:
        broadcast_id: {type: integer, format: int64}
        broadcast_name: {type: string}
        answer: {type: string, description: The key.}
        label: {type: string, description: "The button's, in the default language."}
        at: {type: string, format: date-time}
