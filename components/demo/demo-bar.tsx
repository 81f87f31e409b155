import { BookOpen, ChevronDown, ChevronUp, Store, UsersRound } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Demo } from '@/lib/control/base/demo/demo';
import { ROLE_NAMES } from '@/lib/domain/access/permissions';
import { useMe } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Button, IconButton, Menu, MenuItem, PersonView } from '../ui';
import { ChangesTour } from './changes-tour';
import { EmojiTour } from './emoji-tour';
import { demoMessages, TOURS } from './messages';
import { useSwitchAccount } from './use-demo';

// The language picks only the first shop. Changing it, or switching roles, must keep the shop.
const SHOP = 'reins-demo-shop';
const TOUR = 'reins-demo-tour';

function useKept(key: string, first: string) {
  const [value, setValue] = useState(() => sessionStorage.getItem(key) ?? first);
  useEffect(() => sessionStorage.setItem(key, value), [key, value]);
  return [value, setValue] as const;
}

export function DemoBar({ accounts, shops }: Demo) {
  const t = useMessages(demoMessages);
  const locale = useLocale();
  const me = useMe();
  const change = useSwitchAccount();
  const [open, setOpen] = useState(true);
  const [chosen, setChosen] = useKept(SHOP, locale);
  const [tour, setTour] = useKept(TOUR, 'emoji');
  const shop = shops.find(({ language }) => language === chosen);
  return (
    <section aria-label={t.guide} className="border-accent/15 border-b bg-accent-soft">
      <div className="mx-auto max-w-6xl px-4 md:px-8">
        <div className="-mr-2 flex h-10 items-center gap-0.5 text-xs">
          <span className="mr-2 shrink-0 font-semibold text-accent-ink">{t.demo}</span>
          <span className="min-w-0 flex-1 truncate text-muted max-md:invisible">{t.honest}</span>
          <Menu
            trigger={
              <Button variant="ghost" size="sm" icon={BookOpen}>
                {t.story}
              </Button>
            }
          >
            {Object.entries(TOURS).map(([id, name]) => (
              <MenuItem key={id} checked={id === tour} onSelect={() => setTour(id)}>
                {name[locale]}
              </MenuItem>
            ))}
          </Menu>
          <Menu
            trigger={
              <Button variant="ghost" size="sm" icon={Store}>
                {t.shop}
              </Button>
            }
          >
            {shops.map(({ language, name }) => (
              <MenuItem key={language} checked={language === shop?.language} onSelect={() => setChosen(language)}>
                {name}
              </MenuItem>
            ))}
          </Menu>
          <Menu
            trigger={
              <Button variant="ghost" size="sm" icon={UsersRound} loading={change.isPending}>
                {t.actingAs(ROLE_NAMES[me.roles[0] ?? 'viewer'][locale])}
              </Button>
            }
          >
            {accounts.map((account) => (
              <MenuItem
                key={account.role}
                checked={account.email === me.email}
                onSelect={() => change.mutate({ account })}
              >
                <PersonView name={account.name} detail={ROLE_NAMES[account.role][locale]} />
              </MenuItem>
            ))}
          </Menu>
          <IconButton
            size="sm"
            icon={open ? ChevronUp : ChevronDown}
            label={open ? t.hide : t.show}
            onClick={() => setOpen(!open)}
          />
        </div>
        {open &&
          shop &&
          (tour === 'changes' ? (
            <ChangesTour shop={shop} accounts={accounts} />
          ) : (
            <EmojiTour shop={shop} accounts={accounts} onNext={() => setTour('changes')} />
          ))}
      </div>
    </section>
  );
}
