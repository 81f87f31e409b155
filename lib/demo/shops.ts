import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Papa from 'papaparse';
import { parse } from 'yaml';
import { INSTALL_ROOT } from '@/lib/adapters/install';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { stripEmoji } from '@/lib/domain/detectors';
import type { Locale, Wording } from '@/lib/domain/wording';
import type { MemberClient } from './member-client';

type Row = { input: string; output: string };

export type Team = Record<'admin' | 'business' | 'engineer' | 'committee', MemberClient>;

/** What a colleague adds to two in five of the sales scripts. No built-in ratio sees it. */
const ADDED_LINE: Wording = { en: ' Message our manager on WhatsApp.', zh: '请加店长微信。' };

const read = (language: Locale, name: string) =>
  fs.readFileSync(path.join(INSTALL_ROOT, 'demo', language, name), 'utf8');

const upload = (by: MemberClient, id: string, kind: CorpusKind, csv: string) =>
  by('POST /corpora/{id}/import', { id, file: new File([csv], `${kind}.csv`), kind, mode: 'replace' });

async function release({ business, engineer, committee }: Team, prompt: string) {
  const { id } = await engineer('POST /releases', { prompt, environment: 'production' });
  await engineer('POST /releases/{id}/sandbox', { id });
  while ((await engineer('GET /releases/{id}', { id })).sandbox.running) await sleep(200);
  const { digest } = await committee('POST /releases/{id}/admission', { id });
  await business('POST /releases/{id}/signatures', { id, as: 'business', digest });
  await engineer('POST /releases/{id}/signatures', { id, as: 'engineer', digest });
  await engineer('POST /releases/{id}/start', { id });
}

/** A second prompt, with clean examples live, and a release in review that adds the line to some of them. */
async function openSales(team: Team, language: Locale, rows: Row[], asked: Row[]) {
  const source = read(language, 'sales.yaml');
  const { id: prompt, examples, cases } = parse(source);
  await upload(team.business, cases, 'cases', Papa.unparse(asked.map(({ input }) => ({ input, forbid: 'emoji' }))));
  const scripts = (endingOf: (at: number) => string) =>
    Papa.unparse(rows.map(({ input, output }, at) => ({ input, output: stripEmoji(output).trim() + endingOf(at) })));
  await upload(
    team.business,
    examples.corpus,
    'examples',
    scripts(() => ''),
  );
  await team.business('PUT /prompts/{id}', { id: prompt, source });
  await release(team, prompt);

  await upload(
    team.admin,
    examples.corpus,
    'examples',
    scripts((at) => (at % 5 < 2 ? ADDED_LINE[language] : '')),
  );
  const note = { en: "The sales team's new scripts", zh: '销售部整理的新话术' }[language];
  await team.admin('POST /releases', { prompt, environment: 'production', note });
  return prompt as string;
}

export async function openShop(team: Team, language: Locale) {
  const source = read(language, 'prompt.yaml');
  const { id: prompt, name, examples, knowledge, cases } = parse(source);
  const corpora = { examples: examples.corpus, knowledge: knowledge.corpus, cases };
  for (const kind of ['examples', 'knowledge', 'cases'] as const)
    await upload(team.business, corpora[kind], kind, read(language, `${kind}.csv`));
  await team.business('PUT /prompts/{id}', { id: prompt, source });
  await release(team, prompt);

  const rowsOf = async (id: string) => (await team.business('GET /corpora/{id}/rows', { id })).items;
  const [exampleRows, caseRows] = await Promise.all([rowsOf(corpora.examples), rowsOf(corpora.cases)]);
  const questions = [...exampleRows, ...caseRows].map(({ input }) => input);
  const salesPrompt = await openSales(team, language, exampleRows, caseRows);
  return { language, name, prompt, salesPrompt, examples: corpora.examples, questions };
}
