import { Fragment } from 'react';

type Props = { text: string; marks: { start: number; end: number }[] };

export const MarkedText = ({ text, marks }: Props) => (
  <>
    {marks.map(({ start, end }, at) => (
      <Fragment key={start}>
        {text.slice(marks[at - 1]?.end ?? 0, start)}
        <mark className="rounded-sm bg-chart-2/30 box-decoration-clone font-medium text-ink">
          {text.slice(start, end)}
        </mark>
      </Fragment>
    ))}
    {text.slice(marks.at(-1)?.end ?? 0)}
  </>
);
