import { useState } from 'react';
import { useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Card, Loaded } from '@/components/ui';
import type { Arrow } from './arrows';
import { FOLD, type GraphBox, GraphCanvas, NARROW } from './canvas';
import { graphMessages } from './messages';
import { firstLines, type LineageOutput, type LineageRevisionOutput, versionGraphRows } from './rows';
import { ReleaseBox, RevisionBox, RevisionSheet } from './version-boxes';

const LINES_AT_ONCE = 20;
const [HEIGHT, LINE, LEFT] = [48, 72, 48];

/** Where revisions and releases stand. Side by side if there is room, or else each release below its revision. */
function columnsIn(room: number) {
  if (room >= NARROW) return { width: 280, releasesAt: LEFT + 360, releaseWidth: 280, below: 0, beyond: 112 };
  const width = room - LEFT - 14;
  return { width, releasesAt: LEFT + 44, releaseWidth: width - 68, below: 1, beyond: 12 };
}

/** Arrows that go round take turns on a few tracks, so that neighbours do not run on top of each other. */
const track = (index: number) => 16 + 8 * (index % 4);

type Props = { prompt: string; name: string; room: number };

function VersionGraph({ prompt, name, room, history }: Props & { history: LineageOutput }) {
  const t = useMessages(graphMessages);
  const [lines, setLines] = useState(LINES_AT_ONCE);
  const [opened, setOpened] = useState<number[]>([]);
  const [chosen, setChosen] = useState<LineageRevisionOutput>();
  const { kept, hasMore } = firstLines(versionGraphRows(history, opened), lines);

  const boxes: GraphBox[] = [];
  const arrows: Arrow[] = [];
  let y = 0;
  const { width, releasesAt, releaseWidth, below, beyond } = columnsIn(room);
  const add = (id: string, content: GraphBox['content']) =>
    boxes.push({ id, x: LEFT, y, width, height: HEIGHT, content });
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
      folded ? fold(t.between(folded), unfold) : <RevisionBox revision={revision} onOpen={() => setChosen(revision)} />,
    );
    arrows.push({ from: String(kept[at + 1]?.revision.number ?? 'earlier'), to: id, sides: ['top', 'bottom'] });
    const origin = restores ?? variant?.of;
    const color = restores ? 'var(--color-warn)' : 'var(--color-accent)';
    if (origin)
      arrows.push({ from: String(origin), to: id, sides: ['left', 'left'], color, dashed: true, offset: track(at) });
    for (const [place, release] of releases.entries()) {
      const spot = { x: releasesAt, y: y + (place + below) * LINE - 16 * below, width: releaseWidth, height: HEIGHT };
      boxes.push({ id: release.id, ...spot, content: <ReleaseBox release={release} /> });
      arrows.push({ from: id, to: release.id, sides: [below ? 'bottom' : 'right', 'left'] });
      const back = {
        color: 'var(--color-danger)',
        dashed: true,
        ...(below ? { offset: 31 } : { label: t.rolledBack, offset: 28 + track(at + place) }),
      };
      if (release.returnedTo)
        arrows.push({ from: release.id, to: release.returnedTo, sides: ['right', 'right'], ...back });
    }
    y += LINE * (releases.length + below || 1);
  }
  if (hasMore)
    add(
      'earlier',
      fold(t.earlier, () => setLines(lines + LINES_AT_ONCE)),
    );

  return (
    <Card flush title={t.versions(name)} description={t.counts(history.revisions.length, history.releases.length)}>
      <GraphCanvas boxes={boxes} arrows={arrows} room={room} beyond={beyond} />
      {chosen && <RevisionSheet prompt={prompt} revision={chosen} onClose={() => setChosen(undefined)} />}
    </Card>
  );
}

export function VersionsCard(props: Props) {
  const { prompt } = props;
  const query = useRead('GET /prompts/{id}/lineage', { id: prompt });
  return <Loaded query={query}>{(history) => <VersionGraph key={prompt} {...props} history={history} />}</Loaded>;
}
