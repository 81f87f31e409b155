import { type Input, type Output, useRead } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { SentMessages } from '@/components/turns/sent-messages';
import { Callout, CodeBlock, Facts, Loaded, Section } from '@/components/ui';
import { useDebounced } from '@/components/ui/use-debounced';
import { capitalized, labelOf } from '@/lib/domain/prompt/labels';
import { playgroundMessages } from './messages';

type Tool = { function: { name: string; description?: string } };

function RenderedRequest({
  model,
  parameters: { tools, ...parameters },
  messages: sent,
  pieces,
}: Output<'POST /playground/renders'>) {
  const [t, locale] = [useMessages(playgroundMessages), useLocale()];
  // A provider's own field has no label, and keeps its spelling.
  const nameOf = (key: string) => (labelOf(key).zh === key ? key : capitalized(labelOf(key)[locale]));
  const settings = Object.entries({ model, ...parameters }).map(([key, value]): [string, string] => [
    nameOf(key),
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  return (
    <>
      <SentMessages {...pieces} />
      {Array.isArray(tools) && (
        <Section title={t.offeredActions}>
          <Facts items={tools.map(({ function: { name, description } }: Tool) => [name, description])} />
        </Section>
      )}
      <Section title={t.settings} description={Object.keys(parameters).length ? t.settingsHint : undefined}>
        <Facts items={settings} />
      </Section>
      <details>
        <summary className="cursor-pointer text-muted">{t.asSent}</summary>
        <CodeBlock code={JSON.stringify(sent, null, 2)} wrap />
      </details>
    </>
  );
}

/** Made by the pipeline that serves customers, stopped just short of the model. */
export function RenderPreview({ request }: { request: Input<'POST /playground/renders'> }) {
  const t = useMessages(playgroundMessages);
  const settled = useDebounced(JSON.stringify(request));
  const render = useRead('POST /playground/renders', JSON.parse(settled), { keepPrevious: true });
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-5 overflow-y-auto p-4">
      <Loaded query={render}>
        {(sent) =>
          sent.reply === undefined ? (
            <RenderedRequest {...sent} />
          ) : (
            <Callout title={t.answeredByGuard}>{sent.reply}</Callout>
          )
        }
      </Loaded>
    </div>
  );
}
