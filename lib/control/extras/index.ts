import { type HookSet, registerHooks } from '@/lib/serving/platform/hooks';

/** One line for each extra. `runtime` is the part of it that a runtime replica needs too. */
export const EXTRAS = [
  { all: () => import('./alerts') },
  { all: () => import('./committee'), runtime: () => import('./committee/vetoes') },
  { all: () => import('./lineage') },
  { all: () => import('./plugins') },
  { all: () => import('./privacy') },
  { all: () => import('./transfer') },
  { all: () => import('./variants') },
  { all: () => import('./wechat'), runtime: () => import('./wechat/callback') },
];

/** Registers their hooks, and gives everything that they export. */
export async function loadExtras(part: 'all' | 'runtime'): Promise<{ kind?: string }[]> {
  const modules = await Promise.all(EXTRAS.flatMap((extra) => extra[part]?.() ?? []));
  const exported = modules.flatMap((module: object) => Object.values(module));
  exported.filter((one): one is HookSet => one.kind === 'hooks').forEach(registerHooks);
  return exported;
}
