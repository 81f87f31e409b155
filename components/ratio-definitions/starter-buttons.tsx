import { Check } from 'lucide-react';
import { STARTERS, type Starter } from '@/lib/domain/ratio-definitions/starters';
import { useLocale, useMessages } from '../i18n';
import { ownRatioHref, useRatios } from '../known-ratios/use-ratios';
import { Button, LinkButton, Toolbar } from '../ui';
import { editorMessages } from './messages';

/** One that the project has already leads to its page. */
export function StarterButtons({ onChoose }: { onChoose(starter: Starter): void }) {
  const t = useMessages(editorMessages);
  const locale = useLocale();
  const ratios = useRatios();
  return (
    <Toolbar>
      <span className="text-muted">{t.startFrom}</span>
      {STARTERS.map((starter) => {
        const name = starter.name[locale];
        const added = ratios.find((ratio) => ratio.name[locale] === name);
        return added ? (
          <LinkButton key={name} variant="ghost" icon={Check} title={t.added} href={ownRatioHref(added.id)}>
            {name}
          </LinkButton>
        ) : (
          <Button key={name} tooltip={starter.meaning[locale]} onClick={() => onChoose(starter)}>
            {name}
          </Button>
        );
      })}
    </Toolbar>
  );
}
