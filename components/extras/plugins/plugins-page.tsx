'use client';

import { Puzzle } from 'lucide-react';
import { useState } from 'react';
import { type Item, useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { AddButton, Card, EmptyCard, Fingerprint, Loaded, PageLayout, RelativeTime } from '@/components/ui';
import { ConnectionMenu } from '@/components/webhooks/connection-menu';
import { InstallDialog } from './install-dialog';
import { pluginMessages } from './messages';
import { PluginOutlineView } from './outline';

function Update({ id, fingerprint, onClose }: { id: string; fingerprint: string; onClose(): void }) {
  const stored = useRead('GET /plugins/{id}', { id }).data;
  // Once it is open, a colleague's new version must not close it.
  const [isOpen, setOpen] = useState(false);
  if (!isOpen && stored?.fingerprint === fingerprint) setOpen(true);
  return isOpen && <InstallDialog plugin={stored} onClose={onClose} />;
}

function PluginCard({ plugin }: { plugin: Item<'GET /plugins'> }) {
  const t = useMessages(pluginMessages);
  const { id, fingerprint } = plugin;
  return (
    <Card
      title={<span className="wrap-anywhere">{id}</span>}
      description={plugin.manifest.description}
      actions={
        <ConnectionMenu
          id={id}
          removal="DELETE /plugins/{id}"
          words={t}
          editor={(close) => <Update id={id} fingerprint={fingerprint} onClose={close} />}
        />
      }
    >
      <PluginOutlineView of={plugin} />
      <div className="mt-auto flex flex-wrap items-center justify-between gap-2 border-t pt-3 text-faint text-xs">
        <span>
          {plugin.installedBy} · <RelativeTime at={plugin.installedAt} />
        </span>
        <Fingerprint value={fingerprint} />
      </div>
    </Card>
  );
}

export function PluginsPage() {
  const t = useMessages(pluginMessages);
  const plugins = useRead('GET /plugins', { limit: 1000 });
  return (
    <PageLayout
      title={t.plugins}
      description={t.intro}
      actions={
        <AddButton
          permission="connection:manage"
          dialog={(close) => <InstallDialog taken={plugins.data?.items.map(({ id }) => id)} onClose={close} />}
        >
          {t.install}
        </AddButton>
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
            <EmptyCard icon={Puzzle} title={t.none} description={t.noneHint} />
          )
        }
      </Loaded>
    </PageLayout>
  );
}
