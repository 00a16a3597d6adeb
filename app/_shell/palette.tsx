import { Command } from 'cmdk';
import { CircleDashed, LogOut, type LucideIcon, Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { usePendingCalls } from '../_data/inbox';
import { signOut } from '../_data/session';
import { matchesSearch } from '../_inbox/search';
import { headlineOf } from '../_ui/call-link';
import { Untrusted } from '../_ui/untrusted';
import { PAGES } from './pages';
import { THEMES, useTheme } from './theme';

const MAX_CALLS = 6;

interface Entry {
  id?: string;
  label: string;
  icon: LucideIcon;
  run(): void;
}

function useEntries(search: string): Record<string, Entry[]> {
  const router = useRouter();
  const [, setTheme] = useTheme();
  const named = (entries: Entry[]) => entries.filter(({ label }) => label.toLowerCase().includes(search.toLowerCase()));
  const searchAudit = () => router.push(`/audit?${new URLSearchParams({ q: search })}`);
  return {
    Pages: named(PAGES.map((page) => ({ ...page, run: () => router.push(page.href) }))),
    'Pending calls': usePendingCalls()
      .filter((call) => matchesSearch(call, search))
      .slice(0, MAX_CALLS)
      .map((call) => ({
        id: call.id,
        label: headlineOf(call),
        icon: CircleDashed,
        run: () => router.push(`/?call=${call.id}`),
      })),
    Account: named([
      ...THEMES.map((choice) => ({ ...choice, run: () => setTheme(choice.theme) })),
      { label: 'Sign out', icon: LogOut, run: signOut },
    ]),
    Audit: search ? [{ id: 'audit', label: `Search all calls for “${search}”`, icon: Search, run: searchAudit }] : [],
  };
}

export function Palette({ onClose }: { onClose(): void }) {
  const [search, setSearch] = useState('');
  const groups = Object.entries(useEntries(search.trim())).filter(([, entries]) => entries.length > 0);
  return (
    <Command.Dialog
      open
      loop
      label="Jump to"
      shouldFilter={false}
      vimBindings={false}
      onOpenChange={onClose}
      overlayClassName="fixed inset-0 z-40 animate-appear bg-scrim"
      contentClassName="fixed inset-x-3 top-[12dvh] z-40 mx-auto max-w-xl animate-appear overflow-hidden rounded-xl border bg-raised shadow-overlay"
    >
      <Command.Input
        value={search}
        onValueChange={setSearch}
        placeholder="Jump to a page or call…"
        className="h-12 w-full border-b px-4 text-base outline-none placeholder:text-muted"
      />
      <Command.List className="max-h-[min(70dvh,40rem)] overflow-y-auto p-1.5">
        {groups.map(([heading, entries]) => (
          <Command.Group
            key={heading}
            heading={<span className="block px-2.5 py-1.5 text-muted text-xs">{heading}</span>}
          >
            {entries.map(({ label, id = label, icon: Icon, run }) => (
              <Command.Item
                key={id}
                value={id}
                onSelect={() => {
                  onClose();
                  run();
                }}
                className="flex h-8 pointer-coarse:h-10 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-hover"
              >
                <Icon className="text-muted" />
                <Untrusted text={label} truncate />
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command.Dialog>
  );
}
