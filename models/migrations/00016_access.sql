-- +goose Up

-- From here on user_id is a token's owner, and the token ends with that user's access.
ALTER TABLE api_tokens ADD COLUMN suspended boolean NOT NULL DEFAULT false;
-- Suspended rather than revoked: a program in daily use may hold it, and an admin can take it on.
UPDATE api_tokens SET suspended = true WHERE user_id IS NOT NULL AND user_id NOT IN (SELECT id FROM users);
UPDATE api_tokens t SET role = u.role FROM users u
WHERE u.id = t.user_id AND t.revoked_at IS NULL
  AND array_position('{support,operator,admin}', t.role) > array_position('{support,operator,admin}', u.role);

-- One link at a time: the next start prints it.
DELETE FROM setup_links;
CREATE UNIQUE INDEX setup_links_one ON setup_links ((true));

-- The addresses and browsers that a user has signed in from. Guesses from elsewhere do not delay these.
CREATE TABLE sign_in_places (
    user_id    bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    place      text NOT NULL,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (user_id, place)
);

-- The process that receives a file renews this until the file is kept.
ALTER TABLE blobs ADD COLUMN leased_until timestamptz NOT NULL DEFAULT now();
CREATE INDEX blobs_unkept ON blobs (leased_until) WHERE NOT kept;
