import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { CallFilter } from '../../../server/calls/lookup/filter';
import { useLiveRefresh } from '../../_data/live';
import { type Outputs, trpc } from '../../_data/trpc';
import { formatDuration, formatNumber, plural } from '../../_ui/format';
import { Card } from '../../_ui/page-layout';
import { LoadFailure } from '../../_ui/states';

type ChartData = Outputs['audit']['charts'];

const DAY_MS = 86_400_000;

const OUTCOMES = [
  { name: 'Succeeded', color: 'light-dark(#55b583, #3f9f6c)', statuses: ['succeeded'] },
  { name: 'Failed', color: 'light-dark(#e9a53c, #d9a03f)', statuses: ['failed', 'interrupted'] },
  { name: 'Denied', color: 'light-dark(#c62f35, #f0666b)', statuses: ['denied'] },
  { name: 'Lapsed', color: 'light-dark(#b4b6c0, #5d606c)', statuses: ['expired', 'cancelled'] },
  { name: 'Open', color: 'var(--color-primary)', statuses: ['pending', 'approved', 'running'] },
] as const;

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--color-muted)', fontSize: 11 } };
const TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: 'var(--color-hover)' },
  contentStyle: { background: 'var(--color-raised)', borderColor: 'var(--color-line)', borderRadius: 8, fontSize: 12 },
  itemStyle: { color: 'var(--color-ink)', padding: 0 },
  wrapperStyle: { zIndex: 10 },
};
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

interface FigureProps {
  title: string;
  caption: ReactNode;
  data: { label: string }[];
  children: ReactNode;
}

function Figure({ title, caption, data, children }: FigureProps) {
  return (
    <Card className="p-3">
      <figure>
        <figcaption className="mb-2 flex flex-wrap items-baseline gap-x-3 text-muted text-xs">
          <h2 className="mr-auto font-semibold text-[13px] text-ink">{title}</h2>
          {caption}
        </figcaption>
        <BarChart
          responsive
          aria-label={title}
          data={data}
          style={{ height: 120 }}
          margin={{ top: 6, right: 12 }}
          maxBarSize={36}
        >
          <CartesianGrid vertical={false} stroke="var(--color-line)" />
          <XAxis dataKey="label" height={20} minTickGap={data.length > 7 ? 32 : 2} {...AXIS} />
          <YAxis width={40} tickCount={3} allowDecimals={false} tickFormatter={COMPACT.format} {...AXIS} />
          <Tooltip {...TOOLTIP} />
          {children}
        </BarChart>
      </figure>
    </Card>
  );
}

function Volume({ charts: { volume, stepMs, total }, isSearching }: { charts: ChartData; isSearching: boolean }) {
  const format = new Intl.DateTimeFormat(undefined, {
    timeZone: 'UTC',
    ...(stepMs * volume.length > DAY_MS && { month: 'short', day: 'numeric' }),
    ...(stepMs < DAY_MS && { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }),
    ...(stepMs > DAY_MS && { year: 'numeric' }),
  });
  const data = volume.map(({ at, counts }) => ({
    label: format.format(new Date(at)),
    outcomes: OUTCOMES.map(({ statuses }) => sum(statuses.map((status) => counts[status]))),
  }));
  const legend = OUTCOMES.map(({ name, color, statuses }, index) => (
    <span key={name} title={statuses.join(', ')} className="flex items-center gap-1">
      <span className="size-2 rounded-xs" style={{ background: color }} />
      {name} {formatNumber(sum(data.map(({ outcomes }) => outcomes[index] ?? 0)))}
    </span>
  ));
  return (
    <Figure title={`${plural(total, 'call')}${isSearching ? ', before the search' : ''}`} caption={legend} data={data}>
      {OUTCOMES.map(({ name, color }, index) => (
        <Bar
          key={name}
          name={name}
          dataKey={`outcomes.${index}`}
          stackId="all"
          fill={color}
          isAnimationActive={false}
        />
      ))}
    </Figure>
  );
}

function Waits({ waits }: Pick<ChartData, 'waits'>) {
  const data = waits.map(({ underMs, count }, band) => ({
    label: underMs ? `<${formatDuration(underMs)}` : `${formatDuration(waits[band - 1]?.underMs ?? 0)}+`,
    count,
  }));
  const total = sum(data.map(({ count }) => count));
  const median = data.find((_, band) => sum(data.slice(0, band + 1).map(({ count }) => count)) >= total / 2);
  const caption = total > 0 ? `${formatNumber(total)} by people, median ${median?.label}` : 'None by people';
  return (
    <Figure title="Time to decision" caption={caption} data={data}>
      <Bar name="Calls" dataKey="count" fill="var(--color-primary)" radius={[2, 2, 0, 0]} isAnimationActive={false} />
    </Figure>
  );
}

export function Charts({ filter: { q, ...filter } }: { filter: CallFilter }) {
  const charts = useQuery(trpc.audit.charts.queryOptions(filter, { placeholderData: keepPreviousData }));
  useLiveRefresh(trpc.audit.charts.queryFilter(), ({ call }) => call !== undefined);
  const { data } = charts;
  if (charts.error) return <LoadFailure what="The charts" query={charts} />;
  if (!data?.total) return null;
  return (
    <div className="grid gap-4 lg:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]">
      <Volume charts={data} isSearching={Boolean(q)} />
      <Waits waits={data.waits} />
    </div>
  );
}
