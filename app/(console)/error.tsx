'use client';

import { ErrorState } from '../_ui/states';

export default function PageError({ error }: { error: Error }) {
  return <ErrorState error={error} onRetry={() => location.reload()} />;
}
