tags:
  - {name: Content, description: "Each save makes a new version, and versions never change."}

paths:
  /broadcasts/{id}/content:
    parameters: [{$ref: "#/components/parameters/id"}]
    put:
      operationId: saveContent
      tags: [Content]
      x-role: operator
      summary: Save a new version
      description: Content that Telegram would refuse gets 422.
      parameters:
        - {name: base, in: query, schema: {type: integer, format: int64}, description: The version that you edited. 409 if there is a newer one.}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Content"}}}
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/versions:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: listVersions
      tags: [Content]
      x-role: support
      summary: List the versions
      parameters:
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/VersionPage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/versions/{version}:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/version"}]
    get:
      operationId: getVersion
      tags: [Content]
      x-role: support
      summary: Read a version
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Version"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/versions/{version}/restore:
    parameters: [{$ref: "#/components/parameters/id"}, {$ref: "#/components/parameters/version"}]
    post:
      operationId: restoreVersion
      tags: [Content]
      x-role: operator
      summary: Save an earlier version as the newest
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/slips/{slip}/accepted:
    parameters:
      - {$ref: "#/components/parameters/id"}
      - {name: slip, in: path, required: true, schema: {type: string}, description: The `id` of one of the preflight's `slips`.}
    put:
      operationId: acceptSlip
      tags: [Content]
      x-role: operator
      summary: Call a slip intended
      description: It leaves the preflight's warnings, in later versions too.
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}
    delete:
      operationId: reopenSlip
      tags: [Content]
      x-role: operator
      summary: Be warned of a slip again
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/Broadcast"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /broadcasts/{id}/diff:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: diffVersions
      tags: [Content]
      x-role: support
      summary: Compare two versions by word
      parameters:
        - {name: from, in: query, required: true, schema: {type: integer, format: int64}}
        - {name: to, in: query, required: true, schema: {type: integer, format: int64}}
        - {$ref: "#/components/parameters/limit"}
        - {$ref: "#/components/parameters/after"}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ChangePage"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /media:
    post:
      operationId: uploadMedia
      tags: [Content]
      x-role: operator
      summary: Upload a file
      description: "The file is the raw body, up to 50 MiB, or 10 MiB for a photo."
      parameters:
        - {name: name, in: query, schema: {type: string}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/MediaKind"}, description: Read from the file by default.}
      requestBody:
        required: true
        content: {"*/*": {}}
      responses:
        "201":
          description: Created.
          content: {application/json: {schema: {$ref: "#/components/schemas/File"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /media/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: getMedia
      tags: [Content]
      x-role: support
      summary: Describe a file
      responses:
        "200":
          description: OK.
          content: {application/json: {schema: {$ref: "#/components/schemas/File"}}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

  /media/{id}/file:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      operationId: downloadMedia
      tags: [Content]
      x-role: support
      summary: Download a file
      responses:
        "200":
          description: A file.
          content: {"*/*": {}}
        4XX: {$ref: "#/components/responses/Refusal"}
        5XX: {$ref: "#/components/responses/Fault"}

components:
  schemas:
    Slip:
      type: object
      description: Something that Telegram takes, and that its author hardly meant.
      additionalProperties: false
      required: [id, kind, language, message, accepted]
      properties:
        id: {type: string}
        kind: {type: string, enum: [markdown, html, placeholder, untranslated, missing_button]}
        language: {type: string}
        message: {type: string}
        accepted: {type: boolean}
    MediaKind:
      type: string
      enum: [photo, video, animation, document]
    Content:
      type: object
      additionalProperties: false
      required: [variants]
      properties:
        default_language: {type: string, description: For subscribers whose language has no variant. A lone variant needs none.}
        variants: {type: object, additionalProperties: {$ref: "#/components/schemas/Variant"}, description: "By language, up to 50."}
        media: {type: array, items: {$ref: "#/components/schemas/Media"}, description: "One file, or an album of up to 10. Each text is then a caption."}
        unsubscribe_button: {type: boolean}
        disable_link_preview: {type: boolean}
        silent: {type: boolean}
        protected: {type: boolean, description: Forbids forwarding and saving.}
        answers_close_at: {type: string, format: date-time, description: "When taps on answer buttons stop counting. Without it they never do."}
    Variant:
      type: object
      additionalProperties: false
      properties:
        text: {type: string, description: "Telegram HTML, with placeholders such as `{{first_name}}`."}
        buttons: {type: array, items: {type: array, items: {$ref: "#/components/schemas/WrittenButton"}}, description: Rows.}
        unsubscribe_label: {type: string}
    WrittenButton:
      type: object
      additionalProperties: false
      description: Has one of `url`, `callback_data` and `answer`. Only an answer takes `tag`, `attribute`, `value` and `topic`.
      required: [text]
      properties:
        text: {type: string}
        url: {type: string}
        callback_data: {type: string, description: "What a press hands to your own program: 1 to 64 bytes, with its placeholders filled in. Only for a bot whose `updates` are `off`. It cannot begin with `join:`, `leave:`, `language:` or `undo:`."}
        answer: {type: string, description: "The key under which a tap is counted: 1 to 64 characters, with no comma. Every language needs the same keys, with the same effects. Not in a direct message."}
        tag: {type: string, description: A tag that the answer adds.}
        attribute: {type: string, description: An attribute that the answer sets to `value`.}
        value: {type: string, description: Up to 256 characters.}
        topic: {type: string, description: "The key of a topic that the answer subscribes to, as the person's own consent."}
    Media:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: integer, format: int64, description: An uploaded file.}
        kind: {$ref: "#/components/schemas/MediaKind"}
        cover: {type: integer, format: int64, description: "Only for a video: an uploaded photo, which shows until it plays."}
    Version:
      type: object
      additionalProperties: false
      required: [version, content, author, created_at, previewed, received]
      properties:
        version: {type: integer, format: int64}
        content: {$ref: "#/components/schemas/Content"}
        author: {type: string}
        created_at: {type: string, format: date-time}
        previewed: {type: boolean}
        received: {type: integer, format: int64, description: Copies that were first sent as this version.}
    Change:
      type: object
      additionalProperties: false
      required: [part, spans]
      properties:
        part: {type: string, enum: [text, buttons, unsubscribe_label, media, options]}
        language: {type: string, description: Absent for a part that all variants share.}
        spans: {type: array, items: {$ref: "#/components/schemas/Span"}}
    Span:
      type: object
      additionalProperties: false
      required: [kind, text]
      properties:
        kind: {type: string, enum: [same, removed, added]}
        text: {type: string}
    File:
      type: object
      additionalProperties: false
      required: [id, kind, name, content_type, size]
      properties:
        id: {type: integer, format: int64}
        kind: {$ref: "#/components/schemas/MediaKind"}
        name: {type: string}
        content_type: {type: string}
        size: {type: integer, format: int64, description: Bytes.}
        width: {type: integer, format: int64, description: "Pixels of a picture, or of a film as it is played."}
        height: {type: integer, format: int64}
        duration: {type: integer, format: int64, description: Seconds of a film.}
        note: {type: string, description: "Why a picture, film or sound can go only as a document, and how to convert it; or the name that Telegram gives a document."}
    VersionPage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Version"}}
        next: {type: string, description: Empty on the last page.}
    ChangePage:
      type: object
      additionalProperties: false
      required: [items, next]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Change"}}
        next: {type: string, description: Empty on the last page.}
