/** Lines that hold only a `//` comment become empty, so that the others keep their numbers. */
export const withoutComments = (text: string) => text.replace(/(?<=^|\n)[ \t]*\/\/[^\n]*/g, '');

/** By the content, since files are often misnamed. */
export const isJsonLines = (text: string) => /^\s*(?:[{[][^\n]*[}\]][^\S\n]*\n\s*[^\s,\]}]|\{[^\n]+\n\{)/.test(text);
