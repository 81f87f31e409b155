'use client';

import { type Input, useRead } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { useSettled } from '@/components/prompts/draft';
import { SentMessages } from '@/components/turns/sent-messages';
import { Facts, Loaded, Section } from '@/components/ui';
import { capitalized, labelOf } from '@/lib/domain/prompt/labels';
import { messages } from './messages';

type Tool = { function: { name: string; description?: string } };

/** Made by the pipeline that serves customers, stopped just short of the model. */
export function Preview({ request }: { request: Input<'POST /playground/renders'> }) {
  const [t, locale] = [useMessages(messages), useLocale()];
  const settled = useSettled(JSON.stringify(request));
  const render = useRead('POST /playground/renders', JSON.parse(settled), { keepPrevious: true });
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-5 overflow-y-auto p-4">
      <Loaded query={render}>
        {({ parameters: { tools, ...settings }, ...sent }) => (
          <>
            <SentMessages {...sent} />
            {Array.isArray(tools) && (
              <Section title={t.offeredActions}>
                <Facts items={tools.map(({ function: { name, description } }: Tool) => [name, description])} />
              </Section>
            )}
            {Object.keys(settings).length > 0 && (
              <Section title={t.settings}>
                <Facts
                  items={Object.entries(settings).map(([key, value]) => [
                    capitalized(labelOf(key)[locale]),
                    typeof value === 'object' ? JSON.stringify(value) : String(value),
                  ])}
                />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
