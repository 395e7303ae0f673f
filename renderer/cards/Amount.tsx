import Big from 'big.js';
import type { ReactNode } from 'react';
import type { CardMoney } from '../../main/protocol/card.ts';
import { formatMoney } from '../../main/protocol/text.ts';
import { classes } from '../ui/index.ts';

/** The amount of a call, against what its role may spend. */
export function Amount({ money }: { money: CardMoney }): ReactNode {
  const { amount, currency, spentToday, perCall, perDay } = money;
  const format = (value: string | Big): string => formatMoney(Big(value).toFixed(), currency);
  const total = Big(spentToday).plus(amount);
  const left = perDay === undefined ? undefined : Big(perDay).minus(total);
  const overCall = perCall !== undefined && Big(amount).gt(perCall);
  const isOver = overCall || left?.lt(0);
  const scale = Math.max(total.toNumber(), Number(perDay ?? 0)) || 1;
  const share = (value: string): string => `${(100 * Number(value)) / scale}%`;

  return (
    <div className={classes('amount inset stack', isOver ? 'tone-danger amount-over' : 'tone-accent')}>
      <div className="row row-spread gap-2">
        <strong className="amount-figure">{format(amount)}</strong>
        {left && (
          <span>
            {left.lt(0) ? `${format(left.abs())} over today’s limit` : `${format(left)} would be left today`}
          </span>
        )}
      </div>
      {perDay !== undefined && (
        <div className="amount-bar" aria-hidden="true">
          <span className="amount-spent" style={{ width: share(spentToday) }} />
          <span className="amount-this" style={{ width: share(amount) }} />
        </div>
      )}
      <p className="muted small">
        {format(spentToday)}
        {perDay !== undefined && ` of ${format(perDay)}`} spent or reserved today
        {perDay === undefined && ' · no daily limit'}
        {perCall !== undefined && ` · ${overCall ? 'over the limit of' : 'up to'} ${format(perCall)} a call`}
      </p>
    </div>
  );
}
