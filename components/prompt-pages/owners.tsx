import { UserRound } from 'lucide-react';
import { useList, useMay, useRead, useWrite } from '../api';
import { useMessages } from '../i18n';
import { promptMessages } from '../prompts/messages';
import { Button, Checkbox, Popover } from '../ui';

function Choices({ prompt, owners }: { prompt: string; owners: string[] }) {
  const t = useMessages(promptMessages);
  const mayEdit = useMay('prompt:write');
  const members = useList('GET /members', { limit: 1000 }).items ?? [];
  const save = useWrite('PUT /prompts/{id}/owners');
  return (
    <div className="flex max-h-80 flex-col gap-2 overflow-y-auto">
      <p className="text-muted text-xs">{t.ownersHint}</p>
      {members.map(({ id, name }) => {
        const others = owners.filter((owner) => owner !== id);
        return (
          <Checkbox
            key={id}
            label={name}
            checked={owners.includes(id)}
            disabled={!mayEdit || save.isPending || others.length === 0}
            onValue={(owns) =>
              save.mutate({ id: prompt, owners: owns ? [...others, id] : others, base: { owners: owners.toSorted() } })
            }
          />
        );
      })}
    </div>
  );
}

export function OwnersButton({ prompt }: { prompt: string }) {
  const t = useMessages(promptMessages);
  const owners = useRead('GET /prompts/{id}/owners', { id: prompt }).data?.items;
  if (!owners) return null;
  const trigger = (
    <Button variant="ghost" icon={UserRound}>
      <span className="sr-only">{t.owners} </span>
      {owners[0]?.name}
      {owners.length > 1 && ` +${owners.length - 1}`}
    </Button>
  );
  return (
    <Popover trigger={trigger}>
      <Choices prompt={prompt} owners={owners.map(({ id }) => id)} />
    </Popover>
  );
}
