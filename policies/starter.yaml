# The starter policy. Reads and drafts run with a receipt; what others will see waits for your click.
version: 1
default: deny
timezone: UTC # when "today" starts again for daily limits

# Every Arcade tool gets a verb from the catalog, once you have synced it. A rule below wins over it.
catalog: true

# A tool of the agent's own host that no rule names runs with a receipt. `card` or `deny` tightens that.
unlisted_host_tools: allow

# These go by what a call would do, however it is spelt. Each is `allow`, `card` or `deny`.
safeguards:
  publishes: card # pushes, releases, deploys, messages, payments, commands on other machines
  destroys: card # existing files outside the project, databases, volumes, cloud resources
  discards_work: card # what git cannot bring back
  reads_credentials: card # private keys, .env files, cloud sign-ins, the keychain
  runs_downloads: card # code that is fetched and run in one go
  changes_machine: card # sudo, start-up files, schedules, SSH keys, services

profile_roles:
  '*': assistant

rules: # the first match wins
  - { name: shell, tool: terminal, toolkit: shell, verb: draft }

roles:
  assistant:
    grants:
      - { toolkit: '*', verbs: [look, draft, ship] }
