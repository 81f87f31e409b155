import { useRouter } from 'next/navigation';
import { CartesianGrid, Scatter, ScatterChart, Tooltip, XAxis, YAxis, ZAxis } from 'recharts';
import { type Item, useMay, useRead } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { PromptName } from '@/components/observed/prompt-name';
import { Card, EmptyState, Loaded } from '@/components/ui';
import { ratioMessages } from '../messages';
import { turnsHref } from '../scope';
import { AXIS, CHART_TOOLTIP } from '../time-chart';
import { type ChartData, refreshOf } from '../use-series';

type Band = Item<'GET /ratios/attribution'>;

const TICKS = [4, 8, 16, 32, 64, 128, 256, 512, 1024];
/** Prompts stand side by side within their band, on an axis that doubles, so that none hides another. */
function placeOf(band: Band, bands: Band[]) {
  const peers = bands.filter(({ shortest }) => shortest === band.shortest);
  return (band.longest ?? 2 * band.shortest) / 2 ** (1 - (peers.indexOf(band) + 1) / (peers.length + 1));
}

/** Input length against drift, sized by calls. */
export function BubbleChart({ groups, selection }: ChartData) {
  const t = useMessages(ratioMessages);
  const { number } = useFormat();
  const router = useRouter();
  const mayReadTurns = useMay('conversation:read');
  const query = useRead('GET /ratios/attribution', selection, { everyMs: refreshOf(selection), keepPrevious: true });

  function open({ prompt, shortest, longest }: Band) {
    if (mayReadTurns) router.push(turnsHref({ ...selection, prompt, shortest, longest }));
  }
  const details = (band: Band) => (
    <div className={CHART_TOOLTIP}>
      <PromptName plain id={band.prompt} className="font-medium" />
      <span>{t.characters(band.shortest, band.longest)}</span>
      <span>{t.driftOver(number(band.drift ?? 0), band.measured)}</span>
      <span className="text-muted">{t.turnCount(band.turns)}</span>
    </div>
  );

  return (
    <Card title={t.bubbles} description={<span className="text-xs">{t.bubblesHint}</span>}>
      <Loaded query={query}>
        {({ items }) => {
          const bands = items
            .filter(({ drift }) => drift !== null)
            .map((band, _, all) => ({ ...band, length: placeOf(band, all) }));
          if (bands.length === 0) return <EmptyState title={t.notMeasured} description={t.noDrift} />;
          const label = { fill: 'var(--color-muted)', fontSize: 11 };
          return (
            <ScatterChart
              responsive
              aria-label={t.bubbles}
              margin={{ top: 24, right: 16, bottom: 0, left: 0 }}
              style={{ width: '100%', height: 320 }}
            >
              <CartesianGrid stroke="var(--color-line)" />
              <XAxis
                {...AXIS}
                type="number"
                dataKey="length"
                scale="log"
                domain={[4, 1024]}
                ticks={TICKS}
                height={40}
                label={{ ...label, value: t.questionLength, position: 'insideBottom' }}
              />
              <YAxis
                {...AXIS}
                type="number"
                dataKey="drift"
                domain={[0, 1]}
                width={52}
                label={{ ...label, value: t.drift, angle: -90, position: 'insideLeft' }}
              />
              <ZAxis
                type="number"
                dataKey="turns"
                domain={[0, Math.max(...bands.map(({ turns }) => turns))]}
                range={[40, 1400]}
              />
              <Tooltip
                cursor={false}
                isAnimationActive={false}
                content={({ payload: [hovered] }) => hovered && details(hovered.payload)}
              />
              {groups.map(({ group, color }) => (
                <Scatter
                  key={group}
                  data={bands.filter(({ prompt }) => prompt === group)}
                  fill={color}
                  fillOpacity={0.4}
                  stroke={color}
                  cursor={mayReadTurns ? 'pointer' : undefined}
                  isAnimationActive={false}
                  onClick={({ payload }) => open(payload)}
                />
              ))}
            </ScatterChart>
          );
        }}
      </Loaded>
    </Card>
  );
}
