import type { ReactNode } from 'react';
import { classes } from './classes.ts';
import './table.css';

export interface Column<Item> {
  header: string;
  cell: (item: Item) => ReactNode;
  /** Keeps the header for screen readers only. */
  hideHeader?: boolean;
  align?: 'end';
  /** A CSS width. In a `VirtualTable` it is a grid track, such as "96px" or "2fr". */
  width?: string;
}

/** A last column of buttons, whose header is for screen readers only. */
export function buttonColumn<Item>(header: string, cell: Column<Item>['cell'], width?: string): Column<Item> {
  return { header, cell, width, hideHeader: true, align: 'end' };
}

export interface TableProps<Item> {
  label: string;
  columns: Column<Item>[];
  rows: readonly Item[];
  rowKey: (item: Item) => string;
}

export function ColumnName({ header, hideHeader }: { header: string; hideHeader?: boolean }): ReactNode {
  return <span className={classes(hideHeader && 'screen-reader-only')}>{header}</span>;
}

/** For up to a few hundred rows. Put it in a `flush` panel. */
export function Table<Item>({ label, columns, rows, rowKey }: TableProps<Item>): ReactNode {
  return (
    <table className="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.header} className={column.align && 'cell-end'} style={{ width: column.width }}>
              <ColumnName {...column} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={rowKey(row)}>
            {columns.map((column) => (
              <td key={column.header} className={column.align && 'cell-end'}>
                {column.cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
