// What words mean in a tool's name. Only ordinary English belongs here: never the name of a tool or an app.

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Never nouns, so they are the action even after words that we do not know: `calendar_get_event`. */
export const PLAIN_READING = words('get fetch retrieve describe');

/** Also nouns (`PinList`, `ClearSearch`), so they are the action only at the front of a name. */
export const READING = words(`
  list search read find query lookup look count check who whoami show preview download export compare diff
  estimate validate inspect browse view summarize summarise analyze analyse scrape scan discover aggregate
  calculate explain grep status
`);

export const DRAFTING = words(`
  create update add edit set insert append upload write modify patch put rename move copy duplicate clone
  tag label assign comment draft save start mark upsert link attach enable configure change replace generate
  convert format associate categorize annotate crawl
`);

/** They make a name ship wherever they stand in it. */
export const DESTROYING = words('delete remove destroy purge erase wipe truncate terminate revoke');

export const SHIPPING = words(`
  send resend reply respond forward post tweet retweet repost broadcast notify invite share publish unpublish
  like follow vote schedule reschedule dispatch submit sign book
  pay transfer refund charge capture payout withdraw deposit buy sell purchase trade swap redeem issue void
  finalize order place
  merge push close archive cancel approve reject accept decline deny execute exec run invoke launch trigger
  deploy release promote rollback restore reset restart stop kill abort install uninstall
  grant ban kick block suspend disable deactivate logout suppress anonymize permanently manage rotate
  clear drop trash unset unsubscribe
`);

/** In `list_create` or `search_replace`, the first word was not the action. */
export const TRAILING_ACTIONS = words(`
  create update add edit set insert append write modify rename move replace save upsert
  send publish execute cancel clear reset submit
`);

/** They stand before the action: `FuzzySearch`, `GitCreateBranch`. */
export const QUALIFIERS = words('api async batch bulk deep full fuzzy git global quick semantic smart web');

export const CONJUNCTIONS = words('and or then');

/** Actions that move money whatever follows them. A repository can be transferred too, so that is not one. */
export const PAYING = words('pay refund charge payout withdraw deposit buy sell purchase trade');

/** Actions that move money when a word of `MONEY` follows them. */
export const SETTING_OFF = words(`
  create add make place submit send issue execute initiate start capture confirm finalize transfer replace
`);

export const AMOUNTS = words('amount notional total price cent qty quantity');

export const MONEY = words(`
  refund payment payout charge transfer invoice purchase order payroll wire pay buy sell trade
  withdraw withdrawal deposit topup bill checkout donation prepayment overpayment repayment
`);

/** What makes a write more than a draft, by the phrase that a reason uses for it. */
export const STAKES: readonly (readonly [string, ReadonlySet<string>])[] = [
  ['concerns money', MONEY],
  [
    'concerns money',
    words(
      'subscription price pricing discount coupon balance billing credit transaction bank budget debit expense',
    ),
  ],
  [
    'reaches other people',
    words(`
      send sending publish published public post tweet retweet invite invitation broadcast announcement sms
      schedule scheduled dispatch reminder gist
    `),
  ],
  [
    'changes who has access',
    words(`
      permission share sharing role access member membership collaborator collaboration owner ownership admin
      administrator guest scim acl visibility grant oauth sso mfa 2fa protection firewall
      secret key token password credential certificate
    `),
  ],
  ['changes a live system', words('webhook hook deploy deployment domain dns release merge production')],
  ['changes many things at once', words('batch bulk')],
  ['destroys something', words('deletion removal trash recycle')],
];

/** Matched against a name's singular words, joined by spaces. */
export const SECRETS =
  /\b(secret|password|passphrase|credential|mnemonic|2fa|token(?! (price|balance|usage|count))|(api|app|application|access|private|encryption) key|apikey|env(ironment)? var(iable)?|(backup|recovery) code|connection string)\b/;
