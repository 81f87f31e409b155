import type { Item } from '@/lib/client/routes';
import { type CliCommand, PROJECT_OPTIONS, type ProjectOptions } from '../command';
import { printReleaseState, releaseUrl } from '../releases';
import { connectToServer } from '../server';
import { unpushedFiles } from '../sync/unpushed';
import { print, printTable, type TerminalText } from '../terminal';

type Served = Item<'GET /prompts'>['serving'][number];

const HEADINGS = [
  { en: 'Prompt', zh: '提示词' },
  { en: 'Saved', zh: '已保存' },
  { en: 'Live', zh: '线上' },
  { en: 'Canary', zh: '灰度' },
  { en: 'Saved, not yet live', zh: '已保存，尚未上线' },
];

const cellOf = (served: Served | null): TerminalText => {
  if (!served) return '–';
  const rest = `${served.bundle.slice(0, 12)}${served.state === 'canary' ? ` ${served.percent}%` : ''}`;
  return { en: `rev ${served.revision}  ${rest}`, zh: `修订 ${served.revision}  ${rest}` };
};

export const statusCommand: CliCommand<ProjectOptions> = {
  usage: 'status [prompt]',
  summary: {
    en: 'What is saved, what is live, and what releases are waiting for',
    zh: '查看已保存和已上线的内容，以及发布在等什么',
  },
  options: PROJECT_OPTIONS,
  examples: ['reins status', 'reins status support --env production --json'],
  async run([prompt], options) {
    const server = connectToServer(options);
    const [environment, saved, releases, behind, gaps, unpushed] = await Promise.all([
      server.environment(),
      prompt ? server.call('GET /prompts/{id}', { id: prompt }).then((one) => [one]) : server.list('GET /prompts', {}),
      server.list('GET /releases', { environment: options.env, prompt, state: 'open' }),
      server.call('GET /behind', { environment: options.env }),
      server.call('GET /setup-gaps', { environment: options.env }),
      unpushedFiles(options),
    ]);
    const pins = new Map(behind.items.map((item) => [item.prompt, item.behind.map(({ id }) => id)]));
    const prompts = saved.map(({ id, revision, fingerprint, serving }) => {
      const inState = (wanted: Served['state']) =>
        serving.find((served) => served.environment === environment && served.state === wanted) ?? null;
      const [live, canary] = [inState('live'), inState('canary')];
      return { id, revision, fingerprint, live, canary, behind: pins.get(id) ?? [] };
    });

    const { url, project } = server;
    print(
      {
        en: `${url}, project ${project}, environment ${environment}`,
        zh: `${url}，项目 ${project}，环境 ${environment}`,
      },
      'bold',
    );
    const rows = prompts.map(({ id, revision, live, canary, behind }) => [
      id,
      { en: `rev ${revision}`, zh: `修订 ${revision}` },
      cellOf(live),
      cellOf(canary),
      behind.join(', '),
    ]);
    if (rows.length) printTable(HEADINGS, rows);
    else
      print({
        en: 'No prompts yet. Begin with "reins init" or "reins import".',
        zh: '还没有提示词。可以从“reins init”或“reins import”开始。',
      });
    const setupGaps = gaps.items.filter((gap) => gap.prompt === (prompt ?? gap.prompt));
    for (const gap of setupGaps) print(`! ${gap.prompt}: ${gap.message}`, 'yellow');
    if (releases.length || unpushed.length) print();
    for (const release of releases) {
      printReleaseState(release);
      for (const remark of [release.verdict, release.next]) if (remark) print(`  ${remark.message}`);
      print(`  ${releaseUrl(server, release)}`, 'dim');
    }
    for (const file of unpushed) print({ en: `Not pushed: ${file}`, zh: `尚未推送：${file}` }, 'yellow');
    return { url, project, environment, prompts, releases, setupGaps, unpushed };
  },
};
