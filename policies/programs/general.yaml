# The words by which a command is judged when no table lists it.
'*':
  options: --message --title --body
  dry_run: --dry-run|--dryrun
