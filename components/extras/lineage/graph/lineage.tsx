import { Network } from 'lucide-react';
import { useMemo } from 'react';
import { type Output, useRead, useUrlState } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { EmptyState, Loaded } from '@/components/ui';
import { AvailableWidth } from './canvas';
import { DependencyGraphView, fitsWhole } from './dependencies';
import { graphMessages } from './messages';
import { partLabelText } from './part-list';
import { VersionsCard } from './versions';

function Graphs({ nodes, edges, prompt, room }: Output<'GET /dependencies'> & { prompt?: string; room: number }) {
  const t = useMessages(graphMessages);
  const [view, setView] = useUrlState({ focus: prompt ? `prompt:${prompt}` : '' });
  const busiestFirst = useMemo(() => {
    const links = new Map<string, number>();
    for (const { from, to } of edges) for (const key of [from, to]) links.set(key, (links.get(key) ?? 0) + 1);
    return nodes.toSorted((one, other) => (links.get(other.key) ?? 0) - (links.get(one.key) ?? 0));
  }, [nodes, edges]);
  if (!nodes.length) return <EmptyState icon={Network} title={t.nothing} description={t.nothingHint} />;
  const focus =
    nodes.find(({ key }) => key === view.focus) ??
    (!fitsWhole(nodes, room) ? (busiestFirst.find(({ kind }) => kind === 'prompt') ?? nodes[0]) : undefined);
  return (
    <>
      <DependencyGraphView
        nodes={busiestFirst}
        edges={edges}
        focus={focus}
        room={room}
        onFocus={(key) => setView({ focus: key })}
      />
      {!prompt && focus?.kind === 'prompt' && focus.revision && (
        <VersionsCard prompt={focus.id} name={partLabelText(focus)} room={room} />
      )}
    </>
  );
}

/** Of the whole project, or starting from one prompt. */
export function LineageTab({ saved }: { saved?: { id: string } }) {
  const prompt = saved?.id;
  const query = useRead('GET /dependencies', {});
  return (
    <AvailableWidth>
      {(room) => (
        <>
          {prompt && <VersionsCard prompt={prompt} name={prompt} room={room} />}
          <Loaded query={query}>{(graph) => <Graphs {...graph} prompt={prompt} room={room} />}</Loaded>
        </>
      )}
    </AvailableWidth>
  );
}
