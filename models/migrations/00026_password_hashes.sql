-- +goose Up

-- The passwords stay the same. Were the journal to record a change, restoring an earlier backup would end them all.
ALTER TABLE users DISABLE TRIGGER journal_password;

-- "argon2id m=19456 t=2 SALT KEY", in hexadecimal, becomes a PHC string. Its base64 has neither
-- the padding nor the line breaks that encode adds. An empty hash, which means no password, stays.
UPDATE users
SET password_hash = format('$argon2id$v=19$%s,%s,p=1$%s$%s',
    split_part(password_hash, ' ', 2),
    split_part(password_hash, ' ', 3),
    translate(encode(decode(split_part(password_hash, ' ', 4), 'hex'), 'base64'), E'=\n', ''),
    translate(encode(decode(split_part(password_hash, ' ', 5), 'hex'), 'base64'), E'=\n', ''))
WHERE password_hash ~ '^argon2id m=\d+ t=\d+ ([0-9a-f]{2})+ ([0-9a-f]{2})+$';

ALTER TABLE users ENABLE TRIGGER journal_password;
