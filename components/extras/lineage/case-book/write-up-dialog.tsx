import { BookOpen } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ComponentProps, useState } from 'react';
import { type Input, type Output, useRead, useWrite } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import {
  type Button,
  Dialog,
  DialogButton,
  FormDialog,
  FormField,
  Loaded,
  Select,
  Textarea,
  TextInput,
} from '@/components/ui';
import { Layer } from '@/lib/domain/triage/evidence';
import { LAYERS } from '@/lib/domain/triage/triage';
import { governanceHref } from '../links';
import { caseBookMessages, WRITE_UP_PARTS } from './messages';

type Origin = Input<'GET /write-up-draft'>;
type Fields = Pick<Output<'GET /write-up-draft'>, 'title' | 'layer' | (typeof WRITE_UP_PARTS)[number]>;

/** What a save may send, out of a draft or an entry. */
export function writeUpFields({ title, layer, symptom, diff, result, lesson }: Fields): Fields {
  return { title, layer, symptom, diff, result, lesson };
}

type LayerProps = { none: string; label?: string; value: Layer | null; onValue(layer: Layer | null): void };

export function LayerSelect({ none, label, value, onValue }: LayerProps) {
  const locale = useLocale();
  const options = Layer.options.map((layer) => ({ value: layer as string, label: LAYERS[layer].name[locale] }));
  return (
    <Select
      label={label}
      value={value ?? ''}
      onValue={(next) => onValue(Layer.safeParse(next).data ?? null)}
      none={none}
      options={options}
    />
  );
}

type FormProps = Pick<ComponentProps<typeof FormDialog>, 'title' | 'write' | 'onClose'> & {
  first: Fields;
  onSave(fields: Fields): void;
};

export function WriteUpForm({ first, onSave, ...dialog }: FormProps) {
  const t = useMessages(caseBookMessages);
  const [fields, setFields] = useState(writeUpFields(first));
  const change = (changes: Partial<Fields>) => setFields({ ...fields, ...changes });
  return (
    <FormDialog
      {...dialog}
      size="lg"
      description={t.hint}
      action={t.save}
      disabled={!fields.title.trim()}
      onSubmit={() => onSave(fields)}
    >
      <div className="grid gap-4 sm:grid-cols-[1fr_12rem]">
        <FormField label={t.title}>
          <TextInput value={fields.title} maxLength={200} onValue={(title) => change({ title })} />
        </FormField>
        <FormField label={t.layer}>
          <LayerSelect none={t.unknownLayer} value={fields.layer} onValue={(layer) => change({ layer })} />
        </FormField>
      </div>
      {WRITE_UP_PARTS.map((part) => (
        <FormField key={part} label={t[part]}>
          <Textarea rows={2} maxLength={10_000} value={fields[part]} onValue={(text) => change({ [part]: text })} />
        </FormField>
      ))}
    </FormDialog>
  );
}

export function NewWriteUp({ origin, onClose }: { origin: Origin; onClose(): void }) {
  const [t, router] = [useMessages(caseBookMessages), useRouter()];
  const draft = useRead('GET /write-up-draft', origin);
  const create = useWrite('POST /write-ups', {
    quiet: true,
    success: t.added,
    onSuccess({ id }) {
      router.push(governanceHref({ tab: 'case-book', entry: id }));
      onClose();
    },
  });
  if (draft.data)
    return (
      <WriteUpForm
        title={t.newWriteUp}
        first={draft.data}
        write={create}
        onSave={(fields) => create.mutate({ ...origin, ...fields })}
        onClose={onClose}
      />
    );
  return (
    <Dialog size="lg" title={t.newWriteUp} onClose={onClose}>
      <Loaded query={draft} />
    </Dialog>
  );
}

/** Turns a release or an incident into an entry of the case book. */
export function WriteUpButton({ release, alert, ...button }: Origin & ComponentProps<typeof Button>) {
  const t = useMessages(caseBookMessages);
  return (
    <DialogButton
      icon={BookOpen}
      permission="release:comment"
      dialog={(close) => <NewWriteUp origin={{ release, alert }} onClose={close} />}
      {...button}
    >
      {t.writeUp}
    </DialogButton>
  );
}
