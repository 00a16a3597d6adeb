'use client';

import { redirect, usePathname } from 'next/navigation';
import { CallView } from '../../_call/call-view';
import { CopyCallLink } from '../../_call/copy-call-link';
import { Breadcrumb } from '../../_ui/breadcrumb';
import { PageHeader } from '../../_ui/page-layout';

/** A static export has no page per id, so the server answers every /calls/ID with this one. */
export default function CallPage() {
  const id = usePathname().split('/')[2];
  if (!id) redirect('/audit');
  return (
    <>
      <PageHeader title={<Breadcrumb href="/audit" parent="Audit" name="Call" />}>
        <CopyCallLink id={id} />
      </PageHeader>
      <CallView key={id} id={id} />
    </>
  );
}
