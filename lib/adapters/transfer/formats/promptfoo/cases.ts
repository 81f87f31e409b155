import { readSheets } from '@/lib/adapters/files/read';
import { CORPUS_LIMITS, cellFault, tooManyRows } from '@/lib/domain/corpus/limits';
import type { Cells } from '@/lib/domain/corpus/row';
import { isBlankRow } from '@/lib/domain/corpus/sheet';
import { DataNode, isDataFile, parseData } from '../../reading/data-node';
import { cellOfValue, type Importer } from '../../reading/importer';
import type { SourceFile } from '../../reading/upload';
import { writeJinja } from '../../templates/jinja';
import { renderNow } from '../../templates/messages';
import { Writer } from '../../templates/writer';
import { leaveOut, leaveOutOthers } from '../settings';
import { addAssertion, assertionOf } from './assertions';
import { dereference, filesAt, isReference } from './references';

const hasTemplate = (value: unknown) => typeof value === 'string' && /\{\{.*\}\}|\{%/s.test(value.slice(0, 20_000));

const isSpecial = (heading = '') => heading.trim().startsWith('__');

/** The tests of a CSV or a workbook. Every column is a variable, but for those that start with two underscores. */
function testsInTable(file: SourceFile, sheetName?: string): DataNode[] {
  const sheets = readSheets(file.path, file.bytes);
  const sheet = sheets.find(({ name }) => name === sheetName) ?? sheets[(Number(sheetName) || 1) - 1];
  const rows = sheet?.rows ?? [];
  const marked = rows.slice(0, 30).findIndex((cells) => cells.some(isSpecial));
  const start = marked < 0 ? rows.findIndex((cells) => !isBlankRow(cells)) : marked;
  const headings = Array.from(rows[start] ?? [], (heading = '') => heading.trim());
  return rows.flatMap((cells, at) => {
    if (at <= start || isBlankRow(cells)) return [];
    const filled = headings.flatMap((heading, column) =>
      heading && cells[column] ? [[heading, cells[column]] as const] : [],
    );
    const under = (prefix: string) => filled.filter(([heading]) => heading.startsWith(prefix));
    const test = {
      ...Object.fromEntries(
        under('__').flatMap(([name, cell]) => (/^__(expected|metadata:)/.test(name) ? [] : [[name.slice(2), cell]])),
      ),
      vars: Object.fromEntries(filled.filter(([heading]) => !isSpecial(heading))),
      assert: under('__expected').flatMap(([, cell]) => (cell.trim() ? assertionOf(cell) : [])),
      metadata: Object.fromEntries(
        under('__metadata:').map(([name, cell]) => [name.slice('__metadata:'.length), cell]),
      ),
    };
    // A column's own fault is told once, at the headings.
    const lineOf = ([key]: unknown[]) => (key === 'vars' || key === 'assert' || !key ? at : start) + 1;
    return new DataNode(test, (path) => ({ file: file.path, line: lineOf(path) }));
  });
}

export const isTestTable = (file: SourceFile) =>
  /^(csv|tsv|xlsx)$/.test(file.extension) &&
  readSheets(file.path, file.bytes).some(({ rows }) =>
    rows.slice(0, 30).some((cells) => cells.some((cell) => /^\s*__(expected|description)/.test(cell))),
  );

export const isTest = (test: DataNode) => test.get('vars', 'assert').isSet;

export function testsIn(file: SourceFile, sheet?: string): DataNode[] {
  if (!isDataFile(file)) return testsInTable(file, sheet);
  return parseData(file).items.map((test) =>
    isTest(test) || test.get('description').isSet ? test : test.holding({ vars: test.value }),
  );
}

const TEMPLATE_IN_VALUE = {
  en: 'This value holds a template, which promptfoo fills in. In Reins, values stay as they are.',
  zh: '这个变量的值含有模板。promptfoo 会继续渲染它，而 Reins 会原样使用。',
};
const NO_VALUES = {
  en: 'This test has no variables. The sandbox runs it once its "input" cell is filled.',
  zh: '这条用例没有变量。填写它的 input 单元格后，沙盒测试才会运行它。',
};

/** Turns tests into rows. `root` is the file that `$ref` points into. */
export class CaseConverter {
  readonly rows: Cells[] = [];
  /** Variables with a text, such as "Yes", that a cell would give as another type unless the prompt declares it. */
  readonly texts = new Set<string>();

  constructor(
    private readonly reading: Importer,
    private readonly root: DataNode,
  ) {}

  /** What fails here costs only itself. */
  private attempt<Result>(field: DataNode, read: () => Result[]): Result[] {
    const { notes } = this.reading.found;
    const results = this.reading.part(this.reading.id, read, field);
    const last = notes.at(-1);
    if (!results && last) last.kind = 'left_out';
    return results ?? [];
  }

  /** A list whose items may stand in other files. */
  list(
    field: DataNode,
    inFile: (file: SourceFile, sheet?: string) => DataNode[] = (file) => parseData(file).items,
  ): DataNode[] {
    return field.items.flatMap((item) =>
      this.attempt(item, () => {
        const path = item.text ?? item.get('path').text;
        if (path === undefined) return dereference(this.root, item).items;
        return filesAt(this.reading, item, path).flatMap((file) => inFile(file, path.split('#')[1]));
      }),
    );
  }

  private load(field: DataNode): unknown[] {
    if (!isReference(field.text ?? '')) return [field.value];
    return this.attempt(field, () =>
      filesAt(this.reading, field).map((file) => (isDataFile(file) ? parseData(file).value : file.text.trim())),
    );
  }

  /** A list of texts means one test for each. */
  private combinations(layers: DataNode[]): Map<string, unknown>[] {
    const variables = new Map(
      layers.flatMap((layer) => this.list(layer.get('vars')).flatMap(({ entries }) => entries)),
    );
    const expands = !layers.some((layer) => layer.get('options').get('disableVarExpansion').value);
    const choices = [...variables].flatMap(([name, field]) => {
      const isChoice = expands && Array.isArray(field.value) && typeof field.value[0] === 'string';
      const values = (isChoice ? field.items : [field]).flatMap((one) => this.load(one));
      if (values.some(hasTemplate)) this.reading.note('changed', TEMPLATE_IN_VALUE, field.place);
      if (values.some((value) => typeof value === 'string' && /^(true|false|yes|no|是|否)$|^\s*[[{]/i.test(value)))
        this.texts.add(name);
      return values.length ? { name, values } : [];
    });
    if (this.rows.length + choices.reduce((count, { values }) => count * values.length, 1) > CORPUS_LIMITS.rows)
      throw tooManyRows();
    let all = [new Map<string, unknown>()];
    for (const { name, values } of choices)
      all = all.flatMap((known) => values.map((value) => new Map(known).set(name, value)));
    return all;
  }

  private assertions(owner: DataNode): DataNode[] {
    return this.list(owner.get('assert')).flatMap((assertion) =>
      assertion.get('type').text === 'assert-set' && !assertion.get('threshold').isSet
        ? this.assertions(assertion)
        : assertion,
    );
  }

  private check(cells: Cells, assertion: DataNode, variables: Map<string, unknown>) {
    const [type, given] = [assertion.get('type').text ?? '', assertion.get('value')];
    const fill = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(fill);
      if (!hasTemplate(value)) return value;
      const writer = new Writer(this.reading);
      writeJinja(writer, given.holding(value).template, 'nunjucks');
      return renderNow(writer, Object.fromEntries(variables));
    };
    // Without its transform, it would check another text.
    if (assertion.get('transform').isSet) return leaveOut(this.reading, assertion.get('transform'));
    const values = /javascript|python|ruby/.test(type) ? [''] : this.load(given);
    for (const value of this.attempt(assertion, () => values.map(fill))) {
      const outcome = addAssertion(cells, { type, value, threshold: assertion.get('threshold').value });
      // What differs for every case is said once.
      if (outcome) this.reading.note(outcome.kind, outcome.message, outcome.kind === 'left_out' ? assertion.place : {});
    }
    leaveOutOthers(this.reading, assertion, 'type value threshold assert');
  }

  /** `layers` are the defaults, then the test itself. */
  add(layers: DataNode[]) {
    for (const layer of layers) {
      leaveOutOthers(this.reading, layer, 'description vars assert metadata options');
      leaveOutOthers(this.reading, layer.get('options'), 'disableVarExpansion');
    }
    const assertions = layers.flatMap((layer) => this.assertions(layer));
    const about = layers.flatMap((layer) => layer.get('metadata').entries);
    for (const variables of this.combinations(layers)) {
      const cells: Cells = Object.fromEntries([
        ['description', layers.findLast((layer) => layer.get('description').text)?.get('description').text ?? ''],
        ...[...variables].map(([name, value]) => [`input.${name}`, cellOfValue(value)]),
        ...about.map(([name, { value }]) => [`metadata.${name}`, cellOfValue(value)]),
      ]);
      if (!variables.size) this.reading.note('changed', NO_VALUES, layers.at(-1)?.place);
      for (const assertion of assertions) this.check(cells, assertion, variables);
      const fault = cellFault(cells);
      if (!fault) this.rows.push(cells);
      else {
        const message = { en: `This test is left out: ${fault.en}.`, zh: `这条用例未导入：${fault.zh}。` };
        this.reading.note('left_out', message, layers.at(-1)?.place);
      }
    }
  }
}
