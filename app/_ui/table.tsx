import clsx from 'clsx';
import type { Key, ReactNode } from 'react';

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** Takes the spare width and lets its content truncate. */
  grow?: boolean;
  /** Left out at phone width. */
  secondary?: boolean;
  /** Holds the row's buttons: set to the right, with a header for screen readers only. */
  actions?: boolean;
  className?: string;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  rowKey(row: Row): Key;
}

const cellClass = <Row,>(column: Column<Row>) =>
  clsx(
    'px-3',
    column.grow ? 'w-full min-w-36 max-w-0' : 'whitespace-nowrap',
    column.secondary && 'max-lg:hidden',
    column.actions && 'text-right',
    column.className,
  );

export function Table<Row>({ label, columns, rows, rowKey }: TableProps<Row>) {
  return (
    <div className="relative shrink-0 overflow-x-auto rounded-lg border">
      <table aria-label={label} className="w-full text-left">
        <thead className="bg-subtle text-muted text-xs">
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" className={clsx('h-8 font-medium', cellClass(column))}>
                <span className={clsx(column.actions && 'sr-only')}>{column.header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="border-t hover:bg-subtle">
              {columns.map((column) => (
                <td key={column.header} className={clsx('h-10 py-1.5', cellClass(column))}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
