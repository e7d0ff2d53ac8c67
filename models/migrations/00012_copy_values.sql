-- +goose Up

-- What a copy's placeholders were filled with, such as {"attr.code": "A1", "first_name": ""}.
-- NULL until it is first sent, and for a message that has no placeholder.
ALTER TABLE deliveries ADD COLUMN placeholder_values jsonb;

-- For a broadcast at a local time: when a claim last dealt with one of its
-- copies, and the due time before which a copy has missed its turn.
ALTER TABLE meters
    ADD moved_at      timestamptz NOT NULL DEFAULT now(),
    ADD missed_before timestamptz NOT NULL DEFAULT 'epoch';
UPDATE meters SET moved_at = b.stopped_at FROM broadcasts b WHERE b.id = broadcast_id AND b.stopped_at IS NOT NULL;
