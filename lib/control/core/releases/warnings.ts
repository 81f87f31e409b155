import type { Release } from '@/lib/adapters/database/generated/client';
import { isDowngrade } from '@/lib/domain/release/changes';
import type { Wording } from '@/lib/domain/wording';
import type { ReleaseChange } from './contents';
import type { Reviewed } from './review';

type Facts = { rolledBackIn: (change: ReleaseChange) => number | undefined; outdated: boolean; block?: Wording };

/** What a signer should know, though it blocks nothing. */
export function warningsOf(release: Release, review: Reviewed, { rolledBackIn, outdated, block }: Facts) {
  const warnings: { code: string; message: Wording }[] = [];
  const warn = (code: string, en: string, zh: string) => warnings.push({ code, message: { en, zh } });
  const inReview = release.state === 'review';
  for (const change of review.changes) {
    const number = rolledBackIn(change);
    if (number) {
      warn(
        'rolled_back_before',
        `${change.id} includes edits that were rolled back with release #${number}.`,
        `${change.id} 含有曾随发布 #${number} 回滚的修改。`,
      );
    }
    if (inReview && isDowngrade(change)) {
      warn(
        'undoes_newer',
        `A newer revision of ${change.id} is live. This release would undo it.`,
        `线上的 ${change.id} 更新，此发布会撤销那些修改。`,
      );
    }
  }
  if (outdated) {
    warn(
      'outdated',
      'Edits saved since this release was opened are not in it.',
      '发起此发布之后保存的修改不包含在内。',
    );
  }
  if (inReview && review.run.report && review.run.report.baseline !== (review.baseline?.bundle ?? null)) {
    warn(
      'stale_report',
      'Live has changed since the sandbox ran. Run it again to compare with what is live now.',
      '沙盒测试之后线上内容已变化。请重新测试，与当前线上对比。',
    );
  }
  if (inReview && review.policy.quality === 'warn' && review.qualityErrors.length) {
    warn(
      'quality',
      'The quality gate found problems. They do not block here.',
      '质量检查发现了问题，但在此环境中不会阻止发布。',
    );
  }
  if (release.state === 'live' && review.withdrawn.length) {
    warn(
      'withdrawn',
      'It holds a withdrawn version. Roll it back, or release a correction.',
      '其中含有已撤回的版本。请回滚，或发布修正后的内容。',
    );
  } else if (block) {
    warn('vetoed', `${block.en} Roll it back, or release a correction.`, `${block.zh} 请回滚，或发布修正后的内容。`);
  }
  return warnings;
}
