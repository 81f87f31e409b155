import { Problem } from '@/lib/domain/problem';
import { type CliCommand, PROJECT_OPTIONS, type ProjectOptions, wholeNumber } from '../command';
import { exitWith } from '../failure';
import { type ApiRelease, poll, printReleaseState, releaseUrl, runSandboxAndWait } from '../releases';
import { connectToServer, type Server } from '../server';
import { warnOfUnpushed } from '../sync/unpushed';
import { print, printWarning } from '../terminal';

type Options = ProjectOptions & {
  message?: string;
  from?: string;
  reason?: string;
  replace?: true;
  wait?: true;
  timeout?: string;
};

/** The blockers that colleagues lift. The others need a change, so waiting would not help. */
const AWAITED = ['signatures', 'committee', 'changes', 'sandbox'];

async function open(server: Server, prompt: string, { from, message: note }: Options) {
  const environment = await server.environment();
  if (!from) return server.call('POST /releases', { prompt, environment, note });
  const { serving } = await server.call('GET /prompts/{id}', { id: prompt });
  const live = serving.find((served) => served.environment === from && served.state === 'live');
  if (live) return server.call('POST /releases/{id}/promotion', { id: live.release, environment, note });
  throw new Problem(404, 'not_live', {
    cause: { en: `"${prompt}" is not live in ${from}.`, zh: `“${prompt}”没有在 ${from} 上线。` },
  });
}

function printChanges({ changes, warnings }: ApiRelease) {
  for (const { id, from, to, authors } of changes) {
    const revisions = [from, to].map((pin) => pin?.revision ?? '–').join(' → ');
    const names = authors.map(({ name }) => name).join(', ');
    print({ en: `  ${id}: revision ${revisions}  ${names}`, zh: `  ${id}：修订 ${revisions}  ${names}` });
  }
  for (const { message } of warnings) printWarning(`! ${message}`);
}

const blockersOf = ({ blockers }: ApiRelease, { reason }: Options) =>
  blockers.filter(({ code }) => !(reason && code === 'regression'));

/** Says where a release stands, whenever that has changed. The evidence grows all the time, so it is told again only last. */
function createStatusPrinter(server: Server, options: Options) {
  let printed = '';
  let evidence: string | undefined;
  return (release: ApiRelease, isLast = false) => {
    const blockers = release.state === 'review' ? blockersOf(release, options) : [];
    const status = JSON.stringify([release.state, release.percent, blockers, release.verdict?.do]);
    const hasChanged = status !== printed || (isLast && evidence !== release.verdict?.message);
    if (!hasChanged || (release.state === 'review' && !blockers.length)) return;
    printed = status;
    evidence = release.verdict?.message;
    printReleaseState(release);
    for (const { message } of blockers) print(`  ✗ ${message}`);
    if (release.verdict) print(`  ${release.verdict.message}`);
    if (release.state !== 'live') print(`  ${releaseUrl(server, release)}`, 'dim');
  };
}

export const releaseCommand: CliCommand<Options> = {
  usage: 'release <prompt>',
  summary: {
    en: 'Open a release of what is saved, and start it if nothing blocks it',
    zh: '为已保存的内容发起发布，没有阻碍则立即开始',
  },
  options: {
    '-m, --message <text>': { en: 'What it is for, for those who review it', zh: '给评审人看的发布说明' },
    '--from <environment>': { en: 'Release the very bundle that is live there', zh: '发布该环境线上的同一个版本包' },
    '--wait': { en: 'Wait for the signatures, and then for the end of the canary', zh: '等待签字，并等到灰度结束' },
    '--timeout <minutes>': { en: 'Stop waiting after this long', zh: '最长等待的分钟数' },
    '--reason <text>': {
      en: 'Accept a regression that the sandbox flagged',
      zh: '接受沙盒测试发现的效果变差，并说明理由',
    },
    '--replace': { en: 'Close a canary that is still running', zh: '关闭仍在进行的灰度' },
    ...PROJECT_OPTIONS,
  },
  examples: ['reins release support', 'reins release support --env production --from staging --wait --timeout 240'],
  async run([prompt = ''], options) {
    const deadline =
      Date.now() + (options.timeout ? wholeNumber('--timeout', options.timeout, 100_000) * 60_000 : Infinity);
    const server = connectToServer(options);
    if (!options.from) await warnOfUnpushed(options);
    let release = await open(server, prompt, options);
    const { id } = release;
    const printStatus = createStatusPrinter(server, options);
    const waitWhile = (holds: (release: ApiRelease) => boolean) =>
      poll(
        () => server.call('GET /releases/{id}', { id }),
        (latest) => {
          printStatus(latest);
          return !holds(latest) || Date.now() > deadline;
        },
      );

    if (release.state === 'review') printChanges(release);
    const codes = release.blockers.map(({ code }) => code);
    // A run costs money, and is wasted on content that must change anyway.
    if (codes.includes('sandbox') && codes.every((code) => AWAITED.includes(code)))
      release = await runSandboxAndWait(server, id);
    if (options.wait)
      release = await waitWhile((latest) => {
        const blockers = blockersOf(latest, options);
        return latest.state === 'review' && blockers.length > 0 && blockers.every(({ code }) => AWAITED.includes(code));
      });
    if (release.state === 'review' && !blockersOf(release, options).length)
      release = await server.call('POST /releases/{id}/start', {
        id,
        digest: release.digest,
        reason: options.reason,
        replace: options.replace,
      });
    if (options.wait && release.state === 'canary') release = await waitWhile(({ state }) => state === 'canary');

    printStatus(release, true);
    if (release.state === 'review' || (options.wait && release.state === 'canary')) exitWith('blocked');
    else if (release.state !== 'live' && release.state !== 'canary') exitWith('failed');
    return { ...release, url: releaseUrl(server, release) };
  },
};
