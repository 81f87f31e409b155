/** `code` is the server's, or one of the SDK's own. `status` is 0 where no answer came. */
export class ReinsError extends Error {
  override readonly name = 'ReinsError';
  readonly status: number;
  readonly code: string;
  readonly requestId?: string;

  constructor(status: number, code: string, message: string, more: { requestId?: string; cause?: unknown } = {}) {
    super(message, more);
    this.status = status;
    this.code = code;
    this.requestId = more.requestId;
  }
}
