// The variables that move a package program's cache, each with the cache's usual place in the home folder.
export const CACHE_VARIABLES: Record<string, string> = {
  XDG_CACHE_HOME: '.cache',
  npm_config_cache: '.npm',
  GOMODCACHE: 'go/pkg',
  BUN_INSTALL_CACHE_DIR: '.bun/install/cache',
  NUGET_PACKAGES: '.nuget/packages',
  PUB_CACHE: '.pub-cache',
};
