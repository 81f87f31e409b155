/** Works on a stream of text. Each call returns what is now safe to send. */
export interface TextFilter {
  push(text: string): string;
  /** Returns all that was held back. */
  end(): string;
}
