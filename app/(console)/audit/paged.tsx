import type { InfiniteData, UseInfiniteQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Button } from '../../_ui/button';
import { Loaded, LoadFailure } from '../../_ui/states';

interface PagedProps<Item> {
  query: UseInfiniteQueryResult<InfiniteData<{ items: Item[] }>, { message: string }>;
  empty: ReactNode;
  children(items: Item[]): ReactNode;
}

/** The pages loaded so far, and a button for the next. Those of the filter before stay until the new ones arrive. */
export function Paged<Item>({ query, empty, children }: PagedProps<Item>) {
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        if (items.length === 0) return empty;
        return (
          <div
            aria-busy={query.isPlaceholderData}
            className={clsx('flex flex-col gap-3', query.isPlaceholderData && 'cursor-progress')}
          >
            {children(items)}
            {query.isFetchNextPageError && (
              <LoadFailure what="Older entries" query={{ error: query.error, refetch: query.fetchNextPage }} />
            )}
            {query.hasNextPage && !query.isFetchNextPageError && (
              <Button className="self-center" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show older
              </Button>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
