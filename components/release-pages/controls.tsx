import { Pause, Rocket, Siren, SlidersHorizontal, Undo2, X } from 'lucide-react';
import { useMessages } from '../i18n';
import { ReleaseButton } from '../releases/release-button';
import { stepMessages } from '../releases/step-messages';
import type { ReleaseProps } from '../releases/types';
import { ExtraSlot, useSlot } from '../slots';
import { Button, Menu, MenuItem } from '../ui';
import { useReleaseDialogs } from './dialogs';
import { PromotionButton } from './promotion-button';

/** What a person may do besides the next step. */
export function ReleaseControls({ release }: ReleaseProps) {
  const t = useMessages(stepMessages);
  const hasEmergency = useSlot('EmergencyDialog').length > 0;
  const { ask, dialog } = useReleaseDialogs(release);
  const { state, paused, prompt, environment, next } = release;
  const outdated =
    release.warnings.some(({ code }) => code === 'outdated') &&
    release.overtakenBy?.state !== 'review' &&
    next?.step !== 'fix' &&
    next?.step !== 'revise';
  return (
    <>
      {release.startedAt && state !== 'canary' && <ExtraSlot of="WriteUpButton" release={release.id} />}
      {outdated && (
        <ReleaseButton prompt={prompt} environment={environment}>
          {t.releaseSaved}
        </ReleaseButton>
      )}
      {state === 'canary' && (
        <>
          <Button icon={SlidersHorizontal} permission="release:steer" onClick={ask('share')}>
            {t.setShare}
          </Button>
          <Button icon={Rocket} permission="release:steer" onClick={ask('promote')}>
            {t.promote}
          </Button>
        </>
      )}
      {(state === 'canary' || (state === 'live' && !next)) && (
        <Button icon={Undo2} className="text-danger" permission="release:run" onClick={ask('rollback')}>
          {t.rollback}
        </Button>
      )}
      {state === 'live' && environment !== 'production' && <PromotionButton release={release} />}
      {(state === 'review' || state === 'canary') && (
        <Menu>
          {state === 'canary' && !paused && (
            <MenuItem icon={Pause} permission="release:run" onSelect={ask('pause')}>
              {t.pause}
            </MenuItem>
          )}
          <MenuItem icon={X} permission="release:run" onSelect={ask('close')}>
            {state === 'canary' ? t.keepLive : t.close}
          </MenuItem>
          {hasEmergency && state === 'review' && !release.overtakenBy && (
            <MenuItem danger icon={Siren} permission="policy:manage" onSelect={ask('emergency')}>
              {t.emergency}
            </MenuItem>
          )}
        </Menu>
      )}
      {dialog}
    </>
  );
}
