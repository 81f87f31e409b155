import { ROLE_NAMES } from '../access/permissions';
import { Problem } from '../problem';
import { holders, overtakenMessage, type Review, type Signature, validSignatures } from './review';

/** Throws unless the release is as the caller read it. A caller that names no digest takes it as it is. */
export function requireDigest(review: Review, digest: string | undefined) {
  if (digest === undefined || digest === review.digest) return;
  throw new Problem(409, 'stale_digest', {
    cause: { en: 'The release has changed since you read it.', zh: '在你查看之后，此发布已有变化。' },
    fix: { en: 'Read it again, then decide.', zh: '请重新查看后再决定。' },
  });
}

/** Throws unless this signature may be added. False when it is there already. */
export function acceptsSignature(review: Review, { userId, role, digest, reason }: Omit<Signature, 'at'>): boolean {
  if (!holders(review, role).some(({ id }) => id === userId)) {
    throw new Problem(403, 'forbidden', {
      cause: {
        en: `Only someone with the role ${ROLE_NAMES[role].en} can sign as that.`,
        zh: `只有${ROLE_NAMES[role].zh}才能以该身份签字。`,
      },
      fix: {
        en: 'Ask a colleague who has it, or an admin to give it to you.',
        zh: '请有该角色的同事签字，或请管理员为你添加角色。',
      },
      values: { roles: [role] },
    });
  }
  const cause = overtakenMessage(review);
  if (cause) throw new Problem(409, 'overtaken', { cause, values: { release: review.overtakenBy?.id } });
  requireDigest(review, digest);
  const earlier = validSignatures(review).find((signature) => signature.userId === userId);
  if (earlier && earlier.role !== role) {
    throw new Problem(409, 'already_signed', {
      cause: {
        en: `You have already signed as ${ROLE_NAMES[earlier.role].en}, and each signature must come from a different person.`,
        zh: `你已经以${ROLE_NAMES[earlier.role].zh}身份签过字，每个签字必须来自不同的人。`,
      },
      fix: { en: 'Ask a colleague to sign.', zh: '请另一位同事签字。' },
    });
  }
  if (!earlier && review.flagged && !reason) {
    throw new Problem(422, 'reason_required', {
      cause: { en: 'The sandbox flagged a problem.', zh: '沙盒测试发现了问题。' },
      fix: { en: 'To sign anyway, give a "reason".', zh: '如仍要签字，请填写理由。' },
    });
  }
  return !earlier;
}
