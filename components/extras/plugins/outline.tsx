import type { ReactNode } from 'react';
import type { Output } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { Badge, Code, Facts } from '@/components/ui';
import { pluginMessages } from './messages';

const Row = ({ children }: { children: ReactNode }) => <span className="flex flex-wrap gap-1.5">{children}</span>;

/** What a plugin may do, and when it runs. */
export function PluginOutlineView({
  of: { manifest, hooks, actions, commands },
}: {
  of: Output<'POST /plugins/inspect'>;
}) {
  const t = useMessages(pluginMessages);
  const format = useFormat();
  const grants = [...manifest.permissions.map((permission) => t[permission]), ...manifest.webhooks.map(t.calls)];
  const names = (list: string[], prefix = '') =>
    list.length > 0 && (
      <Row>
        {list.map((name) => (
          <Code key={name}>{prefix + name}</Code>
        ))}
      </Row>
    );
  const items: [string, ReactNode][] = [
    [
      t.may,
      grants.length ? (
        <Row key="grants">
          {grants.map((grant) => (
            <Badge key={grant} tone="warn">
              {grant}
            </Badge>
          ))}
        </Row>
      ) : (
        t.nothing
      ),
    ],
    [
      t.runs,
      format.list(
        (['beforeModel', 'afterModel', 'beforeAction', 'afterAction'] as const)
          .filter((hook) => hooks.includes(hook))
          .map((hook) => t[hook]),
      ),
    ],
    [t.actions, names(actions)],
    [t.commands, names(commands, '/')],
    [t.limits, t.perCall(manifest.timeout_ms, manifest.memory_mb)],
  ];
  return <Facts items={items.filter(([, value]) => value)} />;
}
