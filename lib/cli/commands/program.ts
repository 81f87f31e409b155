import fs from 'node:fs';
import path from 'node:path';
import { CommanderError, Command as Parser } from 'commander';
import { INSTALL_ROOT } from '@/lib/adapters/install';
import type { Wording } from '@/lib/domain/wording';
import type { CliCommand } from '../command';
import { exitWith, reportFailure, untranslated, usageError } from '../failure';
import { escapeControls, isJsonOnly, locale, localize, printJson, widthOf } from '../terminal';
import { COMMANDS } from './index';

const TITLES: Record<string, string> = { 'Usage:': '用法：', 'Options:': '选项：', 'Commands:': '命令：' };
const HELP = localize({ en: 'Show this help', zh: '显示帮助' });
const JSON_HELP = localize({ en: 'Print the result as JSON, and nothing else', zh: '只以 JSON 输出结果' });

const CLOSING: Wording = {
  en: `
First steps:
  reins start                          # in one terminal
  reins login http://127.0.0.1:3000    # in another
  reins init && reins push && reins test support && reins release support

Exit codes: 0 done, 1 a check or test failed, 2 bad input, 3 a clash, 4 blocked, 5 no access, 6 the server failed.
"reins <command> --help" shows options and examples.`,
  zh: `
快速上手：
  reins start                          # 在一个终端里
  reins login http://127.0.0.1:3000    # 在另一个终端里
  reins init && reins push && reins test support && reins release support

退出码：0 完成，1 检查或测试未通过，2 输入有误，3 冲突，4 受阻，5 无权限，6 服务器故障。
运行“reins <命令> --help”查看选项和示例。`,
};

/** Commander's own complaints, which come only in English. */
const COMPLAINTS: Record<string, string> = {
  'commander.unknownCommand': '没有这个命令：',
  'commander.unknownOption': '没有这个选项：',
  'commander.missingArgument': '缺少参数：',
  'commander.optionMissingArgument': '选项缺少取值：',
  'commander.excessArguments': '参数过多：',
};

function complaint({ code, message }: CommanderError, name: string) {
  const en = message.replace(/^error: (.)/, (_, first) => first.toUpperCase()).replace('\n', ' ');
  const zh = COMPLAINTS[code] ? COMPLAINTS[code] + (en.match(/'.*'/)?.[0] ?? '') : en;
  const likely = en.match(/Did you mean (.*)\?/)?.[1];
  return usageError(COMPLAINTS[code] ? { en, zh: likely ? `${zh}，是不是 ${likely}？` : zh } : untranslated(en), {
    en: `See "${name} --help".`,
    zh: `请查看“${name} --help”。`,
  });
}

function register(program: Parser, group: Wording, { usage, summary, options = {}, examples, run }: CliCommand) {
  const parser = program.command(usage).description(localize(summary)).helpGroup(localize(group));
  for (const [flags, text] of Object.entries(options)) parser.option(flags, localize(text));
  parser
    .option('--json', JSON_HELP)
    .addHelpText(
      'after',
      ['', localize({ en: 'Examples:', zh: '示例：' }), ...examples.map((line) => `  ${line}`)].join('\n'),
    )
    .action(async () => {
      const result = await run(parser.args, parser.opts() as never);
      if (isJsonOnly && result !== undefined) printJson(result);
    });
}

export async function runProgram(args: string[]) {
  // A reader such as `head` may leave early, and the work must still finish.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  const { version } = JSON.parse(fs.readFileSync(path.join(INSTALL_ROOT, 'package.json'), 'utf8'));
  const program = new Parser('reins')
    .description(
      localize({
        en: 'Release prompts and corpora as good teams release code.',
        zh: '像发布代码一样发布提示词和语料。',
      }),
    )
    .version(version, '-v, --version', localize({ en: 'Show the version', zh: '显示版本号' }))
    .option('--json', JSON_HELP)
    .helpOption('-h, --help', HELP)
    .helpCommand('help [command]', HELP)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError() {}, writeErr: (text) => process.stderr.write(escapeControls(text)) })
    .configureHelp({
      displayWidth: widthOf,
      styleTitle: (title) => (locale === 'zh' && TITLES[title]) || title,
      subcommandTerm: (command) => command.name(),
    })
    .addHelpText('after', localize(CLOSING));
  for (const [group, commands] of COMMANDS) for (const command of commands) register(program, group, command);

  try {
    await program.parseAsync(args.length ? args : ['--help'], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) return reportFailure(error);
    if (error.code === 'commander.help' && error.exitCode) return exitWith('usage');
    const known = program.commands.find((command) => command.name() === args[0]);
    if (error.exitCode) reportFailure(complaint(error, known ? `reins ${known.name()}` : 'reins'));
  }
}
