'use client';

import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { redirect, usePathname } from 'next/navigation';
import { CallView } from '../../_call/call-view';
import { CopyCallLink } from '../../_call/copy-call-link';
import { PageHeader } from '../../_ui/page-layout';

/** A static export has no page per id, so the server answers every /calls/ID with this one. */
export default function CallPage() {
  const id = usePathname().split('/')[2];
  if (!id) redirect('/audit');
  return (
    <>
      <PageHeader
        title={
          <>
            <Link href="/audit" className="font-medium text-muted hover:text-ink">
              Calls
            </Link>
            <ChevronRight className="size-3.5 text-muted" />
            <code className="truncate font-normal text-xs max-sm:max-w-44">{id}</code>
          </>
        }
      >
        <CopyCallLink id={id} />
      </PageHeader>
      <CallView key={id} id={id} />
    </>
  );
}
