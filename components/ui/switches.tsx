import { Contrast, Languages, Monitor, Moon, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import { defineMessages, useLocale, useMessages } from '../i18n';
import { useChooseLocale } from '../i18n/locale';
import { Button } from './button';
import { Menu, MenuItem } from './menu';

const messages = defineMessages({
  theme: { en: 'Theme', zh: '外观' },
  light: { en: 'Light', zh: '浅色' },
  dark: { en: 'Dark', zh: '深色' },
  system: { en: 'Same as the system', zh: '跟随系统' },
});

const THEMES = [
  ['light', Sun],
  ['dark', Moon],
  ['system', Monitor],
] as const;

export function Switches() {
  const t = useMessages(messages);
  const other = useLocale() === 'zh' ? 'en' : 'zh';
  const choose = useChooseLocale();
  const { theme, setTheme } = useTheme();
  return (
    <div className="flex items-center justify-between gap-1">
      <Button variant="ghost" size="sm" icon={Languages} lang={other} onClick={() => choose(other)}>
        {{ en: 'English', zh: '中文' }[other]}
      </Button>
      <Menu trigger={<Button variant="ghost" size="sm" icon={Contrast} aria-label={t.theme} />}>
        {THEMES.map(([name, icon]) => (
          <MenuItem key={name} icon={icon} checked={theme === name} onSelect={() => setTheme(name)}>
            {t[name]}
          </MenuItem>
        ))}
      </Menu>
    </div>
  );
}
