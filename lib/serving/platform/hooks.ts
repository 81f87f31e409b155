import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { HeldReply, Release } from '@/lib/adapters/database/generated/client';
import type { Actor } from '@/lib/domain/access/permissions';
import type { Pin } from '@/lib/domain/release/changes';
import type { Ruling } from '@/lib/domain/release/ruling';
import type { Wording } from '@/lib/domain/wording';
import type { Services } from './services';

export type ServedRelease = Pick<
  Release,
  'id' | 'project' | 'environment' | 'prompt' | 'state' | 'bundle' | 'contents'
>;
type Member = { project: string; actor: Actor };

/** The places where the core, which imports no extra, lets one take part. */
type Hooks = {
  /** Gives the check that says why one of these releases must not be served to anybody. */
  blockReleases(
    db: Transaction,
    project: string,
    releases: ServedRelease[],
  ): Promise<(release: ServedRelease) => Wording | undefined>;
  /** What has been decided about a release outside its own review. `live` is what its prompt serves now. */
  ruleOnRelease(db: Transaction, release: Release, live: Pin[]): Promise<Ruling>;
  /** While a vote decides on a release, the ids of all releases in that vote. Otherwise none. */
  releasesInVoteWith(db: Transaction, release: Release): Promise<string[]>;
  releasesClosed(tx: Transaction, releases: Release[]): Promise<void>;
  /** Somebody has left the project, or has other roles. */
  membersChanged(tx: Transaction, by: Member): Promise<void>;
  /** Throws if the environment is still needed. */
  removingEnvironment(tx: Transaction, where: { project: string; environment: string }): Promise<void>;

  /** Gives the check that says whether `sendHeldReply` would take a reply. */
  ownsHeldReplies(db: Database, project: string): Promise<(reply: HeldReply) => boolean>;
  /** Sends a reply that a person has approved, once. Says whether it was this extra's to send. */
  sendHeldReply(services: Services, reply: HeldReply, text: string): Promise<boolean>;
  /** Answers an outside service's calls under `path`, in plain text. It must check who is calling. */
  callback: {
    path: string;
    answer(services: Services, url: string, readBody?: () => Promise<string>): Promise<string>;
  };

  /** Takes a customer out of the extra's own tables. `in` lists the ways in which the id may be spelled. */
  eraseCustomer(tx: Transaction, where: { project: string; user: { in: string[] } }): Promise<void>;
  /** Takes customers' words out of those tables once they are this old. */
  expireText(db: Database, project: string, days: number): Promise<void>;
  /** Checks the source of a plugin that comes with an imported project. */
  readPlugin(
    db: Database,
    source: string,
  ): Promise<{
    fingerprint: string;
    install(by: Member & { db: Database }, id: string): Promise<unknown>;
  }>;
};

export type HookSet = { kind: 'hooks' } & Partial<Hooks>;

/** What an extra adds to the core. Export it from the extra's index, as you would an operation. */
export const hooks = (set: Partial<Hooks>): HookSet => ({ kind: 'hooks', ...set });

/** Filled once, as the extras load. */
const registered = new Set<HookSet>();

export const registerHooks = (set: HookSet) => void registered.add(set);

export const hooksFor = <Name extends keyof Hooks>(name: Name): Hooks[Name][] =>
  [...registered].flatMap((set: Partial<Hooks>) => set[name] ?? []);
