import fs from 'node:fs';
import type { Item, Output } from '@/lib/client/routes';
import { Problem } from '@/lib/domain/problem';
import { printChanges } from '../behaviour';
import { type CliCommand, PROJECT_OPTIONS, type ProjectOptions, wholeNumber } from '../command';
import { exitWith, usageError } from '../failure';
import { junitOption, type TestCase, writeJunit } from '../junit';
import { type ApiRelease, releaseUrl, runSandboxAndWait } from '../releases';
import { connectToServer, type Server } from '../server';
import { warnOfUnpushed } from '../sync/unpushed';
import { localize, print, printWarning } from '../terminal';

type Options = ProjectOptions & { junit?: string; sample?: string; regressions?: true; again?: true };
type Reply = Item<'GET /releases/{id}/sandbox/replies'>;
type Report = Output<'GET /releases/{id}/sandbox'>;

const FAULTS_SHOWN = 20;
const FLAGS = {
  regression: { en: 'Cases got worse, beyond what chance explains.', zh: '有用例变差，且超出了偶然波动的范围。' },
  rejected: { en: 'A provider refuses a model or a setting.', zh: '模型服务拒绝了某个模型或设置。' },
  failing: { en: 'Half of the cases or more did not pass.', zh: '至少一半的用例没有通过。' },
  nothing_ran: { en: 'Not one question was answered.', zh: '没有一个问题得到回复。' },
};

/** A new report voids signatures, and a release that has started keeps the one that it had, so a run of it is a retest. */
async function ensureRun(
  server: Server,
  release: ApiRelease,
  { again, sample }: Options,
): Promise<{ retest: boolean }> {
  const { id, number, state, sandbox, signatures } = release;
  const retest = state !== 'review';
  if (!again && sandbox.report && (retest || signatures.some(({ valid }) => valid))) {
    printWarning({
      en: `This is the earlier report of release #${number}, which is signed or has started. --again makes a new one.`,
      zh: `发布 #${number} 已有签字或已开始，以下是它之前的报告。加上 --again 可重新测试。`,
    });
    return { retest: false };
  }
  const count = sample === '0' ? 0 : sample ? wholeNumber('--sample', sample, 1000) : undefined;
  const tested = (await runSandboxAndWait(server, id, count, retest)).sandbox;
  if (retest || (tested.report && !tested.cancelled)) return { retest };
  throw new Problem(409, 'not_tested', { cause: { en: 'The run was cancelled.', zh: '沙盒测试已被取消。' } });
}

/** A CI log is kept for long and read by many, so a real conversation shows only its turn's id. */
function caseOf({ source, row, requestId, question, change, candidate }: Reply) {
  const { outcome, failure, faults, reply } = candidate;
  const isReal = source === 'real';
  const name = isReal ? `turn ${requestId}` : `${source} ${row ?? ''}`.trim().concat(`: ${question.slice(0, 200)}`);
  const reason = isReal ? outcome : [failure ?? [], faults].flat().join('; ');
  const fault: Pick<TestCase, 'failure' | 'error'> =
    outcome === 'passed' ? {} : outcome === 'failed' ? { failure: reason } : { error: reason };
  return { source, row, change, name, output: isReal ? undefined : reply, ...fault };
}

function summarize({ smoke, total, cases, conversations, candidate, live, worse, better, risks }: Report) {
  print(
    smoke
      ? {
          en: `There are no cases and no traffic. Smoke questions answered: ${total - candidate.couldNotRun} of ${total}.`,
          zh: `没有测试用例和真实会话。冒烟问题共 ${total} 个，${total - candidate.couldNotRun} 个得到回复。`,
        }
      : {
          en: `Cases passed: ${candidate.passed} of ${cases}. Real conversations replayed: ${conversations}.`,
          zh: `用例通过 ${candidate.passed}/${cases}，重放真实会话 ${conversations} 个。`,
        },
    'bold',
  );
  if (live && !smoke)
    print({
      en: `Against live: ${worse} worse, ${better} better.`,
      zh: `与线上相比：${worse} 个变差，${better} 个变好。`,
    });
  for (const { message } of risks) print(`! ${localize(message)}`, 'yellow');
}

