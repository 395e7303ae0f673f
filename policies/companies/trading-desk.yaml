# A paper-trading desk. ArcadeAlpaca is a toolkit that you deploy to your own Arcade project: check the
# tool names under `money` and `exits` against yours, and give it paper keys only.
name: Trading Desk
slug: desk
pitch: One agent proposes a trade, another attacks it, and a third may place it. You approve each order.
gateway: own
lead: chief_of_staff

# In dollars. Only the chief of staff has anything to spend, at any setting.
limits: { per_call: 0, per_day: 0 }

roles:
  chief_of_staff:
    title: chief of staff
    does: Weighs each proposal against its critique, and places those that survive, always by dollar amount.
    apps: [ArcadeAlpaca, Github, GoogleDocs]
    ships: [ArcadeAlpaca, Github]
    limits: { per_call: 500, per_day: 1500 }
  cio:
    title: chief investment officer
    does: Proposes trades as GitHub issues, each with its size, its evidence and what would prove it wrong.
    apps: [ArcadeAlpaca, GoogleFinance, GoogleNews, GoogleDocs, Github]
  skeptic:
    does: Checks each proposal's numbers against the source, and comments with the best case for doing nothing.
    apps: [Github, GoogleFinance, GoogleNews]
  reporter:
    does: Records what was held, traded and turned down, with the losses as prominent as the gains.
    apps: [ArcadeAlpaca, Github, GoogleDocs]

money:
  # An order by number of shares names no dollar amount, so it is denied.
  - { tool: ArcadeAlpaca.SubmitOrder, amount: notional, currency: USD }

# These reduce risk, so they skip the limits and can still be approved during a halt.
exits: [ArcadeAlpaca.ClosePosition, ArcadeAlpaca.CancelOrder]

rules:
  - { name: close-proposal, tool: Github.UpdateIssue, verb: ship, input: { state: closed } }

tasks:
  - title: Write the desk's ground rules
    role: cio
    body: In one Google Doc, set out what the desk trades, the largest position it takes, and when it sells.
  - title: Propose a trade, or pass
    role: cio
    every: weekdays 8:00
    body: Read the positions and the news. Open one issue with your best idea, or none if nothing is worth the risk.
  - title: Test the open proposals
    role: skeptic
    every: weekdays 9:00
    body: Comment on each open proposal with its weakest claim and the most that it could lose.
  - title: Decide the open proposals
    role: chief_of_staff
    every: weekdays 10:00
    body: Confirm that the account is a paper one. Place or reject each proposal that has a critique, then close its issue.
  - title: Write up the day
    role: reporter
    every: weekdays 16:30
    body: Add the day's orders, positions and result to the desk's journal in Google Docs.
