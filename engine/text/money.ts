/** Making a format takes many times longer than using one. */
const formats = new Map<string | undefined, Intl.NumberFormat>();

function formatOf(currency: string | undefined): Intl.NumberFormat {
  const style = currency ? 'currency' : 'decimal';
  const format =
    formats.get(currency) ?? new Intl.NumberFormat('en-US', { style, currency, maximumFractionDigits: 20 });
  formats.set(currency, format);
  return format;
}

/** `38` in USD is "$38.00". Digits beyond the currency's usual ones are kept, never rounded away. */
export function formatMoney(amount: string, currency: string): string {
  const decimal = amount as `${number}`;
  return /^[A-Z]{3}$/.test(currency)
    ? formatOf(currency).format(decimal)
    : `${formatOf(undefined).format(decimal)} ${currency}`;
}
