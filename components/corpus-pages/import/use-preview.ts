import { useEffect, useEffectEvent, useState } from 'react';
import { type Input, useApi } from '@/components/api';
import type { ImportPreviewOutput } from './mapping';

type Upload = Input<'POST /corpora/{id}/import/preview'>;
type Answer = { file?: File; fields?: string; preview?: ImportPreviewOutput; error?: Error };

/** Not a cached query: it uploads the whole file, so it runs only for another file, choice or attempt. */
export function usePreview(upload: Upload | undefined, attempt: number) {
  const api = useApi();
  const [answer, setAnswer] = useState<Answer>({});
  const file = upload?.file as File | undefined;
  const fields = JSON.stringify([upload, attempt]);
  const ask = useEffectEvent(
    (signal: AbortSignal) => upload && api.call('POST /corpora/{id}/import/preview', upload, { signal }),
  );

  useEffect(() => {
    const asking = new AbortController();
    ask(asking.signal)?.then(
      (preview) => setAnswer({ file, fields, preview }),
      // The last good preview stays, so that a wrong choice can be taken back.
      (error) =>
        asking.signal.aborted ||
        setAnswer((last) => ({ file, fields, error, preview: last.file === file ? last.preview : undefined })),
    );
    return () => asking.abort();
  }, [file, fields]);

  const { preview, error } = answer.file === file ? answer : ({} as Answer);
  return { preview, error, isReading: answer.file !== file || answer.fields !== fields };
}
