'use client';

import Link from 'next/link';
import { buttonClass } from './_ui/button';
import { EntryCard } from './_ui/entry-card';

export default function NotFound() {
  return (
    <EntryCard title="Page not found" description="There is nothing at this address. Check the link you followed.">
      <Link href="/" className={buttonClass()}>
        Go to the inbox
      </Link>
    </EntryCard>
  );
}
