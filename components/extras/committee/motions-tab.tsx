import { Landmark, Plus, Scale, ShieldCheck, SlidersHorizontal } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useList, useRead, useUrlState } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { onDemand } from '@/components/slots';
import { Button, Callout, EmptyState, LinkButton, Menu, MenuItem, Segmented, Toolbar } from '@/components/ui';
import { committeeMessages } from './messages';
import { MotionTable } from './motion-table';

const AdmissionDialog = onDemand(async () => (await import('./propose-dialogs')).AdmissionDialog);
const ChoiceDialog = onDemand(async () => (await import('./propose-dialogs')).ChoiceDialog);

function NewMotion() {
  const t = useMessages(committeeMessages);
  const router = useRouter();
  const trigger = (
    <Button variant="primary" icon={Plus} className="ml-auto">
      {t.newMotion}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem icon={ShieldCheck} permission="release:comment" dialog={(close) => <AdmissionDialog onClose={close} />}>
        {t.admission}
      </MenuItem>
      <MenuItem icon={Scale} permission="release:comment" dialog={(close) => <ChoiceDialog onClose={close} />}>
        {t.choice}
      </MenuItem>
      <MenuItem
        icon={SlidersHorizontal}
        permission="release:comment"
        onSelect={() => router.push('/settings/environments')}
      >
        {t.policy}
      </MenuItem>
    </Menu>
  );
}

export function MotionsTab() {
  const t = useMessages(committeeMessages);
  const [{ show }, setUrl] = useUrlState({ show: 'all' });
  const filter = show === 'mine' ? { mine: 'true' } : show === 'open' ? { state: 'open' as const } : {};
  const motions = useList('GET /motions', filter, { everyMs: 5000 });
  const filled = useRead('GET /committee', {}).data?.holders.length;
  const options = [
    { value: 'all', label: t.all },
    { value: 'open', label: t.open },
    { value: 'mine', label: t.mine },
  ];
  return (
    <>
      {filled === 0 && (
        <Callout title={t.noSeats} action={<LinkButton href="/governance?tab=seats">{t.fillSeats}</LinkButton>}>
          {t.noSeatsHint}
        </Callout>
      )}
      <Toolbar>
        <Segmented label={t.state} value={show} onValue={(next) => setUrl({ show: next })} options={options} />
        {!!filled && <NewMotion />}
      </Toolbar>
      <MotionTable
        query={motions}
        filtered={show !== 'all'}
        empty={<EmptyState icon={Landmark} title={t.noMotions} description={t.noMotionsHint} />}
      />
    </>
  );
}
