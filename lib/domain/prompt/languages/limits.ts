/** What one prompt file may hold and do. Past any of these it is refused, at once and by name. */
export const PROMPT_LIMITS = {
  fileCharacters: 500_000,
  nesting: 40,
  aliases: 100,
  /** Counted with every alias written out. */
  values: 100_000,
  templateTags: 2000,
  templateSteps: 100_000,
  templateOutput: 2_000_000,
  conditionCharacters: 2000,
  conditionNesting: 16,
  conditionSteps: 100_000,
  patternCharacters: 1000,
  patternInstructions: 5000,
  schemaCharacters: 50_000,
  promptsPerBundle: 200,
} as const;
