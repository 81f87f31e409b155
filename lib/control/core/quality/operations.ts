import { z } from 'zod';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { Edits } from '@/lib/domain/corpus/edits';
import { notFound, Problem } from '@/lib/domain/problem';
import { CheckName, Severity } from '@/lib/domain/quality/finding';
import type { FindingSample } from '@/lib/domain/quality/gate';
import type { Locale } from '@/lib/domain/wording';
import { loadLock } from '@/lib/serving/bundles/load';
import { QualityDraft, qualityTargetOf } from './draft';
import { chooseRows, qualityOfBundle, qualityReportOn } from './inspection';

const Samples = z
  .array(
    z.object({ _id: z.string(), number: z.int(), input: z.string(), output: z.string(), note: z.string().optional() }),
  )
  .describe('The first few rows');

const ReportView = z.object({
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

function viewReport({ rows, findings, waivers }: Awaited<ReturnType<typeof qualityReportOn>>, locale: Locale) {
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

const Chosen = QualityDraft.extend({
  check: CheckName,
  prompt: z.string().optional().describe("One of the finding's prompts"),
  rows: z.array(z.string()).optional().describe("Some of the finding's rows. By default all."),
});

export const checkCorpusQuality = operation({
  name: 'quality.check',
  summary: 'Run the quality gate on a corpus, with unsaved edits if any. Changes nothing.',
  route: 'POST /corpora/{id}/quality',
  permission: 'project:read',
  input: QualityDraft,
  output: ReportView.extend({ prompts: z.int().describe('How many prompts it was set against') }),
  async handler(draft, context) {
    const target = await qualityTargetOf(context, draft);
    return { ...viewReport(await qualityReportOn(context, target), context.locale), prompts: target.prompts.length };
  },
});

export const checkBundleQuality = operation({
  name: 'quality.bundle',
  summary: "The quality gate's findings and waivers for a bundle",
  route: 'GET /bundles/{fingerprint}/quality',
  permission: 'project:read',
  input: z.object({ fingerprint: z.string() }),
  output: ReportView,
  async handler({ fingerprint }, context) {
    const lock = await loadLock(context.db, context.project, fingerprint);
    return viewReport(await qualityOfBundle(context, context.project, { lock }), context.locale);
  },
});

export const fixQuality = operation({
  name: 'quality.fix',
  summary: 'The edits that would fix a finding. Changes nothing: save them as any other edits.',
  route: 'POST /corpora/{id}/quality/fix',
  permission: 'project:read',
  input: Chosen,
  output: Edits,
  async handler({ check, prompt, rows, ...draft }, context) {
    const target = await qualityTargetOf(context, draft);
    return (await context.offload(chooseRows, { target, choice: { check, prompt, rows } })).edits;
  },
});

export const waiveQuality = operation({
  name: 'quality.waive',
  summary: 'Waive a finding for some or all of its rows, with a reason that signers see',
  route: 'POST /corpora/{id}/waivers',
  permission: 'corpus:write',
  input: Chosen.extend({ reason: z.string().trim().min(1).max(1000) }),
  output: z.object({ id: z.string(), count: z.int() }),
  status: 201,
  async handler({ check, prompt, rows, reason, ...draft }, context) {
    const { project, actor } = context;
    const target = await qualityTargetOf(context, draft);
    const { keys } = await context.offload(chooseRows, { target, choice: { check, prompt, rows } });
    if (!keys.length)
      throw new Problem(409, 'nothing_to_waive', {
        cause: {
          en: 'The quality gate no longer finds this in these rows.',
          zh: '质量检查在这些行里已经没有这个问题了。',
        },
        fix: { en: 'Run the check again.', zh: '请重新检查。' },
      });
    const data = {
      project,
      corpus: draft.id,
      check,
      rows: keys,
      reason,
      authorId: actor.userId,
      authorName: actor.name,
    };
    return context.db.$transaction(async (tx) => {
      const { id } = await tx.qualityWaiver.create({ data, select: { id: true } });
      const after = { waiver: id, check, rows: keys.length };
      await audit(tx, context, { action: 'quality.waived', subject: `corpus:${draft.id}`, after, reason });
      return { id, count: keys.length };
    });
  },
});

export const withdrawWaiver = operation({
  name: 'quality.unwaive',
  summary: 'Take a waiver back',
  route: 'DELETE /corpora/{id}/waivers/{waiver}',
  permission: 'corpus:write',
  input: z.object({ id: z.string(), waiver: z.string() }),
  output: z.object({ id: z.string() }),
  handler: ({ id, waiver }, context) =>
    context.db.$transaction(async (tx) => {
      const { count } = await tx.qualityWaiver.deleteMany({
        where: { id: waiver, project: context.project, corpus: id },
      });
      if (!count) throw notFound({ en: 'waiver', zh: '豁免' }, waiver);
      await audit(tx, context, { action: 'quality.unwaived', subject: `corpus:${id}`, before: { waiver } });
      return { id: waiver };
    }),
});
