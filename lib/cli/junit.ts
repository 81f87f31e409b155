import { replaceFile } from './files';
import { escapeControls } from './terminal';

/** `error` is for a test that could not be run or judged. */
export type TestCase = { name: string; failure?: string; error?: string; output?: string };

export const junitOption = {
  '--junit <file>': { en: 'Also write the result as JUnit XML', zh: '同时把结果写成 JUnit XML' },
};

const xml = (text: string) =>
  escapeControls(text.toWellFormed())
    .replace(/[\uFFFE\uFFFF]/g, '\uFFFD')
    .replace(/[<>&"\n\t]/g, (character) => `&#${character.charCodeAt(0)};`);

export function junitOf(suite: string, cases: TestCase[]): string {
  const count = (kind: 'failure' | 'error') => cases.filter((each) => each[kind] !== undefined).length;
  const totals = `name="${xml(suite)}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`;
  const lines = cases.map(({ name, output, ...faults }) => {
    const inner = Object.entries(faults).flatMap(([kind, text]) =>
      text === undefined ? [] : `<${kind} message="${xml(text)}">${xml(text)}</${kind}>`,
    );
    if (output) inner.push(`<system-out>${xml(output)}</system-out>`);
    return `    <testcase classname="${xml(suite)}" name="${xml(name)}">${inner.join('')}</testcase>\n`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${totals}>\n  <testsuite ${totals}>\n${lines.join('')}  </testsuite>\n</testsuites>\n`;
}

export const writeJunit = (file: string, suite: string, cases: TestCase[]) => replaceFile(file, junitOf(suite, cases));
