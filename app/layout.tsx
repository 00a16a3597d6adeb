import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './theme.css';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { Providers } from './_shell/providers';

export const metadata: Metadata = { robots: 'noindex', referrer: 'same-origin' };

/** Runs before the first paint, so that a chosen theme never flashes the other one. */
const APPLY_THEME = "document.documentElement.dataset.theme=localStorage.getItem('theme')??'system'";

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{APPLY_THEME}</script>
      </head>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
