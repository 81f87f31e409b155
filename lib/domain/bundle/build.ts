import { Problem } from '../problem';
import type { CompiledPrompt } from '../prompt/compile';
import type { PromptFinding } from '../prompt/issues';
import { PROMPT_LIMITS } from '../prompt/languages/limits';
import type { RouteTarget } from '../prompt/sections/routing';
import type { Wording } from '../wording';
import { type Lock, routeKey } from './bundle';

/** What is saved now. */
export type SavedCatalog = {
  prompt(id: string): Promise<CompiledPrompt | undefined>;
  /** The ids of the prompts that have all of these tags. */
  tagged(tags: string[]): Promise<string[]>;
  /** Its fingerprint. */
  corpus(id: string): Promise<string | undefined>;
};

/** The names that a prompt mentions, each with its place in the file. */
export function namesIn({ prompt, references, document }: CompiledPrompt) {
  const corpora = Object.entries({
    examples: prompt.examples?.corpus,
    knowledge: prompt.knowledge?.corpus,
    cases: prompt.cases,
  });
  const mentions = (key: string, id: string) => JSON.stringify(document[key]).includes(JSON.stringify(id).slice(1, -1));
  const targets: { target: RouteTarget; key: string }[] = [
    ...prompt.routing_rules.map(({ target }) => ({ target, key: 'routing_rules' })),
    ...[...references.includes].map((target) => ({ target, key: mentions('messages', target) ? 'messages' : 'id' })),
  ];
  return { corpora: corpora.flatMap(([key, id]) => (id ? [{ key, id }] : [])), targets };
}

/** `values.key` is the section of `values.prompt` that holds the name. */
const unbuildable = (code: string, values: Record<string, unknown>, cause: Wording, fix: Wording) =>
  new Problem(422, code, { cause, fix, values });

const missing = (noun: Wording, values: { prompt: string; key: string; id: string }) =>
  unbuildable(
    'missing_name',
    values,
    {
      en: `The prompt "${values.prompt}" uses the ${noun.en} "${values.id}", which does not exist.`,
      zh: `提示词“${values.prompt}”用到了${noun.zh}“${values.id}”，但它不存在。`,
    },
    { en: `Create that ${noun.en}, or take it out of the prompt.`, zh: `请先创建该${noun.zh}，或从提示词中去掉它。` },
  );

function notOneMatch(prompt: string, tags: string[], found: string[]) {
  const values = { prompt, key: 'routing_rules', tags, found };
  return unbuildable(
    found.length ? 'ambiguous_tags' : 'missing_name',
    values,
    {
      en: `The prompt "${prompt}" routes to the tags ${tags.join(', ')}, which ${found.length ? `several prompts have: ${found.join(', ')}` : 'no other prompt has'}.`,
      zh: `提示词“${prompt}”按标签 ${tags.join('、')} 转接，但${found.length ? `有多个提示词符合：${found.join('、')}` : '没有其他提示词带这些标签'}。`,
    },
    {
      en: 'Give exactly one prompt those tags, or route by id.',
      zh: '请只给一个提示词加上这些标签，或改为按 ID 转接。',
    },
  );
}

const cycle = (ids: string[], key: string) =>
  unbuildable(
    'cycle',
    { prompt: ids.at(-2), key, cycle: ids },
    { en: `These prompts form a cycle: ${ids.join(' → ')}.`, zh: `这些提示词形成了循环：${ids.join(' → ')}。` },
    { en: 'Remove one of the routes or fragments in it.', zh: '请去掉其中一条转接规则或片段引用。' },
  );

const tooMany = () =>
  unbuildable(
    'bundle_too_large',
    {},
    {
      en: `A bundle holds at most ${PROMPT_LIMITS.promptsPerBundle} prompts.`,
      zh: `一个版本包最多包含 ${PROMPT_LIMITS.promptsPerBundle} 个提示词。`,
    },
    { en: 'Release some of its routes as prompts of their own.', zh: '请把部分转接目标作为独立的提示词发布。' },
  );

/** Resolves every name that a prompt reaches. A missing name or a cycle is a Problem. */
export async function pinBundle(
  root: CompiledPrompt,
  catalog: SavedCatalog,
): Promise<{ lock: Lock; versions: CompiledPrompt[] }> {
  const versions = new Map<string, CompiledPrompt>();
  const [corpora, routes] = [new Map<string, string>(), new Map<string, string>()];

  async function idOf(target: RouteTarget, from: string): Promise<string> {
    if (typeof target === 'string') return target;
    const key = routeKey(target.tags);
    const found = (await catalog.tagged(target.tags)).filter((id) => id !== from);
    // The same tags must mean the same prompt throughout a bundle.
    const meant = [...new Set([...found, routes.get(key) ?? []].flat())];
    if (found.length !== 1 || meant.length !== 1) throw notOneMatch(from, target.tags, meant);
    routes.set(key, found[0] as string);
    return found[0] as string;
  }

  async function visit(version: CompiledPrompt, above: string[]) {
    const prompt = version.prompt.id;
    const trail = [...above, prompt];
    if (versions.set(prompt, version).size > PROMPT_LIMITS.promptsPerBundle) throw tooMany();
    const names = namesIn(version);
    for (const { id, key } of names.corpora) {
      const fingerprint = corpora.get(id) ?? (await catalog.corpus(id));
      if (!fingerprint) throw missing({ en: 'corpus', zh: '语料' }, { prompt, key, id });
      corpora.set(id, fingerprint);
    }
    for (const { target, key } of names.targets) {
      const id = await idOf(target, prompt);
      if (trail.includes(id)) throw cycle([...trail.slice(trail.indexOf(id)), id], key);
      if (versions.has(id)) continue;
      const next = await catalog.prompt(id);
      if (!next) throw missing({ en: 'prompt', zh: '提示词' }, { prompt, key, id });
      await visit(next, trail);
    }
  }

  await visit(root, []);
  const lock = {
    prompt: root.prompt.id,
    prompts: Object.fromEntries([...versions].map(([id, { fingerprint }]) => [id, fingerprint])),
    corpora: Object.fromEntries(corpora),
    ...(routes.size && { routes: Object.fromEntries(routes) }),
  };
  return { lock, versions: [...versions.values()] };
}

/** Why a prompt's bundle cannot be built, placed on the section of its file that holds the name. */
export function findingOfBuildFailure(
  { message, details: { cause, fix, values } }: Problem,
  prompt: string,
): PromptFinding {
  const path = [values?.prompt === prompt ? String(values.key) : 'id'];
  return { path, message: { en: message, zh: cause.zh + (fix?.zh ?? '') }, onKey: true };
}
