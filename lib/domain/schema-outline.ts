/** The JSON Schema of the prompt file, as far as the form, completion and "did you mean" read it. */
export type Outline = {
  description?: string;
  type?: string | string[];
  properties?: Record<string, Outline>;
  additionalProperties?: Outline | boolean;
  propertyNames?: Outline;
  required?: string[];
  default?: unknown;
  items?: Outline;
  anyOf?: Outline[];
  oneOf?: Outline[];
  enum?: unknown[];
  const?: unknown;
};

const formsOf = (outline: Outline): Outline[] => [outline, ...(outline.anyOf ?? outline.oneOf ?? []).flatMap(formsOf)];

/** Every form that the value at a path may take. */
export function formsAt(root: Outline, path: readonly PropertyKey[]): Outline[] {
  const step = (form: Outline, key: PropertyKey) =>
    typeof key === 'number' ? form.items : (form.properties?.[String(key)] ?? form.additionalProperties);
  return path.reduce<Outline[]>(
    (forms, key) =>
      forms.map((form) => step(form, key)).flatMap((inner) => (typeof inner === 'object' ? formsOf(inner) : [])),
    formsOf(root),
  );
}

export const fieldsAt = (root: Outline, path: readonly PropertyKey[]): Map<string, Outline> =>
  new Map(formsAt(root, path).flatMap((form) => Object.entries(form.properties ?? {})));
