# A small product team. Anyone may prepare a change; only the lead may put one in front of users.
name: Software Startup
slug: startup
pitch: Agents turn errors into tickets and tickets into pull requests. You approve each merge and release.
lead: tech_lead

roles:
  tech_lead:
    title: tech lead
    does: Orders the backlog, reviews every pull request, and decides what is released and when.
    apps: [Github, Linear, Vercel, Slack]
    ships: [Github, Linear, Vercel, Slack]
  developer:
    does: Works one ticket at a time, on a branch, and hands it in as a small pull request with a test.
    apps: [Github, Linear]
  reliability:
    title: reliability engineer
    does: Follows incidents, errors and failed builds to their cause, files the ticket and tells the team.
    apps: [Pagerduty, Posthog, Vercel, Linear, Slack]
    ships: [Slack]

rules:
  # Each of these is a release by another name.
  - { name: edit-main, tool: Github.UpdateFileLines, verb: ship, input: { branch: [main, master, '!'] } }
  - { name: add-to-main, tool: Github.CreateFile, verb: ship, input: { branch: [main, master, '!'] } }
  - { name: feature-flags, tool: 'Posthog.[CU]*Flag', verb: ship }
  - { name: build-settings, tool: Vercel.UpdateProjectSettings, verb: ship }
  - { name: environment, tool: Vercel.SaveEnvironmentVariable, verb: ship }
  # Closing tells the reporter that the matter is over.
  - { name: close-issue, tool: Github.UpdateIssue, verb: ship, input: { state: closed } }

tasks:
  - title: Put the backlog in order
    role: tech_lead
    body: Read the open Linear issues. Give each a priority, and comment on any that is too vague to start.
  - title: Turn the most urgent ticket into a pull request
    role: developer
    body: Reproduce it first. Change as little as you can, on a new branch, and link the pull request to the ticket.
  - title: Report on the night
    role: reliability
    every: weekdays 8:30
    body: >-
      Check PagerDuty, PostHog errors and Vercel builds since yesterday. File a ticket for each new cause,
      unless one exists, then send the team a short summary in Slack.
  - title: Review and release
    role: tech_lead
    every: weekdays 15:00
    body: Review the open pull requests. Merge those that are tested and understood, and say what the others lack.
