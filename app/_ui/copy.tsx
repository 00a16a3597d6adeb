import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { Button } from './button';
import { Untrusted } from './untrusted';

export function CopyButton({ label, text, icon = Copy }: { label: string; text: string; icon?: LucideIcon }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error('The browser would not copy this. Select the text and copy it by hand.');
    }
  }
  return <Button variant="ghost" size="sm" icon={copied ? Check : icon} aria-label={`Copy ${label}`} onClick={copy} />;
}

/** A token, link, command or snippet, shown whole. */
export function CopyField({ label, text }: { label: string; text: string }) {
  return (
    <figure aria-label={label} className="flex items-start gap-2 rounded-lg border bg-subtle p-1 pl-3">
      <Untrusted text={text} mono multiline className="min-w-0 flex-1 py-[5px]" />
      <CopyButton label={label} text={text} />
    </figure>
  );
}
