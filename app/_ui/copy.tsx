import { Check, Copy, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { Button } from './button';
import { ScrollArea } from './page-layout';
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

/** A token, link, command or snippet. `bounded` scrolls a long text, so that it cannot push the rest off screen. */
export function CopyField({ label, text, bounded }: { label: string; text: string; bounded?: boolean }) {
  const content = <Untrusted text={text} mono multiline className="block min-w-0 flex-1 py-[5px]" />;
  return (
    <figure aria-label={label} className="flex items-start gap-2 rounded-lg border bg-subtle p-1 pl-3">
      {bounded ? (
        <ScrollArea label={`Whole ${label}`} className="max-h-26">
          {content}
        </ScrollArea>
      ) : (
        content
      )}
      <CopyButton label={label} text={text} />
    </figure>
  );
}
