import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { ApiError, type Input, useApi } from '@/components/api';

const POLL_MS = 200;

/** Imports in the background, and follows the job to its end. */
export function useImport(onDone: (id: string, rows: number) => void) {
  const api = useApi();
  const queries = useQueryClient();
  const [percent, setPercent] = useState(0);
  const write = useMutation({
    async mutationFn(upload: Input<'POST /corpora/{id}/import'>) {
      setPercent(0);
      let job = await api.call('POST /corpora/{id}/import', upload, { headers: { prefer: 'respond-async' } });
      while ('state' in job) {
        if (job.problem) throw new ApiError(job.problem);
        setPercent(job.percent);
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
        const polled = await api.call('GET /jobs/{id}', { id: job.id });
        job = polled.result ?? polled;
      }
      return job;
    },
    onSuccess: ({ rows }, { id }) => onDone(id, rows),
    onSettled: () => void queries.invalidateQueries(),
  });
  return { ...write, percent };
}
