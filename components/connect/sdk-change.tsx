import { useUrlState } from '../api';
import { useMessages } from '../i18n';
import { CodeBlock, Segmented, Toolbar } from '../ui';
import { connectMessages } from './messages';
import { codeFor, LANGUAGES, SDK_IDS, SDKS, type SdkId, variablesFor } from './sdk-changes';

/** The two lines that an app changes. `likely` is shown until another SDK is chosen. */
export function SdkChange({ apiKey, likely }: { apiKey: string; likely: SdkId }) {
  const t = useMessages(connectMessages);
  const [chosen, choose] = useUrlState({ sdk: '', language: '' });
  const target = { origin: location.origin, key: apiKey };
  const sdk = SDK_IDS.find((id) => id === chosen.sdk) ?? likely;
  const languages = LANGUAGES.filter((language) => codeFor(sdk, language, target));
  const language = languages.find((one) => one === chosen.language) ?? 'Node.js';
  return (
    <>
      <Toolbar>
        <Segmented
          label="SDK"
          className="h-auto flex-wrap *:h-7"
          value={sdk}
          onValue={(id) => choose({ sdk: id })}
          options={SDK_IDS.map((value) => ({ value, label: SDKS[value].name }))}
        />
        <Segmented
          label={t.language}
          value={language}
          onValue={(one) => choose({ language: one })}
          options={LANGUAGES.map((value) => ({ value, label: value, disabled: !languages.includes(value) }))}
        />
      </Toolbar>
      <p>{t[sdk]}</p>
      <CodeBlock title={t.inCode} code={codeFor(sdk, language, target) ?? ''} />
      <CodeBlock title={t.inEnvironment} code={variablesFor(sdk, target)} />
    </>
  );
}
