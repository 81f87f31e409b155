import { isObject } from '@/lib/domain/json';
import { DataNode, isDataFile, parseData } from '../../reading/data-node';
import { type Format, mergeContents } from '../../reading/imported';
import { addCorpus, eachFile, ImportError, type Importer } from '../../reading/importer';
import type { SourceFile } from '../../reading/upload';
import { addPrompt, claimId, type DraftPrompt, slugOf } from '../draft';
import { addModelSettings, leaveOutOthers } from '../settings';
import { CaseConverter, isTest, isTestTable, testsIn } from './cases';
import { messagesIn, promptSourcesOf } from './prompts';

const isConfig = (file: SourceFile) =>
  isDataFile(file) &&
  (/^promptfoo/i.test(file.stem) && !Array.isArray(parseData(file).value)
    ? true
    : parseData(file).get('prompts').isSet && parseData(file).get('providers', 'targets', 'tests').isSet);

/** `openai:chat:gpt-4o` is the model gpt-4o at openai. */
function modelOf(provider: DataNode): string | undefined {
  const id = provider.text ?? provider.get('id').text ?? provider.entries[0]?.[0];
  // An address may hold a key.
  if (!id || id.includes('://')) return id?.split(':')[0];
  return id.replace(/^([^:]+):(?:(?:chat|completion|messages|responses):)?/, '$1/');
}

function readCases(reading: Importer, config: DataNode): CaseConverter {
  const cases = new CaseConverter(reading, config);
  const defaults = cases.list(config.get('defaultTest'));
  for (const test of cases.list(config.get('tests'), testsIn)) cases.add([...defaults, test]);
  for (const scenario of cases.list(config.get('scenarios')))
    for (const shared of cases.list(scenario.get('config')))
      for (const test of cases.list(scenario.get('tests'), testsIn)) cases.add([...defaults, shared, test]);
  if (!cases.rows.length && defaults.some(isTest) && !config.get('tests', 'scenarios').isSet) cases.add(defaults);
  return cases;
}

function readConfig(reading: Importer) {
  const { path, stem } = reading.file;
  const config = parseData(reading.file);
  const description = config.get('description').text;
  const ownName = stem.replace(/^promptfoo(config)?\W*/i, '') || path.split('/').at(-2);
  const name = slugOf((description && description.length <= 60 ? description : ownName) ?? '') || 'promptfoo';

  const { rows, texts } = readCases(reading, config);
  const cases = rows.length ? addCorpus(reading, `${name}-cases`, 'cases', rows) : undefined;
  const properties = Object.fromEntries([...texts].map((variable) => [variable, { type: 'string' }]));

  const [provider, ...others] = config.get('providers', 'targets').items;
  for (const other of others) {
    const message = {
      en: `A prompt has one model, so "${modelOf(other)}" is left out. Compare models in the playground.`,
      zh: `一个提示词只使用一个模型，“${modelOf(other)}”未导入。可在试验台中比较不同模型。`,
    };
    reading.note('left_out', message, other.place);
  }

  const listed = config.get('prompts');
  const entries =
    isObject(listed.value) && !listed.get('raw', 'id').isSet
      ? listed.entries.map(([id, label]) => label.holding({ id, label: label.text }))
      : listed.items;
  const sources = entries.flatMap(
    (entry) => reading.part(undefined, () => promptSourcesOf(reading, entry), entry) ?? [],
  );
  for (const [at, source] of sources.entries()) {
    function readPrompt(part: Importer) {
      const draft: DraftPrompt = {
        id: claimId(part, sources.length > 1 ? `${name}-${slugOf(source.label ?? '').slice(0, 50) || at + 1}` : name),
        origin: `From promptfoo: ${source.place.file ?? path}`,
        name: source.label,
        description,
        model: provider && { name: modelOf(provider), place: provider.place },
        messages: messagesIn(part, source),
        input_schema: texts.size ? { type: 'object', properties } : undefined,
        cases,
      };
      const settings = provider?.get('id').isSet ? provider : provider?.entries[0]?.[1];
      for (const some of [settings?.get('config'), source.config]) if (some) addModelSettings(part, draft, some);
      addPrompt(part, draft, source.place);
    }
    reading.part(undefined, readPrompt, source);
  }
  const read =
    'description prompts providers targets tests defaultTest scenarios assertionTemplates definitions $schema';
  leaveOutOthers(reading, config, read);
  if (!entries.length && !cases) throw new ImportError(NOTHING);
}

const NOTHING = { en: 'It holds neither prompts nor tests.', zh: '其中既没有提示词，也没有测试用例。' };

function readTests(reading: Importer) {
  const cases = new CaseConverter(reading, new DataNode(undefined, () => ({})));
  for (const test of testsIn(reading.file)) cases.add([test]);
  if (!cases.rows.length) throw new ImportError(NOTHING);
  addCorpus(reading, reading.file.stem, 'cases', cases.rows);
}

export const promptfoo: Format = {
  recognises: (file) => isConfig(file) || (isDataFile(file) ? parseData(file).items.some(isTest) : isTestTable(file)),
  // Configs come first, since they draw in files of tests.
  read(files, upload) {
    const [configs, tests] = [files.filter(isConfig), files.filter((file) => !isConfig(file))];
    return mergeContents([eachFile(readConfig)(configs, upload), eachFile(readTests)(tests, upload)]);
  },
};
