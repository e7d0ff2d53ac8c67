-- +goose Up

-- Duration is in seconds. Each is zero if the file does not say.
ALTER TABLE media_files
    ADD width      integer NOT NULL DEFAULT 0,
    ADD height     integer NOT NULL DEFAULT 0,
    ADD duration   integer NOT NULL DEFAULT 0,
    ADD unmeasured boolean NOT NULL DEFAULT false;

-- Telegram ties dimensions to an upload, so each bot uploads its films once more, and Sluice measures them then.
UPDATE media_files SET unmeasured = true WHERE kind IN ('video', 'animation');
DELETE FROM media_uploads WHERE media_id IN (SELECT id FROM media_files WHERE unmeasured);

-- How far a delivery has come that takes several calls: the deletion or the preview of an album.
ALTER TABLE deliveries ADD progress jsonb;
