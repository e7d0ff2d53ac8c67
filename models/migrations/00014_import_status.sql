-- +goose Up

ALTER TABLE imports
    ADD mode text NOT NULL DEFAULT 'add' CONSTRAINT imports_mode_known CHECK (mode IN ('add', 'opt_out')),
    ALTER topic_id DROP NOT NULL,
    ADD CONSTRAINT imports_add_to_a_topic CHECK (topic_id IS NOT NULL OR mode <> 'add'),
    ADD removed bigint NOT NULL DEFAULT 0,
    -- An erasure has replaced the file with a copy of its rows, less the person's.
    ADD copied boolean NOT NULL DEFAULT false;

-- So far no column told who left, so a draft may take one as an attribute.
UPDATE imports SET status = 'draft', layout = jsonb_set(layout, '{doubt}',
    '"This file was uploaded before Sluice could read who left, and a column may tell. Take that column as such, or upload the file again."')
WHERE status IN ('draft', 'checking', 'checked') AND EXISTS (
    SELECT FROM jsonb_array_elements(layout -> 'columns') c
    WHERE c ->> 'field' = 'attribute'
        AND c ->> 'attribute' ~ 'status|subscri|block|opt|active|stop|left|статус|писа|писк|блок|актив|状态|订|拉黑|屏蔽|ステータス|状態|配信|購読|ブロック');
