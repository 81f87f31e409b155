'use client';

import { useRouter } from 'next/navigation';
import { useMessages } from '../i18n';
import { ownRatioHref } from '../known-ratios/use-ratios';
import { PageLayout } from '../ui';
import { definitionMessages } from './messages';
import { RatioEditor } from './ratio-editor';

export function NewRatioPage() {
  const t = useMessages(definitionMessages);
  const router = useRouter();
  return (
    <PageLayout title={t.addRatio} description={t.purpose} back={{ href: '/ratios', label: t.ratios }}>
      <RatioEditor onSaved={({ id }) => router.replace(ownRatioHref(id))} onCancel={() => router.replace('/ratios')} />
    </PageLayout>
  );
}
