tags:
  - {name: Imports, description: An import never undoes an opt-out or a block.}

paths:
  /bots/{bot}/imports:
    parameters: [{$ref: "#/components/parameters/bot"}]
    get:
      operationId: listImports
      tags: [Imports]
      x-role: operator
      summary: List the imports
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ImportPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    post:
      operationId: createImport
      tags: [Imports]
      x-role: operator
      summary: Import a CSV, JSON or xlsx file
      description: "The file is the raw body, up to 1 GiB. Its columns are `chat_id` and, optionally, `first_name`, `language`, `timezone`, `tags`, `source`, `consent_date` and others. A column that tells who left or blocked the bot is read, and a value in it that is unclear is refused until `meaning` settles it. Poll the import until it is `done` or `failed`."
      parameters:
        - {name: mode, in: query, schema: {$ref: "#/components/schemas/ImportMode"}}
        - {name: topic, in: query, schema: {type: string}, description: "Required to add or mirror. Without it, opt-outs are of every topic. To add each row to the topics in its `topics` column, give `*`."}
        - {name: consent, in: query, schema: {type: string}, description: How these people agreed. Required to add or mirror.}
        - {name: max_removed_percent, in: query, schema: {$ref: "#/components/schemas/ImportRemovalLimit"}}
        - {name: file_name, in: query, schema: {type: string}}
        - {name: sheet, in: query, schema: {type: string}}
        - {name: encoding, in: query, schema: {type: string}, description: "The name of a text file's encoding, such as `windows-1251`. Required if it is not UTF-8."}
        - {name: hidden, in: query, schema: {$ref: "#/components/schemas/ImportHiddenRows"}}
        - {name: columns, in: query, schema: {type: string}, description: "The field of each column, with commas between. Read from the headings by default."}
        - {name: meaning, in: query, schema: {type: array, items: {type: string}}, description: "`COLUMN:VALUE:MEANING`, as in `2:paused:left`. Repeat it for each value."}
        - {name: tags, in: query, schema: {type: string}, description: "Tags for everyone in the file, with commas between."}
        - {name: date_order, in: query, schema: {$ref: "#/components/schemas/ImportDateOrder"}}
        - {name: draft, in: query, schema: {type: boolean}, description: "Wait for a mapping, a check and a start."}
      requestBody:
        required: true
        content: {"*/*": {}}
      responses:
        "202":
          description: Queued.
          content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /imports/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getImport
      tags: [Imports]
      x-role: operator
      summary: Read an import
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /imports/{id}/mapping:
    parameters: [{$ref: "#/components/parameters/id"}]
    put:
      operationId: mapImport
      tags: [Imports]
      x-role: operator
      summary: Choose a draft's sheet, encoding, columns, meanings, tags and limit
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                sheet: {type: string}
                encoding: {type: string}
                hidden: {$ref: "#/components/schemas/ImportHiddenRows"}
                max_removed_percent: {$ref: "#/components/schemas/ImportRemovalLimit"}
                columns: {type: array, items: {$ref: "#/components/schemas/ImportField"}, description: One for each column of the file.}
                date_order: {$ref: "#/components/schemas/ImportDateOrder"}
                tags: {type: array, items: {type: string}, description: For everyone in the file. An empty list takes away those that were chosen.}
                meanings:
                  type: array
                  items:
                    type: object
                    additionalProperties: false
                    required: [column, value, meaning]
                    properties:
                      column: {type: integer, description: Counts from 1.}
                      value: {type: string}
                      meaning: {$ref: "#/components/schemas/ImportMeaning"}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /imports/{id}/check:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: checkImport
      tags: [Imports]
      x-role: operator
      summary: Try a draft without saving anyone
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /imports/{id}/start:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: startImport
      tags: [Imports]
      x-role: operator
      summary: Start a draft
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /imports/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/id"}]
    post:
      operationId: cancelImport
      tags: [Imports]
      x-role: operator
      summary: Cancel an import
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Import"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /imports/{id}/rejections:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listRejections
      tags: [Imports]
      x-role: operator
      summary: List the rejected rows, or those of another kind
      parameters:
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/ImportRowKind"}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/RejectionPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /imports/{id}/rejections.csv:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: exportRejections
      tags: [Imports]
      x-role: operator
      summary: Download the rejected rows, or those of another kind
      description: Rejected rows are whole, so the file can be mended and imported.
      parameters:
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/ImportRowKind"}}
      responses:
        "200":
          description: A file.
          content: {text/csv: {}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    ImportField:
      type: string
      enum: [chat_id, first_name, last_name, username, language, timezone, quiet_hours, chat_type, status, topics, attribute, attributes, ignore, tags, source, last_source, consent_date, subscribe_to]
      description: "`subscribe_to` subscribes a row to the topics that it names, and is only for `add`. `topics` subscribes to none: it passes over the rows that lack the import's topic."
    ImportDateOrder:
      type: string
      enum: [dmy, mdy, ymd]
      description: How the consent dates write a date such as 01/02/2024. By default the whole column tells. Where it cannot, such cells are left out and `noted`.
    ImportHiddenRows:
      type: string
      enum: [skip, include]
      description: What becomes of a workbook's hidden and filtered rows. They are skipped by default.
    ImportRowKind:
      type: string
      enum: [rejected, skipped, noted, changed, added, dropped, unknown]
      description: "`rejected` is the default. A `noted` row went in without some of its cells. A `changed` one gave a subscriber other details. A mirror lists the `added`, and the `dropped` whom its file lacks; an update the `unknown` chats. Of `changed`, `added` and `unknown` the first 1,000 are listed."
    ImportMode:
      type: string
      enum: [add, update, mirror, opt_out]
      description: "`add`, the default, subscribes the file's people. `update` only changes the details of known chats. `mirror` adds, clears the values of empty cells, and removes whoever an import or a script added and the file lacks. `opt_out` records that they left."
    ImportRemovalLimit:
      type: integer
      minimum: 0
      maximum: 100
      description: "Only for a mirror, and 10 unless it is given. One that would remove more than this percentage of `removable` fails, and changes nothing."
    ImportMeaning:
      type: string
      enum: [stays, left, left_topic, blocked, unreachable, skip, ""]
      description: "`left` is of every topic. `skip` subscribes nobody, and is no opt-out. Empty is unclear, and has to be settled."
    Import:
      type: object
      additionalProperties: false
      required: [id, bot_id, mode, topic, consent, file_name, status, layout, percent, imported, skipped, rejected, hidden, subscribed, opted_out, unknown, removed, dropped, removable, missing, noted, changed, tags_added, sources_added, topics_added, dates_added, error, created_by, created_at, finished_at]
      properties:
        id: {type: integer, format: int64}
        bot_id: {type: integer, format: int64}
        mode: {$ref: "#/components/schemas/ImportMode"}
        topic: {type: string, description: "Empty for opt-outs of every topic, for an update that names none, and where the file names the topics."}
        consent: {type: string}
        file_name: {type: string}
        status: {type: string, enum: [draft, checking, checked, running, done, failed], description: "The first three occur only with `draft=true`."}
        layout: {$ref: "#/components/schemas/ImportLayout"}
        percent: {type: integer, format: int64}
        imported: {type: integer, format: int64, description: "Good rows. With `skipped` and `rejected`, they add up to the file's rows, but for the headings."}
        skipped: {type: integer, format: int64, description: "Titles, ruled lines and hidden rows."}
        hidden: {type: integer, format: int64, description: Skipped rows that a workbook hides.}
        rejected: {type: integer, format: int64, description: Bad rows.}
        subscribed: {type: integer, format: int64, description: "Good rows that joined the topic. With `topic=*`, chats that had no topic and got one."}
        opted_out: {type: integer, format: int64, description: "Good rows of chats that stay out: they left, blocked the bot or were erased, by the file's word or before."}
        removed: {type: integer, format: int64, description: "Subscribers whom the file took out: it says that they left, or they are `dropped`."}
        dropped: {type: integer, format: int64, description: Subscribers whom a mirror removed because its file lacks them. That is no opt-out.}
        removable: {type: integer, format: int64, description: The topic's subscribers whom a mirror may remove.}
        missing: {type: integer, format: int64, description: Those of them whom its file lacks. A refused mirror has this count too.}
        max_removed_percent: {$ref: "#/components/schemas/ImportRemovalLimit"}
        unknown: {type: integer, format: int64, description: "Good rows whose chat the bot does not know, of an update or, with `topic=*`, without a topic."}
        noted: {type: integer, format: int64, description: Good rows that lost a bad cell.}
        changed: {type: integer, format: int64, description: Subscribers who got other details.}
        tags_added: {type: integer, format: int64, description: Tags that were new to their subscriber. One subscriber may get several.}
        sources_added: {type: integer, format: int64, description: Subscribers who had no source and got the file's.}
        topics_added: {type: integer, format: int64, description: "New subscriptions to the topics of a `subscribe_to` column, other than the import's own."}
        dates_added: {type: integer, format: int64, description: Subscriptions that got the file's consent date.}
        undo: {$ref: "#/components/schemas/ImportUndo"}
        remarks: {type: array, items: {$ref: "#/components/schemas/Rejection"}, description: "The first ten rows of each kind, when one import is read."}
        error: {type: string, description: "Why it failed or, after the dry run of a mirror, why it would."}
        created_by: {type: string}
        created_at: {type: string, format: date-time}
        finished_at: {type: [string, "null"], format: date-time}
    ImportLayout:
      type: object
      additionalProperties: false
      required: [format, separator, sheet, sheets, skip_lines, header_line, columns, doubt]
      properties:
        format: {type: string, enum: [text, json, json_lines, xlsx]}
        separator: {type: string, description: Empty unless the format is `text`.}
        encoding: {type: string, description: The encoding that was named.}
        hidden: {$ref: "#/components/schemas/ImportHiddenRows"}
        export: {type: boolean, description: "The file is Sluice's own export, and its cells are taken exactly."}
        sheet: {type: string}
        sheets: {type: array, items: {type: string}}
        skip_lines: {type: integer, format: int64, description: Title lines and the header.}
        header_line: {type: integer, format: int64, description: Zero if no line has the headings.}
        columns: {type: array, items: {$ref: "#/components/schemas/ImportColumn"}}
        date_order: {type: string, enum: [dmy, mdy, ymd, unclear], description: That of the consent dates. Missing if no cell depends on it.}
        tags: {type: array, items: {type: string}, description: For everyone in the file.}
        doubt: {type: string, description: What must be settled before the file can be imported.}
        asks: {type: string, enum: [encoding, sheet, columns, meaning], description: The parameter that settles the doubt.}
    ImportColumn:
      type: object
      additionalProperties: false
      required: [heading, field, attribute, samples]
      properties:
        heading: {type: string}
        field: {$ref: "#/components/schemas/ImportField"}
        also: {$ref: "#/components/schemas/ImportField", description: "A second use that its heading gave it, as a `source` column stays an `attribute` too."}
        attribute: {type: string, description: Its name as an attribute.}
        digits: {type: integer, description: The usual length of those of its first values that could be chat ids.}
        samples: {type: array, items: {type: string}}
        values:
          type: array
          description: Every value of a `status` or `topics` column, until the import ends.
          items:
            type: object
            additionalProperties: false
            required: [value, rows, meaning]
            properties:
              value: {type: string, description: "`(a date)` stands for all dates."}
              rows: {type: integer, format: int64}
              meaning: {$ref: "#/components/schemas/ImportMeaning"}
    Rejection:
      type: object
      additionalProperties: false
      required: [kind, line, value, reason]
      properties:
        kind: {$ref: "#/components/schemas/ImportRowKind"}
        line: {type: integer, format: int64, description: "In a JSON array, the item's place. The `dropped` have no line, and are only numbered."}
        cells: {type: array, items: {type: string}, description: The whole of a rejected row.}
        value: {type: string, description: What stood in the place of the chat id.}
        reason: {type: string}
    ImportPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Import"}}
        next: {type: string, description: Empty on the last page.}
    RejectionPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Rejection"}}
        next: {type: string, description: Empty on the last page.}
