import clsx from 'clsx';
import { Check, Keyboard, LogOut, MenuIcon, Search } from 'lucide-react';
import Link from 'next/link';
import { usePathname, useRouter } from 'next/navigation';
import { usePendingCalls } from '../_data/inbox';
import type { Connection } from '../_data/live';
import { signOut, useSession } from '../_data/session';
import { Badge } from '../_ui/badge';
import { Button } from '../_ui/button';
import { formatNumber } from '../_ui/format';
import { KeyHint } from '../_ui/kbd';
import { Logo } from '../_ui/logo';
import { Menu, MenuItem, MenuSeparator } from '../_ui/menu';
import { Untrusted } from '../_ui/untrusted';
import { PAGES, pageAt } from './pages';
import { PausedButton, PauseNotices } from './pauses';
import { THEMES, useTheme } from './theme';

interface Actions {
  onPalette(): void;
  onKeys(): void;
}

const CONNECTION_LOOKS: Record<Connection, { label: string; dot: string }> = {
  connecting: { label: 'Connecting', dot: 'bg-muted' },
  live: { label: 'Live', dot: 'bg-success' },
  down: { label: 'Offline', dot: 'bg-warning' },
};

const ITEM = 'flex h-8 w-full items-center gap-2.5 rounded-md px-2 font-medium hover:bg-hover';

function PendingCount() {
  const count = usePendingCalls().length;
  return (
    count > 0 && (
      <Badge tone="accent" className="ml-auto tabular-nums">
        {formatNumber(count)}
        <span className="sr-only">pending</span>
      </Badge>
    )
  );
}

function AccountItems() {
  const [current, setTheme] = useTheme();
  return (
    <>
      {THEMES.map(({ theme, label, icon }) => (
        <MenuItem key={theme} icon={icon} onSelect={() => setTheme(theme)}>
          {label}
          {theme === current && <Check role="img" aria-label="chosen" className="ml-auto text-accent" />}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={signOut}>
        Sign out
      </MenuItem>
    </>
  );
}

export function Sidebar({ connection, onPalette, onKeys }: Actions & { connection: Connection }) {
  const { user } = useSession();
  const current = pageAt(usePathname());
  const { label, dot } = CONNECTION_LOOKS[connection];
  return (
    <nav aria-label="Main" className="flex w-52 shrink-0 flex-col gap-0.5 overflow-y-auto p-2 *:shrink-0 max-md:hidden">
      <div className="flex h-12 items-center px-1.5">
        <Logo />
      </div>
      <button type="button" onClick={onPalette} className={clsx(ITEM, 'mb-2 border bg-surface font-normal text-muted')}>
        <Search />
        <span className="mr-auto">Jump to…</span>
        <KeyHint>{navigator.userAgent.includes('Mac') ? '⌘ K' : 'Ctrl K'}</KeyHint>
      </button>
      {PAGES.map((page) => (
        <Link
          key={page.href}
          href={page.href}
          aria-current={page === current ? 'page' : undefined}
          className={clsx(ITEM, page === current ? 'bg-ink/7' : 'text-muted')}
        >
          <page.icon />
          {page.label}
          {page.href === '/' && <PendingCount />}
        </Link>
      ))}
      <div className="flex min-h-24 shrink! grow basis-0 flex-col gap-2 overflow-y-auto py-3">
        <PauseNotices />
      </div>
      <div className="flex items-center justify-between pl-3 text-muted text-xs">
        <span role="status" aria-label="Connection" className="flex items-center gap-2">
          <span className={clsx('size-1.5 rounded-full', dot)} />
          {label}
        </span>
        <Button variant="ghost" size="sm" icon={Keyboard} aria-label="Keyboard shortcuts" onClick={onKeys} />
      </div>
      <Menu
        trigger={
          <button type="button" className="flex items-center gap-2 rounded-md p-1.5 text-left hover:bg-hover">
            <span
              aria-hidden
              className="grid size-7 shrink-0 place-items-center rounded-full bg-accent-soft font-semibold text-accent text-xs uppercase"
            >
              {user.email[0]}
            </span>
            <span className="min-w-0 flex-1 text-xs/4">
              <Untrusted text={user.email} truncate className="font-medium" />
              <span className="text-muted capitalize">{user.role}</span>
            </span>
          </button>
        }
      >
        <AccountItems />
      </Menu>
    </nav>
  );
}

/** Takes the sidebar's place at phone width. */
export function TopBar({ onPalette }: Actions) {
  const router = useRouter();
  return (
    <nav aria-label="Main" className="flex h-12 shrink-0 items-center gap-1 pr-2 pl-4 md:hidden">
      <Link href="/" className="mr-auto flex items-center gap-2">
        <Logo />
        <PendingCount />
      </Link>
      <PausedButton />
      <Button variant="ghost" icon={Search} aria-label="Jump to" onClick={onPalette} />
      <Menu trigger={<Button variant="ghost" icon={MenuIcon} aria-label="Menu" />}>
        {PAGES.map(({ href, label, icon }) => (
          <MenuItem key={href} icon={icon} onSelect={() => router.push(href)}>
            {label}
          </MenuItem>
        ))}
        <MenuSeparator />
        <AccountItems />
      </Menu>
    </nav>
  );
}
