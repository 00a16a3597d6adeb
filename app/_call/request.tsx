import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../_ui/format';
import { Card, Facts, Section } from '../_ui/page-layout';
import { Untrusted } from '../_ui/untrusted';
import type { CallDetail } from './use-review';

export function AgentWords({ call: { intent, params } }: CallDetail) {
  const quotes = Object.entries({ Message: params.message, Intent: intent }).flatMap(([label, text]) =>
    typeof text === 'string' && text ? [{ label, text }] : [],
  );
  if (quotes.length === 0) return null;
  return (
    <Section title="In the agent’s words" actions={<span className="text-muted text-xs">Not verified</span>}>
      {quotes.map(({ label, text }) => (
        <div key={label} className="overflow-clip border-line-strong border-l-2 pl-3">
          <p className="text-muted text-xs">{label}</p>
          <blockquote aria-label={label}>
            <Untrusted text={text} multiline />
          </blockquote>
        </div>
      ))}
    </Section>
  );
}

function Disclosure({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details className="group">
      <summary className="flex h-9 items-center gap-2 px-3 font-medium -outline-offset-2 hover:bg-subtle">
        <ChevronRight className="size-3.5 text-muted group-open:rotate-90" />
        {title}
      </summary>
      <div className="border-t bg-subtle p-3">{children}</div>
    </details>
  );
}

const code = (text: string | null | undefined) => text && <Untrusted text={text} mono multiline />;

const json = (value: object) => code(JSON.stringify(value, null, 2));

/** Git redraws a progress line with carriage returns; a terminal would show only the last drawing. */
const asTerminalShows = (output: string) =>
  output
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');

export function RawDetails({ call, output, returned }: CallDetail) {
  return (
    <Card className="divide-y overflow-hidden">
      <Disclosure title="Request">
        <Facts
          entries={[
            ['Tool', code(call.tool)],
            ['Parameters', json(call.params)],
            ['Call', code(call.id)],
            ['Plan digest', code(call.plan?.digest)],
            ['Rule', code(call.ruling && (call.ruling.rule?.id ?? 'the default'))],
            ['Host', code(call.node)],
            ['Returned', code(returned && `${plural(returned.bytes, 'byte')}, SHA-256 ${returned.hash}`)],
          ]}
        />
      </Disclosure>
      {call.result && <Disclosure title="Result">{json(call.result)}</Disclosure>}
      {output && <Disclosure title="Output of git">{code(asTerminalShows(output))}</Disclosure>}
    </Card>
  );
}
