import { acceptCompletion, autocompletion, type CompletionContext } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { Annotation, EditorState, type Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { useEffect, useEffectEvent, useRef } from 'react';
import { useLocale, useMessages } from '@/components/i18n';
import { useChoices } from '@/components/prompts/choices';
import type { PromptCheckOutput, PromptErrorOutput } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import type { SchemaNode } from '@/lib/domain/schema-outline';
import { completeYaml } from './completion';
import { yamlTheme } from './theme';

type Props = {
  value: string;
  onValue(value: string): void;
  outline: SchemaNode;
  check: PromptCheckOutput;
  readOnly: boolean;
};

const fromOutside = Annotation.define<boolean>();

function diagnostic(
  text: Text,
  { line, column, message }: PromptErrorOutput,
  severity: Diagnostic['severity'],
): Diagnostic {
  const row = text.line(Math.min(line, text.lines));
  const from = Math.min(row.from + column - 1, row.to);
  const word = text.sliceString(from, row.to).match(/^(\{\{.*?\}\}|\{%.*?%\}|[^\s:]+)/)?.[0] ?? '';
  return { from, to: from + word.length, message, severity };
}

export function YamlEditor({ value, onValue, outline, check, readOnly }: Props) {
  const [t, locale, choices] = [useMessages(promptMessages), useLocale(), useChoices()];
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const report = useEffectEvent(onValue);
  const suggest = useEffectEvent(({ state, pos, explicit }: CompletionContext) => {
    const before = state.sliceDoc(0, pos);
    const { typed, options } = completeYaml(before, { outline, choices, variables: check.variables, locale });
    return typed || explicit || /(: |\{\{ )$/.test(before.slice(-3)) ? { from: pos - typed.length, options } : null;
  });

  const create = useEffectEvent(
    (parent: HTMLElement) =>
      new EditorView({
        parent,
        doc: value,
        extensions: [
          yaml(),
          yamlTheme,
          lineNumbers(),
          history(),
          EditorView.lineWrapping,
          EditorState.readOnly.of(readOnly),
          EditorView.contentAttributes.of({ 'aria-label': t.file }),
          autocompletion({ override: [(context) => suggest(context)], icons: false }),
          keymap.of([{ key: 'Tab', run: acceptCompletion }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
          EditorView.updateListener.of(({ docChanged, transactions, state }) => {
            if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) report(state.doc.toString());
          }),
        ],
      }),
  );
  useEffect(() => {
    const view = create(host.current as HTMLElement);
    editor.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.eq(view.state.toText(value))) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: fromOutside.of(true),
    });
  }, [value]);

  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const marks = (faults: PromptErrorOutput[], severity: Diagnostic['severity']) =>
      faults.map((fault) => diagnostic(view.state.doc, fault, severity));
    view.dispatch(setDiagnostics(view.state, [...marks(check.errors, 'error'), ...marks(check.warnings, 'warning')]));
  }, [check]);

  return (
    <div
      ref={host}
      className="isolate min-w-0 overflow-hidden rounded-lg border border-line-strong focus-within:border-accent"
    />
  );
}
