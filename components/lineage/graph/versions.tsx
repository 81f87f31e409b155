'use client';

import { useState } from 'react';
import { useRead } from '../../api';
import { useMessages } from '../../i18n';
import { Card, Loaded } from '../../ui';
import { type Arrow, type Box, Canvas, FOLD } from './canvas';
import { graphMessages } from './messages';
import { firstLines, type History, type Revision, rowsOf } from './rows';
import { ReleaseBox, RevisionBox, RevisionSheet } from './version-boxes';

const LINES_AT_ONCE = 40;
const [WIDTH, HEIGHT, LINE, MARGIN, RELEASES_AT, TALLEST] = [280, 48, 72, 64, 360, 640];

/** Arrows that go round take turns on a few tracks, so that neighbours do not run on top of each other. */
const track = (index: number) => 18 + 10 * (index % 4);

function VersionGraph({ prompt, name, history }: { prompt: string; name: string; history: History }) {
  const g = useMessages(graphMessages);
  const [lines, setLines] = useState(LINES_AT_ONCE);
  const [opened, setOpened] = useState<number[]>([]);
  const [chosen, setChosen] = useState<Revision>();
  const { kept, hasMore } = firstLines(rowsOf(history, opened), lines);

  const boxes: Box[] = [];
  const arrows: Arrow[] = [];
  let y = 0;
  const add = (id: string, x: number, top: number, content: Box['content']) =>
    boxes.push({ id, x, y: top, width: WIDTH, height: HEIGHT, content });
  const fold = (label: string, open: () => void) => (
    <button type="button" className={FOLD} onClick={open}>
      {label}
    </button>
  );
  for (const [at, { revision, releases, folded }] of kept.entries()) {
    const { number, restores, variant } = revision;
    const id = String(number);
    const unfold = () => setOpened([...opened, number]);
    add(
      id,
      0,
      y,
      folded ? fold(g.between(folded), unfold) : <RevisionBox revision={revision} onOpen={() => setChosen(revision)} />,
    );
    arrows.push({ from: String(kept[at + 1]?.revision.number ?? 'earlier'), to: id, sides: ['top', 'bottom'] });
    const origin = restores ?? variant?.of;
    const color = restores ? 'var(--color-warn)' : 'var(--color-accent)';
    if (origin)
      arrows.push({ from: String(origin), to: id, sides: ['left', 'left'], color, dashed: true, offset: track(at) });
    for (const [place, release] of releases.entries()) {
      add(release.id, RELEASES_AT, y + place * LINE, <ReleaseBox release={release} />);
      arrows.push({ from: id, to: release.id, sides: ['right', 'left'] });
      const back = { color: 'var(--color-danger)', dashed: true, label: g.rolledBack, offset: 28 + track(at + place) };
      if (release.returnedTo)
        arrows.push({ from: release.id, to: release.returnedTo, sides: ['right', 'right'], ...back });
    }
    y += LINE * (releases.length || 1);
  }
  if (hasMore)
    add(
      'earlier',
      0,
      y,
      fold(g.earlier, () => setLines(lines + LINES_AT_ONCE)),
    );
  const ids = new Set(boxes.map(({ id }) => id));
  const height = y + (hasMore ? LINE : 0) + MARGIN;

  return (
    <Card flush title={g.versions(name)} description={g.counts(history.revisions.length, history.releases.length)}>
      <Canvas
        boxes={boxes}
        arrows={arrows.filter(({ from, to }) => ids.has(from) && ids.has(to))}
        height={Math.min(height, TALLEST)}
        defaultViewport={{ x: MARGIN, y: 48, zoom: 1 }}
        panOnScroll={height > TALLEST}
      />
      {chosen && <RevisionSheet prompt={prompt} revision={chosen} onClose={() => setChosen(undefined)} />}
    </Card>
  );
}

export function Versions({ prompt, name }: { prompt: string; name: string }) {
  const query = useRead('GET /prompts/{id}/lineage', { id: prompt });
  return (
    <Loaded query={query}>
      {(history) => <VersionGraph key={prompt} prompt={prompt} name={name} history={history} />}
    </Loaded>
  );
}
