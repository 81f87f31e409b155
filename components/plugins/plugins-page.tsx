'use client';

import { Pencil, Plus, Puzzle, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { type Item, useRead, useWrite } from '../api';
import { common, useMessages } from '../i18n';
import { Button, Card, Confirm, EmptyState, Fingerprint, Loaded, Menu, MenuItem, Page, RelativeTime } from '../ui';
import { InstallDialog } from './install-dialog';
import { messages } from './messages';
import { Outline } from './outline';

function PluginCard({ plugin }: { plugin: Item<'GET /plugins'> }) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const { id } = plugin;
  const [dialog, setDialog] = useState<'update' | 'remove'>();
  const close = () => setDialog(undefined);
  const remove = useWrite('DELETE /plugins/{id}', { quiet: true, onSuccess: close });
  const stored = useRead('GET /plugins/{id}', { id }, { enabled: dialog === 'update' }).data;
  return (
    <Card
      title={<span className="wrap-anywhere">{id}</span>}
      description={plugin.manifest.description}
      actions={
        <Menu>
          <MenuItem icon={Pencil} permission="connection:manage" onSelect={() => setDialog('update')}>
            {t.update}
          </MenuItem>
          <MenuItem icon={Trash2} permission="connection:manage" danger onSelect={() => setDialog('remove')}>
            {c.remove}
          </MenuItem>
        </Menu>
      }
    >
      <Outline of={plugin} />
      <div className="mt-auto flex flex-wrap items-center justify-between gap-2 border-t pt-3 text-faint text-xs">
        <span>
          {plugin.installedBy} · <RelativeTime at={plugin.installedAt} />
        </span>
        <Fingerprint value={plugin.fingerprint} />
      </div>
      {dialog === 'update' && stored?.fingerprint === plugin.fingerprint && (
        <InstallDialog plugin={stored} onClose={close} />
      )}
      {dialog === 'remove' && (
        <Confirm
          danger
          title={t.removeTitle(id)}
          description={t.removeHint}
          action={c.remove}
          write={remove}
          onConfirm={() => remove.mutate({ id })}
          onClose={close}
        />
      )}
    </Card>
  );
}

export function PluginsPage() {
  const t = useMessages(messages);
  const plugins = useRead('GET /plugins', { limit: 1000 });
  const [installing, setInstalling] = useState(false);
  return (
    <Page
      title={t.plugins}
      description={t.intro}
      actions={
        <Button variant="primary" icon={Plus} permission="connection:manage" onClick={() => setInstalling(true)}>
          {t.install}
        </Button>
      }
    >
      <Loaded query={plugins}>
        {({ items }) =>
          items.length ? (
            <div className="grid gap-4 lg:grid-cols-2">
              {items.map((plugin) => (
                <PluginCard key={plugin.id} plugin={plugin} />
              ))}
            </div>
          ) : (
            <Card>
              <EmptyState icon={Puzzle} title={t.none}>
                {t.noneHint}
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
      {installing && (
        <InstallDialog taken={plugins.data?.items.map(({ id }) => id)} onClose={() => setInstalling(false)} />
      )}
    </Page>
  );
}
