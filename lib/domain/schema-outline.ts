/** The JSON Schema of the prompt file, as far as the form, completion and "did you mean" read it. */
export type SchemaNode = {
  description?: string;
  type?: string | string[];
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  propertyNames?: SchemaNode;
  required?: string[];
  default?: unknown;
  items?: SchemaNode;
  anyOf?: SchemaNode[];
  oneOf?: SchemaNode[];
  enum?: unknown[];
  const?: unknown;
};

const formsOf = (outline: SchemaNode): SchemaNode[] => [
  outline,
  ...(outline.anyOf ?? outline.oneOf ?? []).flatMap(formsOf),
];

/** Every form that the value at a path may take. */
export function formsAt(root: SchemaNode, path: readonly PropertyKey[]): SchemaNode[] {
  const step = (form: SchemaNode, key: PropertyKey) =>
    typeof key === 'number' ? form.items : (form.properties?.[String(key)] ?? form.additionalProperties);
  return path.reduce<SchemaNode[]>(
    (forms, key) =>
      forms.map((form) => step(form, key)).flatMap((inner) => (typeof inner === 'object' ? formsOf(inner) : [])),
    formsOf(root),
  );
}

export const fieldsAt = (root: SchemaNode, path: readonly PropertyKey[]): Map<string, SchemaNode> =>
  new Map(formsAt(root, path).flatMap((form) => Object.entries(form.properties ?? {})));