async function testPrompt(server: Server, prompt: string, options: Options) {
  const opened = await server.call('POST /releases', { prompt, environment: await server.environment() });
  const { id, number, bundle, state } = opened;
  const { retest } = await ensureRun(server, opened, options);
  const [full, replies, changes] = await Promise.all([
    server.call('GET /releases/{id}/sandbox', { id, retest }),
    server.list('GET /releases/{id}/sandbox/replies', { id, retest }),
    server.call('GET /releases/{id}/behaviour-changes', { id, retest, casesOnly: true }),
  ]);
  const { replies: _, ...report } = full;
  const results = replies.map(caseOf).sort((a, b) => (a.row ?? Infinity) - (b.row ?? Infinity));
  const flagged = report.flags.map((flag) => ({
    name: flag,
    failure: [FLAGS[flag], ...(flag === 'rejected' ? report.modelFaults : [])].map(localize).join(' '),
  }));
  // What is live cannot have got worse than live.
  const isExcused = options.regressions && (report.live || state === 'live');
  const counted = results.map(({ source, change, name, output, failure, error }): TestCase => {
    // A real or made-up question has no right answer, so it counts only where live did better.
    const counts = (change === 'worse' && !(isExcused && state === 'live')) || (source === 'case' && !isExcused);
    return { name, output, ...(counts && { failure, error }) };
  });
  const cases: TestCase[] = [...flagged, ...counted];
  const failing = cases.filter(({ failure, error }) => (failure ?? error) !== undefined);

  for (const { name, failure, error, output } of failing.slice(0, FAULTS_SHOWN)) {
    print(`✗ ${name}`, 'red');
    print(`    ${failure ?? error}`);
    if (output) print(`    → ${output.slice(0, 300)}`, 'dim');
  }
  if (failing.length > FAULTS_SHOWN)
    print({ en: `… and ${failing.length - FAULTS_SHOWN} more.`, zh: `…另有 ${failing.length - FAULTS_SHOWN} 个。` });
  for (const note of report.modelNotes ?? []) print(note, 'dim');
  summarize(full);
  if (report.live) printChanges(changes);
  const url = releaseUrl(server, { id });
  print(url, 'dim');
  return { cases, result: { passed: !failing.length, release: { id, number, bundle, url }, report, results, changes } };
}

/** The one that is named, by id or file. Else those that have cases: the folder's, or outside a project the server's. */
async function promptsToTest(server: Server, name: string | undefined, options: Options): Promise<string[]> {
  if (name && !(/\.ya?ml$/i.test(name) && fs.existsSync(name))) return [name];
  const { findRoot, scan, pickFiles } = await import('../sync/folder');
  const names = name ? [name] : [];
  const root = findRoot(options, names);
  const here = pickFiles(root, scan(root, names), names).flatMap(({ noun, id }) => (noun === 'prompt' ? [id] : []));
  if (here.length === 1) return here;
  const [prompts, corpora] = await Promise.all([server.list('GET /prompts', {}), server.list('GET /corpora', {})]);
  const cases = new Set(corpora.filter(({ kind }) => kind === 'cases').map(({ id }) => id));
  const found = prompts.filter(
    ({ id, corpora }) => (!here.length || here.includes(id)) && corpora.some((each) => cases.has(each)),
  );
  if (found.length) return found.map(({ id }) => id);
  throw usageError(
    { en: 'No prompt here has saved cases.', zh: '这里没有带测试用例的已保存提示词。' },
    { en: 'Push first, or name a prompt for a smoke test.', zh: '请先推送，或指定一个提示词进行冒烟测试。' },
  );
}

export const testCommand: CliCommand<Options> = {
  usage: 'test [prompt]',
  summary: {
    en: 'Run the sandbox on what is saved: its cases, and real conversations',
    zh: '对已保存的内容进行沙盒测试：运行测试用例并重放真实会话',
  },
  options: {
    ...junitOption,
    '--regressions': { en: 'Let cases pass that live fails too', zh: '线上同样未通过的用例不算失败' },
    '--sample <count>': {
      en: 'How many real conversations to replay; by default 100',
      zh: '重放的真实会话数，默认 100',
    },
    '--again': {
      en: 'Run although there is a report. In review, that voids signatures.',
      zh: '即使已有报告也重新运行；评审中的签字会因此失效',
    },
    ...PROJECT_OPTIONS,
  },
  examples: ['reins push && reins test support', 'reins test --junit report.xml --regressions'],
  async run([name], options) {
    const server = connectToServer(options);
    await warnOfUnpushed(options);
    const prompts = await promptsToTest(server, name, options);
    const cases: TestCase[] = [];
    const results = [];
    for (const prompt of prompts) {
      if (!name) print(prompt, 'cyan');
      const tested = await testPrompt(server, prompt, options);
      cases.push(...tested.cases.map((each) => (name ? each : { ...each, name: `${prompt}: ${each.name}` })));
      results.push({ prompt, ...tested.result });
    }
    const passed = results.every((result) => result.passed);
    if (options.junit) writeJunit(options.junit, (name && prompts[0]) || 'reins test', cases);
    if (!passed) exitWith('failed');
    return name ? results[0] : { passed, prompts: results };
  },
};
