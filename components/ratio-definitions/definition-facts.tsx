import { type ReactNode, useState } from 'react';
import type { RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { describeRule } from '@/lib/domain/ratio-definitions/plain-rule';
import { useLocale, useMessages } from '../i18n';
import { PromptName } from '../observed/prompt-name';
import { Badge, Button, Code, Facts } from '../ui';
import { nameIn } from './draft';
import { definitionMessages } from './messages';

const FIRST_WORDS = 20;

function Words({ words }: { words: string[] }) {
  const t = useMessages(definitionMessages);
  const [showsAll, setShowsAll] = useState(words.length <= FIRST_WORDS);
  return (
    <div className="mt-1 flex flex-wrap items-center gap-1">
      {[...new Set(showsAll ? words : words.slice(0, FIRST_WORDS))].map((word) => (
        <Badge key={word} title={word} className="font-normal text-ink">
          {word}
        </Badge>
      ))}
      {!showsAll && (
        <Button size="sm" variant="ghost" onClick={() => setShowsAll(true)}>
          {t.showAll(words.length)}
        </Button>
      )}
    </div>
  );
}

function Recognition({ words, in: place = 'reply', when, judge, event, score = '' }: RatioSettings) {
  const t = useMessages(definitionMessages);
  const locale = useLocale();
  if (words)
    return (
      <>
        {t.anyWordIn(t[place])}
        <Words words={words} />
      </>
    );
  if (when)
    return (
      describeRule(when)?.[locale] ?? (
        <>
          {t.ruleAsText} <Code>{when}</Code>
        </>
      )
    );
  return judge ? t.judgeFinds(judge) : event ? t.eventReported(event) : t.scoreReported(score);
}

/** A definition in plain words. */
export function DefinitionFacts({ settings, withName }: { settings: RatioSettings; withName?: boolean }) {
  const t = useMessages(definitionMessages);
  const locale = useLocale();
  const { name, prompts, worse } = settings;
  const facts: [string, ReactNode][] = [
    [t.name, withName && name && nameIn(name, locale)],
    [t.recognisedBy, <Recognition key="how" {...settings} />],
    [t.prompts, prompts?.map((id) => <PromptName key={id} id={id} className="link block w-fit" />) ?? t.allPrompts],
    [t.direction, t[worse]],
  ];
  return <Facts className="[&_dd]:wrap-anywhere" items={facts.filter(([, value]) => value)} />;
}
