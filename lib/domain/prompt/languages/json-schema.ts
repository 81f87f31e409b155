import { Ajv, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { z } from 'zod';
import { schemaFault } from '../../schema-faults';
import type { Wording } from '../../wording';
import { FieldList, type SchemaObject, standardSchema } from './field-list';
import { PROMPT_LIMITS } from './limits';
import { compilePattern } from './pattern';
import { compiling, SourceError } from './source-error';

export type JsonSchema = {
  /** Standard JSON Schema, however it was written. */
  json: SchemaObject;
  /** No faults means valid. The value is never changed. */
  check(value: unknown): { path: string; message: Wording }[];
  /** The `default` of each top-level field that has one. */
  defaults: Record<string, unknown>;
};

const MOST_FAULTS = 20;

/** Ajv tells patterns apart by their `toString`. */
const linearRegExp = Object.assign((source: string) => ({ ...compilePattern(source), toString: () => source }), {
  code: 're2',
});

/** A misspelt "required" would check nothing. Notes for people, `x-` extensions and formats of one's own are fine. */
function refuseUnknownKeyword(warning: unknown) {
  if (/unknown keyword: "(?!x-|example"|label")/.test(String(warning))) throw new Error(String(warning));
}

const OPTIONS: Options = {
  allErrors: true,
  ownProperties: true,
  strict: false,
  strictSchema: 'log',
  allowMatchingProperties: true,
  meta: false,
  validateSchema: false,
  logger: { log() {}, error() {}, warn: refuseUnknownKeyword },
  code: { regExp: linearRegExp, optimize: false },
};

/** The library's own pattern for this format backtracks. */
const isUrl = (text: string) => /^(https?|ftp):/i.test(text) && URL.canParse(text);

const metaSchema = new Ajv({ strict: false, validateFormats: false });

function build(text: string): ValidateFunction {
  const { $schema, $async: _, ...schema } = JSON.parse(text);
  const [fault] = metaSchema.validateSchema(schema) ? [] : (metaSchema.errors ?? []);
  if (fault) {
    const { en, zh } = schemaFault(fault).message;
    throw new SourceError({ en: `In this schema, ${en}.`, zh: `这个结构定义中，${zh}。` });
  }
  try {
    // An Ajv of its own, because one instance keeps everything that it ever compiled.
    const named = [...text.matchAll(/"format":"([^"]+)"/g)].map(([, name]) => [name, true]);
    const formats = { ...Object.fromEntries(named), ...fullFormats, url: isUrl };
    const validate = new (/draft-0/.test($schema) ? Ajv : Ajv2020)({ ...OPTIONS, formats }).compile(schema);
    // A schema that is only a reference to itself overflows the stack: here, rather than on a customer's turn.
    if (text.includes('$ref')) validate({});
    return validate;
  } catch (error) {
    if (error instanceof SourceError) throw error;
    const reason = (error as Error).message.replace('strict mode: ', '');
    throw new SourceError({ en: `This schema cannot be used: ${reason}.`, zh: `这个结构定义无法使用：${reason}。` });
  }
}

export function compileJsonSchema(written: Parameters<typeof standardSchema>[0]): JsonSchema {
  const json = standardSchema(written);
  const text = JSON.stringify(json);
  const most = PROMPT_LIMITS.schemaCharacters;
  if (text.length > most)
    throw new SourceError({ en: `A schema holds at most ${most} characters.`, zh: `结构定义最多 ${most} 个字符。` });
  const validate = build(text);
  const fields = Object.entries((json.properties ?? {}) as Record<string, SchemaObject>);
  return {
    json,
    check: (value) => (validate(value) ? [] : (validate.errors ?? []).slice(0, MOST_FAULTS).map(schemaFault)),
    defaults: Object.fromEntries(
      fields.filter(([, field]) => field.default !== undefined).map(([name, field]) => [name, field.default]),
    ),
  };
}

export const JsonSchema = z
  .union([z.record(z.string(), z.unknown()), FieldList])
  .transform(compiling(compileJsonSchema));
