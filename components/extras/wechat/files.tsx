import { Download, FileSpreadsheet, Plus, Trash2, Upload } from 'lucide-react';
import { useRef } from 'react';
import { hrefTo, type Item, useApi, useRead, useWrite } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import {
  Badge,
  Button,
  DataTable,
  EmptyState,
  LinkButton,
  Menu,
  MenuItem,
  RelativeTime,
  RemoveDialog,
} from '@/components/ui';
import { editSource, readDocument } from '@/lib/domain/prompt/edit';
import { wechatMessages } from './messages';
import type { ChannelOutput } from './state-badge';

type Row = Item<'GET /channels/{id}/files'>;

const QUOTE = 'send_quote';

function Controls({ id, row: { action, file } }: { id: string; row: Row }) {
  const t = useMessages(wechatMessages);
  const api = useApi();
  const picker = useRef<HTMLInputElement>(null);
  const upload = useWrite('PUT /channels/{id}/files/{action}', { success: t.uploaded });
  return (
    <div className="flex items-center justify-end gap-1">
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) upload.mutate({ id, action, base: file?.uploadedAt ?? 'none', file: target.files[0] });
          // Or choosing the same file again, after editing it, would do nothing.
          target.value = '';
        }}
      />
      <Button
        size="sm"
        icon={Upload}
        permission="corpus:write"
        loading={upload.isPending}
        onClick={() => picker.current?.click()}
      >
        {file ? t.replace : t.upload}
      </Button>
      {file && (
        <Menu>
          <MenuItem icon={Download} download={api.url('GET /channels/{id}/files/{action}', { id, action })}>
            {t.download}
          </MenuItem>
          <MenuItem
            icon={Trash2}
            permission="corpus:write"
            danger
            dialog={(close) => (
              <RemoveDialog
                route="DELETE /channels/{id}/files/{action}"
                input={{ id, action }}
                title={t.removeTitle(file.name)}
                onClose={close}
              />
            )}
          >
            {t.remove}
          </MenuItem>
        </Menu>
      )}
    </div>
  );
}

/** An action changes what the bot does, so it goes into the prompt and through a release. */
function NoActions({ prompt: id }: { prompt: string }) {
  const t = useMessages(wechatMessages);
  const saved = useRead('GET /prompts/{id}', { id }).data;
  const save = useWrite('PUT /prompts/{id}');
  const actions = (saved && (readDocument(saved.source)?.actions as { name: string }[] | undefined)) || [];
  const isAdded = actions.some(({ name }) => name === QUOTE);
  function add() {
    if (!saved) return;
    const gates = { once_per: 'conversation', limits: { per_day: 3 } };
    const value = { name: QUOTE, title: t.quoteTitle, description: t.quoteDescription, ...gates };
    const edit = actions.length ? { path: ['actions', actions.length], value } : { path: ['actions'], value: [value] };
    save.mutate({ id, base: saved.revision, source: editSource(saved.source, edit) });
  }
  return (
    <EmptyState
      icon={FileSpreadsheet}
      title={t.noActions}
      actions={
        <>
          {saved && !isAdded && (
            <Button icon={Plus} permission="prompt:write" loading={save.isPending} onClick={add}>
              {t.addQuote}
            </Button>
          )}
          <LinkButton href={hrefTo('/prompts', id)}>{t.openPrompt}</LinkButton>
        </>
      }
      description={isAdded ? t.quoteSaved : t.noActionsHint}
    />
  );
}

export function ChannelFilesCard({ channel: { id, prompt } }: { channel: ChannelOutput }) {
  const t = useMessages(wechatMessages);
  const format = useFormat();
  const files = useRead('GET /channels/{id}/files', { id });
  return (
    <div className="flex flex-col gap-3">
      <p className="max-w-3xl text-muted">{t.filesHint}</p>
      <DataTable
        label={t.files}
        rows={files.data?.items}
        query={files}
        rowKey={({ action }) => action}
        empty={<NoActions prompt={prompt} />}
        columns={[
          {
            header: t.action,
            className: 'w-2/5 max-w-0',
            cell: ({ action, title, isLive }) => (
              <p className="wrap-anywhere whitespace-normal font-medium">
                {title ?? action} {!isLive && <Badge>{t.actionNotLive}</Badge>}
              </p>
            ),
          },
          {
            header: t.file,
            className: 'w-3/5 max-w-0',
            cell: ({ file }) =>
              file ? (
                <>
                  <p className="truncate">{file.name}</p>
                  <p className="truncate text-faint text-xs">
                    {format.number(Math.ceil(file.size / 1024))} KB · {file.uploadedBy} ·{' '}
                    <RelativeTime at={file.uploadedAt} />
                  </p>
                </>
              ) : (
                <Badge tone="warn">{t.noFile}</Badge>
              ),
          },
          { header: '', align: 'right', cell: (row) => <Controls id={id} row={row} /> },
        ]}
      />
    </div>
  );
}
