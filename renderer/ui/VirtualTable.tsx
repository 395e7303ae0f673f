import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useId, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { classes } from './classes.ts';
import { indexAfterKey } from './list-keys.ts';
import { ColumnName, type Column, type TableProps } from './Table.tsx';

const ROW_HEIGHT = 32;
const LOOKAHEAD_ROWS = 20;

interface VirtualTableProps<Item> extends TableProps<Item> {
  selectedKey?: string;
  onSelect?: (item: Item) => void;
  /** The last rows are coming into view. */
  onNearEnd?: () => void;
}

/** For any number of one-line rows. It takes the height left in a `fill` page, and the arrow keys select. */
export function VirtualTable<Item>(props: VirtualTableProps<Item>): ReactNode {
  const { label, columns, rows, rowKey, selectedKey, onSelect, onNearEnd } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const id = useId();
  // eslint-disable-next-line react-hooks/incompatible-library -- the React Compiler, which this warns for, is not used
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    // The header takes the place of a first row.
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 8,
  });
  const shown = virtualizer.getVirtualItems();
  const selected = rows.findIndex((row) => rowKey(row) === selectedKey);
  const nearEnd = (shown.at(-1)?.index ?? 0) >= rows.length - LOOKAHEAD_ROWS;
  const gridTemplateColumns = columns.map(({ width = '1fr' }) => `minmax(0, ${width})`).join(' ');

  const askForMore = useEffectEvent(() => onNearEnd?.());
  useEffect(() => {
    if (nearEnd) askForMore();
  }, [nearEnd, rows.length]);

  const cells = (
    role: 'columnheader' | 'gridcell',
    contentOf: (column: Column<Item>) => ReactNode,
  ): ReactNode =>
    columns.map((column) => (
      <div key={column.header} role={role} className={classes('truncate', column.align && 'cell-end')}>
        {contentOf(column)}
      </div>
    ));

  function move(event: KeyboardEvent): void {
    const index = indexAfterKey(event.key, selected, rows.length);
    const row = index === undefined ? undefined : rows[index];
    if (!onSelect || index === undefined || row === undefined) return;
    event.preventDefault();
    virtualizer.scrollToIndex(index);
    onSelect(row);
  }

  return (
    <div
      ref={scroller}
      className="virtual-table panel"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-activedescendant={shown.some(({ index }) => index === selected) ? `${id}-${selected}` : undefined}
      onKeyDown={move}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        <div
          className="virtual-row virtual-header"
          role="row"
          aria-rowindex={1}
          style={{ gridTemplateColumns }}
        >
          {cells('columnheader', ColumnName)}
        </div>
        {shown.map(({ index, start }) => {
          const row = rows[index] as Item;
          return (
            <div
              key={rowKey(row)}
              id={`${id}-${index}`}
              className="virtual-row"
              role="row"
              aria-rowindex={index + 2}
              aria-selected={onSelect && index === selected}
              style={{ gridTemplateColumns, top: start }}
              onClick={() => onSelect?.(row)}
            >
              {cells('gridcell', (column) => column.cell(row))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
