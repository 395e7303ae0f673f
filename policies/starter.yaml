# The starter policy. Reads and drafts run with a receipt; what others will see waits for your click.
version: 1
default: deny
timezone: UTC # when "today" starts again for daily limits

# Every Arcade tool gets a verb from the catalog, once you have synced it. A rule below wins over it.
catalog: true

# A tool of the agent's own host that no rule names runs with a receipt. `card` or `deny` tightens that.
unlisted_host_tools: allow

profile_roles:
  '*': assistant

rules: # the first match wins
  - name: shell-publishes
    tool: terminal
    toolkit: shell
    verb: ship
    input:
      command: # the common ones; a command can be spelt in many other ways
        - '*git push*'
        - '*git -* push*'
        - '*gh pr create*'
        - '*gh pr merge*'
        - '*gh pr comment*'
        - '*gh issue create*'
        - '*gh issue comment*'
        - '*gh release create*'
        - '*gh -* pr create*'
        - '*gh -* pr merge*'
        - '*gh -* release create*'
        - '*gh api *pulls/*/merge*'
        - '*npm publish*'
        - '*npm -* publish*'
        - '*bun publish*'
        - '*yarn publish*'
        - '*cargo publish*'
        - '*uv publish*'
        - '*twine upload*'
        - '*docker push*'
        - '*vercel*--prod*'
        - '*fly deploy*'
        - '*netlify deploy*'
        - '*wrangler deploy*'
        - '*terraform apply*'
        - '*terraform destroy*'
        - '*kubectl* apply*'
        - '*kubectl* delete*'
  - { name: shell, tool: terminal, toolkit: shell, verb: draft }

roles:
  assistant:
    grants:
      - { toolkit: '*', verbs: [look, draft, ship] }
