components:
  schemas:
    Sheet:
      type: object
      description: A file that is attached to a broadcast.
      required: [id, file_name, rows, column_details, reading, attached_by, attached_at, pruned]
      properties:
        id: {type: integer, format: int64, description: A replacement has another.}
        file_name: {type: string}
        rows: {type: integer, format: int64, description: "The file's data rows, with those that get nothing."}
        column_details:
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
        reading:
          type: object
          additionalProperties: false
          description: How the file was read.
          required: [chat_column, chat_heading, sheet, encoding, repeats]
          properties:
            chat_column: {type: integer, description: "The number of the column of chat ids, from 1."}
            chat_heading: {type: string}
            sheet: {type: string}
            encoding: {type: string}
            repeats: {type: string, enum: ["", first, last, leave_out]}
        attached_by: {type: string}
        attached_at: {type: string, format: date-time}
        pruned: {type: boolean, description: Retention has removed the rows.}
