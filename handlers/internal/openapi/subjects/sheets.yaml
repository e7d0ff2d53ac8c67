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
