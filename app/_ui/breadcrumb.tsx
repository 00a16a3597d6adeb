import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { Untrusted } from './untrusted';

/** The title of a page that shows one item of another. */
export function Breadcrumb({ href, parent, name }: { href: string; parent: string; name: string }) {
  return (
    <>
      <Link href={href} className="font-medium text-muted hover:text-ink">
        {parent}
      </Link>
      <ChevronRight className="size-3.5 text-muted" />
      <Untrusted text={name} truncate />
    </>
  );
}
