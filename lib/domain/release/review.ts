import { ROLE_NAMES, type Role } from '../access/permissions';
import { Problem } from '../problem';
import { joinWordings, type Locale, type Wording } from '../wording';
import { DEFAULT_POLICIES, type Policy, SignerRole, signaturesNeeded } from './policy';
import type { Hold } from './ruling';
import type { ReleaseState } from './state';

export type Person = { id: string; name: string; roles: Role[] };
export type Signature = { userId: string; role: SignerRole; digest: string; reason: string | null; at: Date };

/** Everything that decides whether a release may start. */
export type Review = {
  policy: Policy;
  digest: string;
  members: Person[];
  /** Everyone who changed something in the release. */
  authors: ReadonlySet<string>;
  signatures: Signature[];
  /** Findings of the quality gate that block and are not waived. */
  qualityErrors: Wording[];
  sandbox: 'none' | 'running' | 'finished';
  /** The sandbox flagged a regression. */
  flagged: boolean;
  /** The names of those whose request for changes is open. */
  changesAsked: string[];
  /** Prompts in the bundle that this environment has never served, unless the committee has admitted them. */
  unadmitted: string[];
  /** The committee has seats filled, so it admits by vote. */
  seated: boolean;
  hold?: Hold;
  /** The names of withdrawn versions in the bundle. */
  withdrawn: string[];
  sameAsLive: boolean;
  /** The latest release of this prompt that was opened later, and is in review or has started. */
  overtakenBy?: { id: string; number: number; bundle: string; state: ReleaseState };
};

export type Blocker = { code: keyof ReturnType<typeof blockerMessagesOf>; message: Wording };

const FINDINGS_NAMED = 3;

const listed = (items: string[], locale: Locale) => new Intl.ListFormat(locale).format(items);

export const holders = ({ members }: Pick<Review, 'members'>, role: Role) =>
  members.filter(({ roles }) => roles.includes(role));

/** Signatures of the present digest, by people who still hold the role in which they signed. */
export const validSignatures = (review: Review) =>
  review.signatures.filter(
    ({ digest, userId, role }) => digest === review.digest && holders(review, role).some(({ id }) => id === userId),
  );

const rolesAsked = ({ policy }: Review) => SignerRole.options.filter((role) => policy.signatures[role]);

/** One entry for each signature still needed in a role, and whether all signers so far are authors. */
function missingSignatures(review: Review) {
  const valid = validSignatures(review).filter(({ role }) => rolesAsked(review).includes(role));
  const roles = rolesAsked(review).flatMap((role) => {
    const length = (review.policy.signatures[role] ?? 0) - valid.filter((signature) => signature.role === role).length;
    return Array.from({ length }, () => role);
  });
  const independent = signaturesNeeded(review.policy) > 0 && valid.every(({ userId }) => review.authors.has(userId));
  return { roles, independent };
}

/** The roles in which this person's signature would bring the release closer to its start. */
export function usefulRoles(review: Review, person: Person): SignerRole[] {
  if (review.overtakenBy || validSignatures(review).some(({ userId }) => userId === person.id)) return [];
  const { roles, independent } = missingSignatures(review);
  // The last place is kept for someone independent, or the team would have to find one more signer.
  if (independent && roles.length <= 1 && review.authors.has(person.id)) return [];
  return (independent && !roles.length ? rolesAsked(review) : [...new Set(roles)]).filter((role) =>
    person.roles.includes(role),
  );
}

/** Whether the project has no way to gather the signatures, whoever signs. */
export function lacksSigners(review: Review): boolean {
  const asked = rolesAsked(review);
  const people = review.members.filter(({ roles }) => asked.some((role) => roles.includes(role)));
  return (
    asked.some((role) => holders(review, role).length < (review.policy.signatures[role] ?? 0)) ||
    people.length < signaturesNeeded(review.policy) ||
    (asked.length > 0 && people.every(({ id }) => review.authors.has(id)))
  );
}

function signaturesMessage(review: Review): Wording | undefined {
  const { roles, independent } = missingSignatures(review);
  if (!roles.length && !independent) return;
  if (!roles.length) {
    return {
      en: 'Everyone who has signed also changed this release. It needs the signature of someone who did not.',
      zh: '已签字的人都参与了本次修改，还需要一位没有参与修改的同事签字。',
    };
  }
  const counts = [...new Set(roles)].map((role) => ({ role, count: roles.filter((other) => other === role).length }));
  const en = counts.map(({ role, count }) => `${count} ${role} signature${count > 1 ? 's' : ''}`);
  const zh = counts.map(({ role, count }) => ` ${count} 位${ROLE_NAMES[role].zh}`);
  return {
    en: `It still needs ${listed(en, 'en')}.${independent ? ' At least one signer must have changed nothing in it.' : ''}`,
    zh: `还需要${listed(zh, 'zh')}签字${independent ? '，其中至少一位没有参与本次修改' : ''}。`,
  };
}

