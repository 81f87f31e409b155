import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ROOT } from '../scripts/build.mjs';
import { cliIn } from '../test/support/cli.mjs';
import { startReins } from '../test/support/reins.mjs';
import { median } from './support/median.mjs';

const STARTS = 15;
const SIZES = [
  { prompts: 20, corpora: 2, rows: 2000 },
  { prompts: 200, corpora: 2, rows: 20_000 },
];

/** From spawn to exit, in turns, so that all meet the same load. */
function timeStarts(cli, env) {
  const reins = path.join(ROOT, 'dist/reins.js');
  const commands = {
    'node -e 0': ['-e', '0'],
    'reins --help': [reins, '--help'],
    'reins status': [reins, 'status'],
    'reins push, nothing changed': [reins, 'push'],
  };
  const times = new Map(Object.keys(commands).map((name) => [name, []]));
  for (let round = 0; round < STARTS; round++)
    for (const [name, args] of Object.entries(commands)) {
      const startedAt = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args, { cwd: cli.folder, env });
      if (status) throw new Error(`${name}: ${stderr}`);
      times.get(name).push(performance.now() - startedAt);
    }
  const bare = median(times.get('node -e 0'));
  const summary = (values) => ({
    ms: Math.round(median(values)),
    'times bare Node': +(median(values) / bare).toFixed(2),
  });
  console.table(Object.fromEntries([...times].map(([name, values]) => [name, summary(values)])));
}

/** Made-up Chinese, the same in every run. */
function createWriter(seed) {
  const next = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed;
  };
  return (length) => Array.from({ length }, () => String.fromCharCode(0x4e00 + (next() % 2500))).join('');
}

function writeProject(cli, { prompts, corpora, rows }) {
  const words = createWriter(rows);
  for (let at = 0; at < corpora; at++) {
    const lines = Array.from(
      { length: rows },
      () => `${JSON.stringify({ input: `${words(16)}？`, output: `${words(50)}。` })}\n`,
    );
    cli.write(`corpora/examples/of-${rows}/${at}.jsonl`, lines.join(''));
  }
  for (let at = 0; at < prompts; at++) {
    const examples = at < 2 * corpora ? `examples: { corpus: of-${rows}/${at % corpora} }\n` : '';
    const messages = `messages:\n  - role: system\n    content: ${words(600)} {{ input.shop }}\n`;
    cli.write(
      `prompts/of-${rows}/${at}.yaml`,
      `id: of-${rows}/${at}\nname: first\nmodel: { use: practice/nearest }\n${messages}${examples}`,
    );
  }
}

async function timeWork(cli, fresh, size) {
  const seconds = {};
  const own = [`prompts/of-${size.rows}`, `corpora/examples/of-${size.rows}`];
  async function time(label, run, command) {
    const startedAt = performance.now();
    const { code, stdout, stderr } = await run([command, ...own]);
    if (code) throw new Error(`${label}: ${stdout}${stderr}`);
    seconds[label] = +((performance.now() - startedAt) / 1000).toFixed(2);
  }
  writeProject(cli, size);
  await time('check', cli, 'check');
  await time('first push', cli, 'push');
  await time('first pull', fresh, 'pull');
  await time('push, nothing changed', cli, 'push');
  cli.edit(`${own[0]}/0.yaml`, 'first', 'second');
  cli.edit(`${own[1]}/0.jsonl`, '？', '吗？');
  await time('diff of one prompt and one row', cli, 'diff');
  await time('push of those', cli, 'push');
  await time('pull of those', fresh, 'pull');
  return seconds;
}

/** How fast the command starts, and how its work in files grows with a project. */
export default async function run() {
  const reins = await startReins();
  try {
    const env = { REINS_URL: reins.url, REINS_KEY: (await reins.key({ scope: 'deploy' })).key };
    const folder = (name) => cliIn(path.join(reins.data, name), reins.data, env);
    const columns = [];
    for (const size of SIZES) {
      const cli = folder(`project-${size.rows}`);
      columns.push([
        `${size.prompts} prompts, ${size.corpora * size.rows} rows (s)`,
        await timeWork(cli, folder(`clone-${size.rows}`), size),
      ]);
      if (size === SIZES[0]) timeStarts(cli, { ...env, REINS_CONFIG: reins.data });
    }
    const [[, usual], [, large]] = columns;
    const rowOf = (step) => ({
      ...Object.fromEntries(columns.map(([heading, seconds]) => [heading, seconds[step]])),
      ratio: +(large[step] / usual[step]).toFixed(1),
    });
    console.table(Object.fromEntries(Object.keys(usual).map((step) => [step, rowOf(step)])));
  } finally {
    await reins.stop();
  }
}
