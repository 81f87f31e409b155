import type { Item, Output } from '@/lib/client/routes';
import { Problem } from '@/lib/domain/problem';
import {
  type Command,
  FOLDER_OPTIONS,
  type FolderOptions,
  SERVER_OPTIONS,
  type ServerOptions,
  wholeNumber,
} from '../command';
import { exitWith } from '../failure';
import { junitOption, type TestCase, writeJunit } from '../junit';
import { linkTo, type Release, runSandbox, warnOfUnpushed } from '../releases';
import { connect, type Server } from '../server';
import { inWords, say, warn } from '../terminal';

type Options = ServerOptions & FolderOptions & { junit?: string; sample?: string; regressions?: true; again?: true };
type Reply = Item<'GET /releases/{id}/sandbox/replies'>;
type Report = Output<'GET /releases/{id}/sandbox'>;

const FAULTS_SHOWN = 20;
const FLAGS = {
  regression: { en: 'More cases got worse than chance explains.', zh: '变差的用例数超出了偶然波动的范围。' },
  rejected: { en: 'A provider refuses a model or a setting.', zh: '模型服务拒绝了某个模型或设置。' },
  nothing_ran: { en: 'Not one question was answered.', zh: '没有一个问题得到回复。' },
};

/** A new report voids signatures, and a release that has started keeps the report that it had. */
async function withReport(server: Server, release: Release, { again, sample }: Options): Promise<Release> {
  const { id, number, prompt, environment } = release;
  const isKept =
    release.state !== 'review' || (!again && release.sandbox.report && release.signatures.some(({ valid }) => valid));
  const tested = isKept
    ? release
    : await runSandbox(server, id, sample === '0' ? 0 : sample ? wholeNumber('--sample', sample, 1000) : undefined);
  if (tested.sandbox.report && !tested.sandbox.cancelled) {
    if (isKept)
      warn(
        {
          en: `This is the earlier report of release #${number}, which is signed or has started.`,
          zh: `发布 #${number} 已有签字或已开始，以下是它之前的报告。`,
        },
        'yellow',
      );
    return tested;
  }
  throw new Problem(409, 'not_tested', {
    cause: isKept
      ? {
          en: `What is saved of "${prompt}" went live in ${environment} without a run.`,
          zh: `“${prompt}”已保存的内容未经沙盒测试就已在 ${environment} 上线。`,
        }
      : { en: 'The run was cancelled.', zh: '沙盒测试已被取消。' },
    fix: {
      en: 'The sandbox tests what is not live yet. Push a change, or test in another environment.',
      zh: '沙盒测试针对尚未上线的内容。请先推送修改，或在其他环境测试。',
    },
  });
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
  say(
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
    say({
      en: `Against live: ${worse} worse, ${better} better.`,
      zh: `与线上相比：${worse} 个变差，${better} 个变好。`,
    });
  for (const { message } of risks) say(`! ${inWords(message)}`, 'yellow');
}

export const test: Command<Options> = {
  usage: 'test <prompt>',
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
    '--again': { en: 'Run although that voids signatures', zh: '即使已有的签字会因此失效，也重新运行' },
    ...FOLDER_OPTIONS,
    ...SERVER_OPTIONS,
  },
  examples: ['reins push && reins test support', 'reins test support --junit report.xml --regressions'],
  async run([prompt = ''], options) {
    const server = connect(options);
    await warnOfUnpushed(options);
    const opened = await server.call('POST /releases', { prompt, environment: await server.environment() });
    const { id, number, bundle } = await withReport(server, opened, options);
    const [full, replies] = await Promise.all([
      server.call('GET /releases/{id}/sandbox', { id }),
      server.list('GET /releases/{id}/sandbox/replies', { id }),
    ]);
    const { replies: _, ...report } = full;
    const results = replies.map(caseOf).sort((a, b) => (a.row ?? Infinity) - (b.row ?? Infinity));
    const flagged = report.flags.map((flag) => ({
      name: flag,
      failure: [FLAGS[flag], ...(flag === 'rejected' ? report.modelFaults : [])].map(inWords).join(' '),
    }));
    const counted = results.map(({ source, change, name, output, failure, error }): TestCase => {
      // A real or made-up question has no right answer, so it counts only where live did better.
      const counts = change === 'worse' || (source === 'case' && !(options.regressions && report.live));
      return { name, output, ...(counts && { failure, error }) };
    });
    const cases: TestCase[] = [...flagged, ...counted];
    const failing = cases.filter(({ failure, error }) => (failure ?? error) !== undefined);

    for (const { name, failure, error, output } of failing.slice(0, FAULTS_SHOWN)) {
      say(`✗ ${name}`, 'red');
      say(`    ${failure ?? error}`);
      if (output) say(`    → ${output.slice(0, 300)}`, 'dim');
    }
    if (failing.length > FAULTS_SHOWN)
      say({ en: `… and ${failing.length - FAULTS_SHOWN} more.`, zh: `…另有 ${failing.length - FAULTS_SHOWN} 个。` });
    summarize(full);
    const url = linkTo(server, { id });
    say(url, 'dim');
    if (options.junit) writeJunit(options.junit, prompt, cases);
    if (failing.length) exitWith('failed');
    return { passed: !failing.length, release: { id, number, bundle, url }, report, results };
  },
};
