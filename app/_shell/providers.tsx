'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useEffect } from 'react';
import { Toaster } from 'sonner';
import { queryClient } from '../_data/trpc';
import { useWideScreen } from '../_ui/use-wide-screen';
import { useTheme } from './theme';

export function Providers({ children }: { children: ReactNode }) {
  const [theme] = useTheme();
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  return (
    <QueryClientProvider client={queryClient}>
      <NuqsAdapter>{children}</NuqsAdapter>
      {/* Clear of the decision bar. */}
      <Toaster
        theme={theme}
        position={useWideScreen() ? 'bottom-left' : 'top-center'}
        offset={{ bottom: 76, left: 12 }}
        toastOptions={{ className: 'border-line! bg-raised! font-sans text-ink! wrap-anywhere' }}
      />
    </QueryClientProvider>
  );
}
