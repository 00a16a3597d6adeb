import { useMutation, useQuery } from '@tanstack/react-query';
import { CheckCheck, Play, Stamp } from 'lucide-react';
import Link from 'next/link';
import { useLiveRefresh } from '../_data/live';
import { useSession } from '../_data/session';
import { showError, trpc } from '../_data/trpc';
import { Button, buttonClass } from '../_ui/button';
import { CallList } from '../_ui/call-list';
import { ScrollArea, Section } from '../_ui/page-layout';
import { EmptyState, Loaded } from '../_ui/states';

function Welcome() {
  const { isAdmin } = useSession();
  const sample = useMutation(trpc.sample.start.mutationOptions({ onError: showError }));
  const actions = isAdmin && (
    <>
      <Button variant="primary" icon={Play} busy={sample.isPending} onClick={() => sample.mutate()}>
        Try it
      </Button>
      <Link href="/agents" className={buttonClass()}>
        Connect an agent
      </Link>
    </>
  );
  return (
    <EmptyState icon={Stamp} title="Your agents’ git calls arrive here" action={actions}>
      You see what each would do, and nothing runs until it is approved.
      {isAdmin &&
        ' Try it with a sample agent that clones a small local repository, makes a branch and switches to it.'}
    </EmptyState>
  );
}

export function EmptyInbox() {
  const recent = useQuery(trpc.calls.list.queryOptions({ limit: 5 }));
  useLiveRefresh(trpc.calls.list.queryFilter(), ({ call }) => call !== undefined);
  return (
    <ScrollArea label="Empty inbox" className="flex">
      <Loaded query={recent}>
        {({ items }) =>
          items.length === 0 ? (
            <Welcome />
          ) : (
            <div className="m-auto w-full max-w-2xl px-4 pb-16">
              <EmptyState icon={CheckCheck} title="Nothing is waiting">
                New calls appear here the moment an agent asks.
              </EmptyState>
              <Section title="Latest calls">
                <CallList calls={items} />
              </Section>
            </div>
          )
        }
      </Loaded>
    </ScrollArea>
  );
}
