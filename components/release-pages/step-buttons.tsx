import { FlaskConical, Link2, PenLine, Play, Rocket, Undo2 } from 'lucide-react';
import { hrefTo, useWrite } from '../api';
import { useMessages } from '../i18n';
import { ReleaseButton } from '../releases/release-button';
import { stepMessages } from '../releases/step-messages';
import type { ReleaseProps } from '../releases/types';
import { ExtraSlot } from '../slots';
import { Button, copyText, LinkButton, toast } from '../ui';
import { useReleaseDialogs } from './dialogs';

const MAIN = { variant: 'primary', size: 'lg' } as const;
/** A signer on a phone reads many screens down, and should not have to scroll back. */
const PINNED_ON_PHONE = 'max-sm:fixed max-sm:inset-x-4 max-sm:bottom-3 max-sm:z-20 max-sm:h-11 max-sm:shadow-float';

function Fix({ release: { prompt, environment, changes, warnings } }: ReleaseProps) {
  const t = useMessages(stepMessages);
  if (warnings.some(({ code }) => code === 'outdated')) {
    return (
      <ReleaseButton {...MAIN} prompt={prompt} environment={environment}>
        {t.releaseSaved}
      </ReleaseButton>
    );
  }
  const corpus = changes.find(({ kind, to }) => kind === 'corpus' && to)?.id;
  return (
    <LinkButton {...MAIN} href={corpus ? hrefTo('/corpora', corpus) : hrefTo('/prompts', prompt)}>
      {t.edit(corpus ?? prompt)}
    </LinkButton>
  );
}

/** What takes the next step. */
export function StepButtons({ release }: ReleaseProps) {
  const t = useMessages(stepMessages);
  const { ask, dialog } = useReleaseDialogs(release);
  const sandbox = useWrite(`POST /releases/{id}/sandbox${release.sandbox.cancelled ? '/resume' : ''}`);
  const resume = useWrite('POST /releases/{id}/resume');
  const { id, next, paused, percent, signAs, overtakenBy } = release;
  const copyLink = (
    <Button
      size="lg"
      icon={Link2}
      onClick={(event) => copyText(location.href, event.currentTarget).then(() => toast.success(t.linkCopied))}
    >
      {t.copyLink}
    </Button>
  );
  const buttons = {
    fix: <Fix release={release} />,
    close: (
      <>
        <Button {...(overtakenBy ? { size: 'lg' } : MAIN)} permission="release:run" onClick={ask('close')}>
          {t.close}
        </Button>
        {overtakenBy && (
          <LinkButton {...MAIN} href={hrefTo('/releases', overtakenBy.id)}>
            {t.goTo(overtakenBy.number)}
          </LinkButton>
        )}
      </>
    ),
    sandbox: (
      <Button
        {...MAIN}
        icon={FlaskConical}
        permission="release:run"
        loading={sandbox.isPending}
        onClick={() => sandbox.mutate({ id })}
      >
        {release.sandbox.cancelled ? t.resumeSandbox : t.runSandbox}
      </Button>
    ),
    wait: null,
    admit: next?.mine ? (
      <Button {...MAIN} onClick={ask('admit')}>
        {t.admit}
      </Button>
    ) : (
      copyLink
    ),
    propose: <ExtraSlot of="ProposeButton" {...MAIN} release={release} />,
    vote: <ExtraSlot of="MotionLink" release={release} />,
    revise: (
      <>
        <ExtraSlot of="MotionLink" release={release} />
        <Fix release={release} />
      </>
    ),
    sign: signAs.length ? (
      <Button {...MAIN} icon={PenLine} className={PINNED_ON_PHONE} onClick={ask('sign')}>
        {t.sign}
      </Button>
    ) : (
      copyLink
    ),
    staff: (
      <>
        <Button size="lg" permission="policy:manage" onClick={ask('justMe')}>
          {t.justMe}
        </Button>
        <LinkButton {...MAIN} href="/settings/members">
          {t.addMembers}
        </LinkButton>
      </>
    ),
    start: (
      <Button {...MAIN} icon={Rocket} permission="release:run" onClick={ask('start')}>
        {t.start}
      </Button>
    ),
    watch: null,
    decide: paused ? (
      <Button
        {...MAIN}
        icon={Play}
        permission="release:run"
        loading={resume.isPending}
        onClick={() => resume.mutate({ id })}
      >
        {t.resume}
      </Button>
    ) : percent ? (
      // The evidence favours neither, so neither button does.
      <>
        <Button size="lg" permission="release:run" onClick={ask('close')}>
          {t.keepLive}
        </Button>
        <Button size="lg" permission="release:steer" onClick={ask('promote')}>
          {t.promoteNow}
        </Button>
      </>
    ) : (
      <Button {...MAIN} permission="release:steer" onClick={ask('share')}>
        {t.setShare}
      </Button>
    ),
    alarm: (
      <>
        <Button size="lg" permission="release:run" onClick={ask('keep')}>
          {t.keep}
        </Button>
        <Button size="lg" variant="danger" icon={Undo2} permission="release:run" onClick={ask('rollback')}>
          {t.rollback}
        </Button>
      </>
    ),
  };
  return (
    <>
      {next && buttons[next.step]}
      {dialog}
    </>
  );
}
