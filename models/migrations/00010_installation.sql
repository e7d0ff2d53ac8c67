-- +goose Up

-- One row about the installation as a whole.
CREATE TABLE installation (
    only_row        boolean PRIMARY KEY DEFAULT true CONSTRAINT installation_one_row CHECK (only_row),
    -- The key of chats' digests, encrypted under the secret key. Only that key opens it,
    -- so it is also the secret key's fingerprint. NULL until the first start.
    sealed_chat_key bytea
);
INSERT INTO installation DEFAULT VALUES;

-- The digests so far are plain hashes. A migration has no key, so the first start keys them.
ALTER TABLE erased_chats ADD keyed boolean NOT NULL DEFAULT false;
ALTER TABLE erased_chats ALTER keyed SET DEFAULT true;
