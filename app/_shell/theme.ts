import { Monitor, Moon, Sun } from 'lucide-react';
import { usePreference } from '../_ui/use-preference';

export const THEMES = [
  { theme: 'light', label: 'Light theme', icon: Sun },
  { theme: 'dark', label: 'Dark theme', icon: Moon },
  { theme: 'system', label: 'System theme', icon: Monitor },
] as const;

export const useTheme = () => usePreference('theme', ['system', 'light', 'dark']);
