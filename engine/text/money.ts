/** `38` in USD is "$38.00". Digits beyond the currency's usual ones are kept, never rounded away. */
export function formatMoney(amount: string, currency: string): string {
  const decimal = amount as `${number}`;
  const exact = { maximumFractionDigits: 20 };
  return /^[A-Z]{3}$/.test(currency)
    ? new Intl.NumberFormat('en-US', { style: 'currency', currency, ...exact }).format(decimal)
    : `${new Intl.NumberFormat('en-US', exact).format(decimal)} ${currency}`;
}