export const awaitsAdmission = (review: Review) =>
  review.policy.committee === 'new_prompts' &&
  review.unadmitted.length > 0 &&
  (review.seated || holders(review, 'committee').length > 0);

function committeeMessage(review: Review): Wording | undefined {
  if (review.hold) return review.hold.message;
  if (!awaitsAdmission(review)) return;
  const [en, zh] = [listed(review.unadmitted, 'en'), listed(review.unadmitted, 'zh')];
  return review.seated
    ? { en: `The committee must vote to admit what is new here: ${en}.`, zh: `新提示词需要委员会表决准入：${zh}。` }
    : { en: `A committee member must admit what is new here: ${en}.`, zh: `新提示词需要一位治理委员准入：${zh}。` };
}

export const withdrawnMessage = (names: string[]): Wording | undefined =>
  names.length
    ? {
        en: `It holds a withdrawn version of ${listed(names, 'en')}. Save a correction and open a new release.`,
        zh: `其中${listed(names, 'zh')}的版本已被撤回。请保存修正后的内容并重新发起发布。`,
      }
    : undefined;

export function overtakenMessage({ overtakenBy }: Review): Wording | undefined {
  if (!overtakenBy) return;
  const { number, state } = overtakenBy;
  return state === 'review'
    ? {
        en: `Release #${number} was opened later and takes its place. To go on with this one instead, close #${number}.`,
        zh: `之后发起的 #${number} 已取代此发布。如仍要继续此发布，请先关闭 #${number}。`,
      }
    : {
        en: `Release #${number} was opened later and has taken its place.`,
        zh: `之后发起的 #${number} 已取代此发布。`,
      };
}

/** Leaves only the blockers that no policy can lift. */
export const withoutChecks = (review: Review): Review => ({
  ...review,
  policy: DEFAULT_POLICIES.staging,
  changesAsked: [],
});

/** What stands between a release and its start, in the order in which to deal with it. */
function blockerMessagesOf(review: Review) {
  const { policy, withdrawn, qualityErrors, sandbox } = review;
  const named = qualityErrors.slice(0, FINDINGS_NAMED);
  const required = policy.sandbox === 'required';
  return {
    withdrawn: withdrawnMessage(withdrawn),
    unchanged: review.sameAsLive && { en: 'Exactly this is live already.', zh: '线上已经是完全相同的内容。' },
    overtaken: overtakenMessage(review),
    quality: policy.quality === 'block' &&
      qualityErrors.length > 0 && {
        en: `The quality gate found ${qualityErrors.length} problem${qualityErrors.length > 1 ? 's' : ''}: ${named.map(({ en }) => en).join(' ')}`,
        zh: `质量检查发现 ${qualityErrors.length} 个问题：${named.map(({ zh }) => zh).join('')}`,
      },
    changes: review.changesAsked.length > 0 && {
      en: `${listed(review.changesAsked, 'en')} asked for changes. Make them and release again, or have the request taken back.`,
      zh: `${listed(review.changesAsked, 'zh')}要求修改。请修改后重新发布，或请对方撤销要求。`,
    },
    // The report of a run under way will void the signatures, so they wait for it even where it is optional.
    sandbox:
      (required || (sandbox === 'running' && signaturesNeeded(policy) > 0)) &&
      {
        none: { en: 'The sandbox has not run yet.', zh: '还没有进行沙盒测试。' },
        running: { en: 'The sandbox is still running.', zh: '沙盒测试还在进行中。' },
        finished: undefined,
      }[sandbox],
    // Where people sign, each of them gives the reason.
    regression: required &&
      review.flagged &&
      !signaturesNeeded(policy) && {
        en: 'The sandbox flagged a problem. To start anyway, give a reason.',
        zh: '沙盒测试发现了问题。如仍要发布，请填写理由。',
      },
    committee: committeeMessage(review),
    signatures: !review.overtakenBy && signaturesMessage(review),
  } satisfies Record<string, Wording | false | undefined>;
}

export const blockersOf = (review: Review): Blocker[] =>
  Object.entries(blockerMessagesOf(review)).flatMap(([code, message]) =>
    message ? ({ code, message } as Blocker) : [],
  );

/** Throws unless the release may start. A reason accepts a regression where nobody signs. */
export function requireNoBlockers(review: Review, reason: string | undefined, locale: Locale) {
  const blockers = blockersOf(review).filter(({ code }) => !(code === 'regression' && reason));
  if (!blockers.length) return;
  const { en, zh } = joinWordings(blockers.map(({ message }) => message));
  throw new Problem(409, 'blocked', {
    cause: { en: `This release cannot start yet. ${en}`, zh: `此发布还不能开始。${zh}` },
    values: { blockers: blockers.map(({ code, message }) => ({ code, message: message[locale] })) },
  });
}
