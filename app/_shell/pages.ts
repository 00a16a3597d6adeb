import { Bot, FolderGit2, Inbox, Scale, ScrollText, Server, Settings } from 'lucide-react';

export const PAGES = [
  { href: '/', label: 'Inbox', icon: Inbox },
  { href: '/audit', label: 'Audit', icon: ScrollText },
  { href: '/repositories', label: 'Repositories', icon: FolderGit2 },
  { href: '/rules', label: 'Rules', icon: Scale },
  { href: '/agents', label: 'Agents', icon: Bot },
  { href: '/hosts', label: 'Hosts', icon: Server },
  { href: '/settings', label: 'Settings', icon: Settings },
];

export const pageAt = (pathname: string) => PAGES.find(({ href }) => href === `/${pathname.split('/')[1]}`);
