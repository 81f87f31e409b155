import { ArrowUpRight } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, useRead, useWrite } from '../api';
import { environmentName, useLocale, useMessages } from '../i18n';
import { releaseMessages } from '../releases/messages';
import { stepMessages } from '../releases/step-messages';
import type { ReleaseProps } from '../releases/types';
import { Button, FormDialog, FormField, Select } from '../ui';

/** Takes a live bundle on to production, or to another environment. */
export function PromotionButton({ release }: ReleaseProps) {
  const t = useMessages(stepMessages);
  const { openRelease } = useMessages(releaseMessages);
  const locale = useLocale();
  const router = useRouter();
  const [environment, setEnvironment] = useState<string>();
  const all = useRead('GET /environments', {}).data?.items ?? [];
  const others = all.filter(({ id }) => id !== release.environment);
  const write = useWrite('POST /releases/{id}/promotion', {
    quiet: true,
    onSuccess({ id }) {
      setEnvironment(undefined);
      router.push(hrefTo('/releases', id));
    },
  });
  return (
    <>
      <Button
        variant="primary"
        icon={ArrowUpRight}
        permission="release:run"
        onClick={() => setEnvironment('production')}
      >
        {t.toProduction}
      </Button>
      {environment && (
        <FormDialog
          title={environment === 'production' ? t.toProduction : t.promotion}
          description={t.promotionHint}
          action={openRelease}
          write={write}
          onSubmit={() => write.mutate({ id: release.id, environment, note: release.note, plan: 'suggested' })}
          onClose={() => setEnvironment(undefined)}
        >
          {others.length > 1 && (
            <FormField label={t.environment}>
              <Select
                value={environment}
                onValue={setEnvironment}
                options={others.map(({ id }) => ({ value: id, label: environmentName(id, locale) }))}
              />
            </FormField>
          )}
        </FormDialog>
      )}
    </>
  );
}
