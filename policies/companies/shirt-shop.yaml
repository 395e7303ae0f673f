# A shop with money, customers and a public voice, each in different hands.
name: Shirt Shop
pitch: Agents list the shirts, answer the customers and spread the word. You approve each refund, email and post.
lead: manager

# In dollars, for each role that states none. They matter most at founder and yolo, where any role can reach Stripe.
limits: { per_call: 25, per_day: 50 }

roles:
  manager:
    title: shop manager
    does: Keeps the products, prices and payment links in Stripe, decides on refunds, and keeps the books in Sheets.
    apps: [Stripe, GoogleSheets, Gmail]
    ships: [Stripe, Gmail]
    limits: { per_call: 75, per_day: 300 }
  support:
    title: support agent
    does: Finds the customer's payment before answering, writes back kindly and briefly, and passes refunds to the manager.
    apps: [Gmail, Stripe]
    ships: [Gmail]
  marketing:
    title: marketer
    does: Writes about new shirts where people want to hear of them, and follows each community's rules.
    apps: [X, Reddit, GoogleSheets]
    ships: [X, Reddit]

money:
  # Stripe counts in cents, so 3800 is $38.00. A refund that names no amount is denied.
  - { tool: Stripe.CreateRefund, amount: amount, unit: cents, currency: USD }

rules:
  - { name: public-comment, tool: Reddit.CommentOnPost, verb: ship }

tasks:
  - title: Take stock
    role: manager
    body: Start a spreadsheet of every product in Stripe, with its price and what it sold in the last 30 days.
  - title: Find where our buyers gather
    role: marketing
    body: >-
      Choose five subreddits and read their rules on promotion. Note in a spreadsheet which would welcome
      us, with a post written for each. Publish nothing yet.
  - title: Answer customers
    role: support
    every: daily 9:00
    body: >-
      Reply to each customer who is waiting. Where a refund is due, add a task for the manager to the
      board, with the payment and the amount.
  - title: Close the week's books
    role: manager
    every: mondays 8:00
    body: Add last week's sales and refunds to the spreadsheet, and point out anything that does not match Stripe's balance.
