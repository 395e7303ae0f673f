# JW3.ai trading, through the `jw3` program. The program keeps its own credential, and its refusals stand.
version: 1
toolkit: jw3
program: jw3
environment: [JW3_*]
append: [--json]
timeout_seconds: 180

shared:
  - &exchange { description: 'The venue, such as kucoin. Left out, jw3 uses its default.' }
  - &pair { description: 'The pair as the venue spells it, such as SOL/USDT.' }
  - &limit { type: integer, description: The most rows to return. }
  - &days { type: integer, description: How many days to look back. }
  - &day { description: 'A date, as YYYY-MM-DD.' }
  - &stop { type: number, description: The stop-loss price. }
  - &tp { type: number, description: The take-profit price. }

tools:
  jw3_market:
    description: The current price of one pair.
    verb: look
    inputs: { exchange: *exchange, pair: *pair }
    run: market [--exchange {exchange}] --pair {pair}

  jw3_screener:
    description: The pairs that are moving most on a venue.
    verb: look
    inputs: { exchange: *exchange }
    run: screener [--exchange {exchange}]

  jw3_balances:
    description: The balance of each account on a venue.
    verb: look
    inputs: { exchange: *exchange }
    run: balances [--exchange {exchange}]

  jw3_positions:
    description: Open positions, for every pair or for one.
    verb: look
    inputs: { exchange: *exchange, pair: *pair }
    run: positions [--exchange {exchange}] [--pair {pair}]

  jw3_orders:
    description: Orders that are still open, for every pair or for one.
    verb: look
    inputs: { exchange: *exchange, pair: *pair }
    run: orders [--exchange {exchange}] [--pair {pair}]

  jw3_fills:
    description: Trades that were filled recently.
    verb: look
    inputs: { exchange: *exchange, pair: *pair, days: *days, limit: *limit }
    run: fills [--exchange {exchange}] [--pair {pair}] [--days {days}] [--limit {limit}]

  jw3_pnl:
    description: Profit and loss on closed positions. Take any figure that you report from here.
    verb: look
    inputs: { exchange: *exchange, pair: *pair, days: *days, limit: *limit }
    run: pnl [--exchange {exchange}] [--pair {pair}] [--days {days}] [--limit {limit}]

  jw3_klines:
    description: Price candles for one pair.
    verb: look
    inputs:
      pair: *pair
      tf: { description: 'The length of a candle: 5m, 15m, 1h or 1d.' }
      limit: *limit
    run: klines --pair {pair} [--tf {tf}] [--limit {limit}]

  jw3_analyze:
    description: JW3's verdict on the trend of a pair, or on a prediction market.
    verb: look
    inputs:
      kind: { choices: [trend, prediction], description: 'Left out, trend.' }
      exchange: *exchange
      slug_or_pair: { description: "The pair for a trend, or the market's slug for a prediction." }
    forms:
      - when: { kind: prediction }
        run: analyze prediction {slug_or_pair}
      - run: analyze trend [--exchange {exchange}] --pair {slug_or_pair}

  jw3_risk:
    description: Risk limits, the kill switch, connected venues and free margin. Read it before moving funds.
    verb: look
    inputs: { exchange: *exchange }
    run_all:
      risk: risk
      connections: connections
      heat: heat [--exchange {exchange}]

  jw3_scan:
    description: Pairs whose move looks exhausted.
    verb: look
    inputs:
      exchange: *exchange
      min_chg: { type: number, description: The smallest price change to include. }
      limit: *limit
    run: scan fade [--exchange {exchange}] [--min-chg {min_chg}] [--limit {limit}]

  jw3_diary:
    description: Diary entries for one day or a range of days.
    verb: look
    inputs: { day: *day, start_day: *day, end_day: *day }
    run: diary [--day {day}] [--start-day {start_day}] [--end-day {end_day}]

  jw3_propose:
    description: Writes a trade idea or a note in the diary. It never trades.
    verb: draft
    inputs:
      kind: { choices: [trade, note], description: 'Left out, trade.' }
      pair: *pair
      side: { choices: [long, short] }
      entry: { type: number, description: The entry price. }
      stop: *stop
      size_usd: { type: number, description: The size in dollars. }
      thesis: { description: The idea in one line. }
      timeframe: { description: How long the trade should take. }
      rationale: { description: The evidence for it. }
      note_body: { description: The text of a note. }
      day: *day
      note_mode: { choices: [append, replace] }
    forms:
      - when: { kind: note }
        run: diary-note --body {note_body} [--day {day}] [--mode {note_mode}]
      - run: >-
          propose [--pair {pair}] [--side {side}] [--entry {entry}] [--stop {stop}] [--size-usd {size_usd}]
          [--thesis {thesis}] [--timeframe {timeframe}] [--rationale {rationale}]

  jw3_execute:
    description: Opens a position with real funds, sized by amount or by risk_usd. A dry run unless confirm is true.
    verb: ship
    confirm: --yes
    # Limits count dollars, and `amount` is in base units. A role with limits must size by risk_usd.
    amount: risk_usd
    inputs:
      exchange: *exchange
      pair: *pair
      side: { choices: [buy, sell, long, short], description: 'Sent as given. Prefer buy or sell.' }
      amount: { type: number, description: 'The size in base units, not dollars.' }
      risk_usd: { type: number, description: 'The dollars to risk, in place of amount.' }
      price: { type: number, description: The limit price. }
      lev: { type: integer, description: The leverage. }
      margin_mode: { description: 'The margin mode, such as isolated.' }
      stop: *stop
      tp: *tp
      market: { type: boolean, description: Trade at the market price. }
    action: >-
      ORDER with real funds: {side}[ {amount}] {pair}[ risking ${risk_usd}][ on {exchange}][, at market{market}][,
      limit {price}][, {lev}x][, {margin_mode} margin][, stop {stop}][, take profit {tp}]
    forms:
      - when: { amount: '*', risk_usd: '*' }
        refuse: Give amount or risk_usd, not both.
      - when: { amount: '*' }
        run: &execute >-
          execute [--exchange {exchange}] --pair {pair} --side {side} [--amount {amount}] [--risk-usd {risk_usd}]
          [--price {price}] [--lev {lev}] [--margin-mode {margin_mode}] [--stop {stop}] [--tp {tp}]
          [--market {market}]
      - when: { risk_usd: '*' }
        run: *execute
      - refuse: It needs amount, in base units, or risk_usd.

  jw3_close:
    description: Closes a position with real funds. A dry run unless confirm is true.
    verb: ship
    confirm: --yes
    exit: true
    inputs:
      exchange: *exchange
      pair: *pair
      side: { choices: [long, short], description: The side of the open position. }
      size: { type: number, description: 'How much to close, in base units.' }
    action: 'CLOSE with real funds: {side} {pair}[ on {exchange}][, size {size}]'
    run: close [--exchange {exchange}] --pair {pair} --side {side} [--size {size}]

  jw3_exits:
    description: Places stop-loss and take-profit orders on a position. A dry run unless confirm is true.
    verb: ship
    confirm: --yes
    inputs:
      exchange: *exchange
      pair: *pair
      sl: *stop
      tp: *tp
      quantity: { type: number, description: 'How much they cover, in base units.' }
      market: { type: boolean, description: Exit at the market price. }
    action: >-
      EXITS with real funds: {pair}[ on {exchange}][, stop {sl}][, take profit {tp}][, quantity {quantity}][,
      at market{market}]
    run: exits [--exchange {exchange}] --pair {pair} [--sl {sl}] [--tp {tp}] [--quantity {quantity}] [--market {market}]

  jw3_cancel:
    description: Cancels one open order, or all of those on one pair. A dry run unless confirm is true.
    verb: ship
    confirm: --yes
    exit: true
    inputs:
      exchange: *exchange
      order_id: { description: The order to cancel. }
      pair: *pair
      all_for_pair: { type: boolean, description: Cancel every open order on the pair. }
      all_pairs: { type: boolean, description: Always refused. }
    forms:
      - when: { all_pairs: true }
        refuse: Cancelling across all pairs is refused. Cancel one order, or one pair's orders.
      - when: { order_id: '*' }
        action: 'CANCEL a live order: {order_id}[ on {exchange}]'
        run: cancel [--exchange {exchange}] --order-id {order_id}
      - when: { all_for_pair: true }
        action: 'CANCEL all live orders: {pair}[ on {exchange}]'
        run: cancel-all [--exchange {exchange}] --pair {pair}
      - refuse: It needs order_id, or pair with all_for_pair set to true.
