import { type CliCommand, FOLDER_OPTIONS, type FolderOptions } from '../command';
import { exitWith, formatPosition } from '../failure';
import { junitOption, writeJunit } from '../junit';
import { localize, print } from '../terminal';

const SAMPLES_SHOWN = 5;
const SEVERITIES = { error: { en: 'error', zh: '错误' }, warning: { en: 'warning', zh: '警告' } };

export const checkCommand: CliCommand<FolderOptions & { strict?: true; allow?: string; junit?: string }> = {
  usage: 'check [files...]',
  summary: {
    en: 'Compile the files and run the quality gate, with no server',
    zh: '编译文件并做质量检查，无需连接服务器',
  },
  options: {
    '--strict': { en: 'Fail on warnings too', zh: '有警告也算未通过' },
    '--allow <checks>': {
      en: 'Leave out checks that you have waived on the server, such as emoji,length',
      zh: '跳过已在服务器上豁免的检查项，如 emoji,length',
    },
    ...junitOption,
    ...FOLDER_OPTIONS,
  },
  examples: ['reins check', 'reins check prompts/support.yaml --strict'],
  async run(names, options) {
    const { checkFolder } = await import('../check/folder');
    const checked = await checkFolder(options, names);
    const allowed = options.allow?.split(/[\s,]+/) ?? [];
    const diagnostics = checked.diagnostics.filter(({ code, lines }) => !(lines && allowed.includes(code)));
    for (const diagnostic of diagnostics) {
      const { file, severity, code, message, samples = [] } = diagnostic;
      print(
        `${formatPosition(file, diagnostic)}: ${localize(SEVERITIES[severity])}: ${message} (${code})`,
        severity === 'error' ? 'red' : 'yellow',
      );
      for (const sample of samples.slice(0, SAMPLES_SHOWN))
        print(`  ${formatPosition(file, sample)}: ${sample.sheet ? `[${sample.sheet}] ` : ''}${sample.text}`, 'dim');
    }

    const { prompts, corpora, rows, ratios } = checked;
    const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
    const warnings = diagnostics.length - errors;
    const failing = diagnostics.filter(({ severity }) => options.strict || severity === 'error');
    const summary = {
      en: `Prompts: ${prompts}, corpora: ${corpora}, rows: ${rows}${ratios ? `, ratios: ${ratios}` : ''}. Errors: ${errors}, warnings: ${warnings}.`,
      zh: `提示词 ${prompts} 个，语料 ${corpora} 份，共 ${rows} 行${ratios ? `，比率 ${ratios} 个` : ''}。错误 ${errors} 个，警告 ${warnings} 个。`,
    };
    print(summary, failing.length ? 'red' : 'green');
    if (failing.length) exitWith('failed');
    const failures = failing.map((each) => ({
      name: `${formatPosition(each.file, each)} ${each.code}`,
      failure: each.message,
    }));
    if (options.junit) writeJunit(options.junit, 'reins check', failures.length ? failures : [{ name: 'check' }]);
    return { ...checked, errors, warnings, diagnostics };
  },
};
