import type { LucideIcon } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ComponentProps, createContext, createElement, type FC, type ReactNode, use } from 'react';
import type { Policy } from '@/lib/domain/release/policy';
import type { Wording } from '@/lib/domain/wording';
import type { Item, Output } from '../api';
import type { Button } from '../ui';
import { Skeleton } from '../ui/status';
import type { HomeTask } from '../ui/task-list';

type Release = Output<'GET /releases/{id}'>;
type ButtonProps = ComponentProps<typeof Button>;
type Closable = { onClose(): void };
type Tab<Props> = { value: string; label: Wording; order: number; Content: FC<Props> };

type NavigationEntry = { href: string; name: Wording; order: number };

/** What an extra adds to the screens of others. `order` sorts an entry among the core's and the other extras'. */
export type PanelSlots = {
  /** Entries of the sidebar. The tens of `order` are its groups. */
  sidebar?: (NavigationEntry & { icon: LucideIcon })[];
  /** Pages of the settings. */
  settings?: NavigationEntry[];
  /** On the Connect page, a way to reach customers without an app. */
  channelLink?: { href: string; name: Wording; icon: LucideIcon };
  /** Tabs of the governance page, which the sidebar offers only if there are any. */
  governanceTabs?: Tab<object>[];
  /** Tabs of a prompt, after its own. */
  promptTabs?: Tab<{ saved: Output<'GET /prompts/{id}'> }>[];
  /** The page of each kind of subject in the audit log. */
  auditPages?: [kind: string, list: `/${string}`][];
  /** Words for the motions among a release's stages. */
  motionStateNames?: Record<Release['motions'][number]['state'], Wording>;

  /** Tasks under "Needs you" on Home. */
  useHomeTasks?(): (HomeTask & { order: number })[];
  /** Sections at the top of Home, each with a link to the whole list. */
  useHomeWarnings?(): { title: string; tasks: HomeTask[]; all: { href: string; label: string } }[];
  /** Connections with stored keys, so that Home can name those that no longer open. */
  useConnections?(): { href: string; name: Wording; items?: { id: string; name?: string; needsKey: boolean }[] }[];
  /** Plugins that a prompt may name. */
  usePlugins?(): { id: string }[];
  /** Recent incidents that may be written up. */
  useIncidents?(): { id: string; title: string; startedAt: string }[];
  /** Names for subjects of the audit log, such as `rule:emoji`. */
  useAuditNames?(): [subject: string, name: Wording][];
  /** Links among a turn's details. */
  useTurnLinks?(requestId: string): { label: string; href: string; text: string }[];
  /** Whether the reader can put a change of policy to a vote, in `PolicyProposalDialog`. */
  useMayProposePolicy?(): boolean;

  /** Puts an edited policy to a vote. */
  PolicyProposalDialog?: FC<{ environment: string; before: Policy; after: Policy } & Closable>;
  /** Opened by an Import button on the list of prompts. */
  PromptImportDialog?: FC<Closable>;
  /** Above a prompt's tabs. */
  PromptBanner?: FC<{ prompt: string }>;
  /** In the dialog that saves a prompt or a corpus. */
  SaveNote?: FC<{ prompt?: string; corpus?: string; tags?: string[] }>;
  /** Under the list of prompts in which a save is not yet live. */
  NotLiveActions?: FC<{
    prompt?: string;
    corpus?: string;
    environment: string;
    behind: Item<'GET /behind'>[];
  }>;
  /** Under the history of a corpus row. */
  CorpusRowDetails?: FC<{ id: string; row: string }>;
  /** Beside a release or an alert that may be written up. */
  WriteUpButton?: FC<{ release?: string; alert?: string } & ButtonProps>;
  /** In a release's side column. */
  ReleaseSideCard?: FC<{ release: Release }>;
  /** Opened by "Emergency release" in a release's menu. */
  EmergencyDialog?: FC<{ release: Release } & Closable>;
  /** The next step of a release that must be put to a vote. */
  ProposeButton?: FC<{ release: Release } & ButtonProps>;
  /** Leads from a release to its latest motion. */
  MotionLink?: FC<{ release: Release }>;
  /** One motion, in the record of a past release. */
  MotionRecord?: FC<{ id: string }>;
};

export const SlotsContext = createContext<PanelSlots[]>([]);

/** What each extra has put in a slot. The extras never change, so hooks among them may be called in a loop. */
export const useSlot = <Name extends keyof PanelSlots>(name: Name) =>
  use(SlotsContext)
    .map((slots) => slots[name])
    .filter((content): content is NonNullable<PanelSlots[Name]> => content !== undefined);

type ComponentSlot = Extract<keyof PanelSlots, Capitalize<string>>;
type SlotProps = { [Name in ComponentSlot]: { of: Name } & ComponentProps<NonNullable<PanelSlots[Name]>> };

export function ExtraSlot({ of, ...props }: SlotProps[ComponentSlot]) {
  return useSlot(of).map((content, key) => createElement(content as FC<object>, { ...props, key }));
}

export const byOrder = (one: { order: number }, other: { order: number }) => one.order - other.order;

/** Every page loads what the extras declare, so their components load only when shown. */
export const onDemand = <Props,>(load: () => Promise<FC<Props>>, placeholder?: ReactNode) =>
  dynamic(load, { loading: () => placeholder }) as FC<Props>;

export const tabOnDemand = <Props,>(load: () => Promise<FC<Props>>) => onDemand(load, <Skeleton className="h-96" />);
