import Link from 'next/link';
import { hrefTo } from '../api';
import { useMessages } from '../i18n';
import { MarkedText } from './marked-text';
import { behaviourMessages } from './messages';
import type { ChangeOutput, ChangesPlace } from './types';

type Example = ChangeOutput['examples'][number];
type Quoted = NonNullable<Example['live']>;

function Question({ question, row, requestId }: Quoted) {
  const t = useMessages(behaviourMessages);
  return (
    <p className="flex items-baseline gap-2 text-muted text-xs">
      <span className="wrap-anywhere line-clamp-2 min-w-0 empty:hidden">{question}</span>
      {row && <span className="shrink-0 text-faint">{t.caseRow(row)}</span>}
      {requestId && (
        <Link prefetch={false} href={hrefTo('/turns', requestId)} className="link shrink-0">
          {t.real}
        </Link>
      )}
    </p>
  );
}

/** Two replies side by side. In the sandbox they answer one question, and elsewhere each its own. */
function ExamplePair({ example, names }: { example: Example } & Pick<ChangesPlace, 'names'>) {
  const t = useMessages(behaviourMessages);
  const { live, candidate } = example;
  const isOneQuestion = live?.question === candidate?.question && live?.requestId === candidate?.requestId;
  return (
    <div className="flex break-inside-avoid flex-col gap-1.5">
      {isOneQuestion && live && <Question {...live} />}
      <div className="flex flex-wrap gap-2">
        {(['live', 'candidate'] as const).map((side) => {
          const quoted = example[side];
          return (
            quoted && (
              <div key={side} className="flex min-w-0 flex-1 basis-56 flex-col gap-1 rounded-md bg-subtle px-3 py-2">
                <p className="text-faint text-xs">{names[side]}</p>
                {!isOneQuestion && <Question {...quoted} />}
                <p className="wrap-anywhere whitespace-pre-wrap">
                  {quoted.text ? <MarkedText {...quoted} /> : <span className="text-faint">{t.emptyReply}</span>}
                </p>
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}

export const ExampleList = ({ examples, names }: Pick<ChangeOutput, 'examples'> & Pick<ChangesPlace, 'names'>) =>
  [...examples.entries()].map(([place, example]) => <ExamplePair key={place} example={example} names={names} />);
