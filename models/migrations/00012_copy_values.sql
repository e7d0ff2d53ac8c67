-- +goose Up

-- What a copy's placeholders were filled with, such as {"attr.code": "A1", "first_name": ""}.
-- NULL until it is first sent, and for a message that has no placeholder.
ALTER TABLE deliveries ADD COLUMN placeholder_values jsonb;
