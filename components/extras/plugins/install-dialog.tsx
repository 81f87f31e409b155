import { Upload } from 'lucide-react';
import { useRef, useState } from 'react';
import { useBase, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, Card, FormDialog, FormField, Textarea, TextInput } from '@/components/ui';
import { EXAMPLE_PLUGIN_SOURCE } from './example';
import { pluginMessages } from './messages';
import { PluginOutlineView } from './outline';

type Props = { plugin?: { id: string; source: string; fingerprint: string }; taken?: string[]; onClose(): void };

/** Nothing is installed until the admin has seen what this very source may do. */
export function InstallDialog({ plugin, taken = [], onClose }: Props) {
  const t = useMessages(pluginMessages);
  const [name, setName] = useState(plugin?.id ?? '');
  const [source, setSource] = useState(plugin?.source ?? '');
  const picker = useRef<HTMLInputElement>(null);
  const inspect = useWrite('POST /plugins/inspect', { quiet: true, refresh: false });
  const base = useBase(plugin ? { fingerprint: plugin.fingerprint } : null);
  const install = useWrite('PUT /plugins/{id}', { quiet: true, labels: t, success: t.installed, onSuccess: onClose });
  const reviewed = inspect.variables?.source === source ? inspect.data : undefined;
  const id = name.trim();

  async function read(file: File | undefined) {
    if (!file) return;
    setSource(await file.text());
    setName(name || file.name.replace(/\.m?js$/, ''));
  }
  return (
    <FormDialog
      size="lg"
      title={plugin ? t.updateTitle(id) : t.install}
      action={reviewed ? t.allow : t.review}
      write={reviewed ? install : inspect}
      disabled={!id || !source || taken.includes(id)}
      onSubmit={() => (reviewed ? install.mutate({ id, source, base }) : inspect.mutate({ source }))}
      onClose={onClose}
    >
      {!plugin && (
        <FormField label={t.name} hint={t.nameHint} error={taken.includes(id) && t.taken}>
          <TextInput required maxLength={120} value={name} onValue={setName} />
        </FormField>
      )}
      {reviewed && (
        <Card description={reviewed.manifest.description} title={id} className="bg-subtle">
          <PluginOutlineView of={reviewed} />
        </Card>
      )}
      <FormField label={t.source}>
        <Textarea
          rows={8}
          spellCheck={false}
          wrap="off"
          className="max-h-72 font-mono text-xs"
          value={source}
          onValue={setSource}
        />
      </FormField>
      <div className="flex flex-wrap gap-2">
        <input ref={picker} type="file" hidden accept=".js,.mjs" onChange={({ target }) => read(target.files?.[0])} />
        <Button size="sm" icon={Upload} onClick={() => picker.current?.click()}>
          {t.chooseFile}
        </Button>
        {!source && (
          <Button size="sm" variant="ghost" onClick={() => setSource(EXAMPLE_PLUGIN_SOURCE)}>
            {t.useExample}
          </Button>
        )}
      </div>
    </FormDialog>
  );
}
