import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const color = (name: string) => `var(--color-${name})`;

const frame = EditorView.theme({
  '&': { fontSize: '13px', minHeight: '24rem' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.7', flexGrow: 1 },
  '.cm-content': { padding: '10px 0', caretColor: color('ink') },
  '.cm-gutters': { background: color('subtle'), color: color('faint'), borderRight: `1px solid ${color('line')}` },
  '.cm-lineNumbers .cm-gutterElement': { padding: '0 8px 0 14px' },
  '.cm-line': { padding: '0 12px' },
  '.cm-liquid, .cm-liquid *': { color: color('ok') },
  '.cm-tooltip': {
    background: color('raised'),
    border: `1px solid ${color('line')}`,
    borderRadius: '8px',
    maxWidth: '28rem',
    boxShadow: 'var(--shadow-float)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--font-mono)', padding: '4px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '3px 8px', borderRadius: '4px' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]': { background: color('hover'), color: color('ink') },
  '.cm-completionDetail': { fontFamily: 'var(--font-sans)', fontStyle: 'normal', color: color('faint') },
  '.cm-completionMatchedText': { textDecoration: 'none', fontWeight: 600 },
});

const syntax = HighlightStyle.define([
  { tag: tags.propertyName, color: color('accent-ink') },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: color('faint') },
]);

const markup = new MatchDecorator({
  regexp: /\{\{.*?\}\}|\{%.*?%\}/g,
  decoration: Decoration.mark({ class: 'cm-liquid' }),
});

const liquid = ViewPlugin.define(
  (view) => ({
    marks: markup.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = markup.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export const yamlTheme = [frame, syntaxHighlighting(syntax), liquid];
