import { z } from 'zod';
import { Moment } from '@/lib/control/base/paging';
import { CheckName, Severity } from '@/lib/domain/quality/finding';
import type { FindingSample } from '@/lib/domain/quality/gate';
import type { Locale } from '@/lib/domain/wording';
import type { qualityReportOn } from './inspection';

const Samples = z
  .array(
    z.object({ _id: z.string(), number: z.int(), input: z.string(), output: z.string(), note: z.string().optional() }),
  )
  .describe('The first few rows');

export const ReportView = z.object({
  rows: z.int().describe('How many rows were checked'),
  findings: z.array(
    z.object({
      corpus: z.string(),
      check: CheckName,
      prompts: z.array(z.string()),
      severity: Severity,
      message: z.string(),
      count: z.int(),
      rows: z.array(z.string()).describe('The ids of the first 5,000'),
      samples: Samples,
      fix: z.string().optional().describe('What its one-click fix does'),
    }),
  ),
  waivers: z.array(
    z.object({
      id: z.string(),
      corpus: z.string(),
      check: CheckName,
      reason: z.string(),
      authorName: z.string(),
      createdAt: Moment,
      count: z.int(),
      samples: Samples,
    }),
  ),
});

export function viewReport({ rows, findings, waivers }: Awaited<ReturnType<typeof qualityReportOn>>, locale: Locale) {
  const view = (samples: FindingSample[]) => samples.map((sample) => ({ ...sample, note: sample.note?.[locale] }));
  return {
    rows,
    findings: findings.map((finding) => ({
      ...finding,
      message: finding.message[locale],
      fix: finding.fix?.[locale],
      samples: view(finding.samples),
    })),
    waivers: waivers.map((waiver) => ({ ...waiver, check: waiver.check as CheckName, samples: view(waiver.samples) })),
  };
}
