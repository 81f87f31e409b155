import Link from 'next/link';
import { hrefTo, useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Loaded } from '@/components/ui';
import { qualityMessages } from './messages';
import { QualityFindingList } from './report-view';
import { SampleList } from './samples';

/** What signers see: the findings on exactly what a bundle pins, and every waiver with its reason. */
export function BundleQuality({ bundle }: { bundle: string }) {
  const t = useMessages(qualityMessages);
  const quality = useRead('GET /bundles/{fingerprint}/quality', { fingerprint: bundle });
  return (
    <Loaded query={quality}>
      {(report) => (
        <QualityFindingList
          report={report}
          namesCorpus
          findingActions={(finding) => (
            <div className="relative">
              <SampleList samples={finding.samples} count={finding.count} />
              <Link href={hrefTo('/corpora', finding.corpus)} className="link absolute top-0 right-0 text-xs">
                {t.openCorpus}
              </Link>
            </div>
          )}
        />
      )}
    </Loaded>
  );
}
