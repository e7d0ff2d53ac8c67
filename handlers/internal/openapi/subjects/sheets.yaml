tags:
  - {name: Sheets, description: "A sheet narrows one broadcast's audience to its rows, and its columns are placeholders. It subscribes nobody, and is frozen at the launch."}

paths:
  /broadcasts/{id}/sheet:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getSheet
      tags: [Sheets]
      x-role: support
      summary: Read a broadcast's sheet
      description: Without one it is 404.
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/SheetSummary"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    put:
      operationId: attachSheet
      tags: [Sheets]
      x-role: operator
      summary: Attach a CSV, JSON or xlsx file to a draft
      description: "The file is the raw body, up to 1 GiB and 10 million rows. It replaces any other, which raises the revision and voids an approval; the same file again changes nothing. A doubt gets 422, whose `field` names what is asked, and the draft keeps the sheet that it had. After the launch it is 409."
      parameters:
        - {name: file_name, in: query, schema: {type: string}}
        - {name: sheet, in: query, schema: {type: string}, description: "The name of a workbook's sheet."}
        - {name: encoding, in: query, schema: {type: string}, description: "The name of a text file's encoding, such as `windows-1251`. Required if it is not UTF-8."}
        - {name: hidden, in: query, schema: {$ref: "#/components/schemas/ImportHiddenRows"}}
        - {name: chat_column, in: query, schema: {type: integer, minimum: 1}, description: The number of the column of chat ids. Read from the headings by default.}
        - {name: columns, in: query, schema: {type: string}, description: "In place of `chat_column`: the field of each column, as for an import. Any but `chat_id` and `ignore` makes a placeholder."}
        - {name: repeats, in: query, schema: {type: string, enum: [first, last, leave_out]}, description: Which row counts for a chat that has several with different values. Required if there is one.}
        - {name: null_words, in: query, schema: {type: string, enum: [empty, text], default: empty}, description: "What a cell such as `NULL`, `None` or `#N/A` is."}
      requestBody:
        required: true
        content: {"*/*": {}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/SheetSummary"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    delete:
      operationId: removeSheet
      tags: [Sheets]
      x-role: operator
      summary: Remove a draft's sheet
      description: "The draft then goes to its whole audience. It also ends `awaits_sheet`."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/sheet/report:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getSheetReport
      tags: [Sheets]
      x-role: support
      summary: Count the rows that get nothing, by cause
      description: "Before the start it is as things stand, and from then on as they stood at the start. `recipients` and `left_out` add up to `rows`."
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/SheetReport"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/sheet/rows:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listSheetRows
      tags: [Sheets]
      x-role: operator
      summary: List the rows, and why each gets nothing
      description: "The rows of erased people are counted in the report, and never listed."
      parameters:
        - {name: only, in: query, schema: {$ref: "#/components/schemas/RowChoice"}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/SheetRowPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/sheet/rows.csv:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: exportSheetRows
      tags: [Sheets]
      x-role: operator
      summary: Download the rows
      description: "After `line`, `chat_id`, `included`, `cause` and `reason` comes a column for each `row.NAME`."
      parameters:
        - {name: only, in: query, schema: {$ref: "#/components/schemas/RowChoice"}}
      responses:
        "200":
          description: A file.
          content: {text/csv: {}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/sheet/sample:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getRowSample
      tags: [Sheets]
      x-role: operator
      summary: Show the newest version as one row's chat gets it
      description: "If there is no such row it is 404."
      parameters:
        - {name: line, in: query, schema: {type: integer, format: int64}, description: "The first row from this line on. By default it is the first recipient's."}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/RowSample"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    Sheet:
      type: object
      additionalProperties: false
      description: A file that is attached to a broadcast.
      required: [id, file_name, rows, column_details, reading, attached_by, attached_at, pruned]
      properties:
        id: {type: integer, format: int64, description: A replacement has another.}
        file_name: {type: string}
        rows: {type: integer, format: int64, description: "The file's data rows, with those that get nothing."}
        column_details: {$ref: "#/components/schemas/SheetColumns"}
        reading: {$ref: "#/components/schemas/SheetReading"}
        attached_by: {type: string}
        attached_at: {type: string, format: date-time}
        pruned: {type: boolean, description: Retention has removed the rows.}
    SheetSummary:
      type: object
      additionalProperties: false
      required: [rows, recipients, columns, omitted, id, file_name, column_details, reading, attached_by, attached_at, pruned]
      properties:
        recipients: {type: integer, format: int64, description: "Who would get the broadcast now. From its start on, those who were confirmed."}
        columns: {type: array, items: {type: string}, description: "The names that `{{row.NAME}}` takes. The chat id has none."}
        omitted:
          type: object
          additionalProperties: {type: integer, format: int64}
          description: "The rows that the file itself rules out, by reason: `bad_id`, `hidden`, `erased`, `left`, `repeated` or `conflicting`."
        id: {type: integer, format: int64, description: A replacement has another.}
        file_name: {type: string}
        rows: {type: integer, format: int64, description: "The file's data rows, with those that get nothing."}
        column_details: {$ref: "#/components/schemas/SheetColumns"}
        reading: {$ref: "#/components/schemas/SheetReading"}
        attached_by: {type: string}
        attached_at: {type: string, format: date-time}
        pruned: {type: boolean, description: Retention has removed the rows.}
    SheetColumns:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name, heading, empty, null_words, longest]
        properties:
          name: {type: string, description: "As in `{{row.NAME}}`."}
          heading: {type: string}
          empty: {type: integer, format: int64, description: The cells without a value.}
          null_words: {type: integer, format: int64, description: "Those of them that had a word for none, such as `NULL` or `#N/A`."}
          longest: {type: integer, description: The characters of the longest value.}
    SheetReading:
      type: object
      additionalProperties: false
      description: How the file was read.
      required: [chat_column, chat_heading, sheet, encoding, includes_hidden, repeats, null_words]
      properties:
        chat_column: {type: integer, description: "The number of the column of chat ids, from 1."}
        chat_heading: {type: string}
        sheet: {type: string}
        encoding: {type: string}
        includes_hidden: {type: boolean}
        repeats: {type: string, enum: ["", first, last, leave_out]}
        null_words: {type: string, enum: [empty, text]}
    RowCause:
      type: string
      description: Why a row gets nothing. It is empty for a recipient's.
      enum: ["", erased, bad_id, hidden, left, repeated, conflicting, stranger, not_subscribed, unsubscribed, blocked, unreachable, language, segment, left_at_launch]
    RowChoice:
      type: string
      description: The rows of recipients, all that get nothing, or those of one cause.
      enum: [recipients, left_out, bad_id, hidden, left, repeated, conflicting, stranger, not_subscribed, unsubscribed, blocked, unreachable, language, segment, left_at_launch]
    SheetReport:
      type: object
      additionalProperties: false
      required: [rows, recipients, left_out]
      properties:
        rows: {type: integer, format: int64}
        recipients: {type: integer, format: int64}
        left_out:
          type: array
          description: Each row is counted under the first reason that applies.
          items:
            type: object
            additionalProperties: false
            required: [cause, reason, rows]
            properties:
              cause: {$ref: "#/components/schemas/RowCause"}
              reason: {type: string}
              rows: {type: integer, format: int64}
    SheetRow:
      type: object
      additionalProperties: false
      required: [line, chat_id, values, included, cause, reason, detail]
      properties:
        line: {type: integer, format: int64}
        chat_id: {type: [integer, "null"], format: int64, description: Null for a row without a usable id.}
        values: {type: object, additionalProperties: {type: string}, description: "The cells, by column. A row that the file itself rules out has none."}
        included: {type: boolean}
        cause: {$ref: "#/components/schemas/RowCause"}
        reason: {type: string}
        detail: {type: string, description: What is wrong with a bad id.}
    SheetRowPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/SheetRow"}}
        next: {type: string, description: Empty on the last page.}
    RowSample:
      type: object
      additionalProperties: false
      required: [line, chat_id, values, included, cause, reason, detail, previous, next, language, message, problem]
      properties:
        line: {type: integer, format: int64}
        chat_id: {type: [integer, "null"], format: int64, description: Null for a row without a usable id.}
        values: {type: object, additionalProperties: {type: string}, description: "The cells, by column. A row that the file itself rules out has none."}
        included: {type: boolean}
        cause: {$ref: "#/components/schemas/RowCause"}
        reason: {type: string}
        detail: {type: string, description: What is wrong with a bad id.}
        previous: {type: integer, format: int64, description: "The line of the recipient before, or 0."}
        next: {type: integer, format: int64, description: "The line of the recipient after, or 0."}
        language: {type: string, description: The chat's own.}
        message: {$ref: "#/components/schemas/Message"}
        problem: {type: string, description: "Why the row cannot be sent this version, if it cannot."}
