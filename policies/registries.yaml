# Where package programs fetch from. A confined command that runs one of them may contact these addresses.
#
#   default    Its addresses, unless the user has set one of `replace`.
#   replace    Variables of the agent's shell, and keys in `files`, whose addresses take the place of the default.
#   add        Those whose addresses are used as well. In both lists `*` is any text, and case does not matter.
#   files      The user's and the system's settings. A project's own are not read, since the job could change them.
#   passed_as  Where the sandbox hides one of the files, its addresses are passed in variables that start with this.

npm npx pnpm pnpx yarn bun bunx corepack:
  default: https://registry.npmjs.org https://registry.yarnpkg.com
  replace: npm_config_registry registry
  add: >-
    @*:registry npmRegistryServer yarn_registry yarn_npm_registry_server bun_config_registry corepack_npm_registry
  files: >-
    $NPM_CONFIG_USERCONFIG $npm_config_userconfig ~/.npmrc ~/.yarnrc ~/.yarnrc.yml ~/.bunfig.toml
    $XDG_CONFIG_HOME/pnpm/rc /etc/npmrc /usr/etc/npmrc /usr/local/etc/npmrc
  passed_as: NPM_CONFIG_

pip pipx pipenv pip-compile pip-sync pip-audit tox nox:
  default: https://pypi.org https://files.pythonhosted.org
  replace: pip_index_url index-url index_url
  add: pip_extra_index_url extra-index-url extra_index_url pip_find_links find-links
  files: $PIP_CONFIG_FILE $XDG_CONFIG_HOME/pip/pip.conf ~/.pip/pip.conf /etc/xdg/pip/pip.conf /etc/pip.conf
  passed_as: PIP_

uv uvx:
  default: https://pypi.org https://files.pythonhosted.org
  replace: uv_default_index uv_index_url index-url
  add: uv_index uv_extra_index_url extra-index-url url
  files: $UV_CONFIG_FILE $XDG_CONFIG_HOME/uv/uv.toml /etc/uv/uv.toml

poetry pdm hatch:
  default: https://pypi.org https://files.pythonhosted.org
  replace: pdm_pypi_url

conda mamba micromamba pixi:
  default: https://conda.anaconda.org https://repo.anaconda.com
  add: conda_channel_alias channel_alias channels default_channels
  files: $CONDARC ~/.condarc ~/.mambarc /etc/conda/.condarc

cargo:
  default: https://index.crates.io https://static.crates.io
  add: cargo_registries_*_index registry index
  files: $CARGO_HOME/config.toml ~/.cargo/config.toml ~/.cargo/config

go:
  default: https://proxy.golang.org https://sum.golang.org
  add: goproxy gosumdb
  files: $GOENV $XDG_CONFIG_HOME/go/env

gem bundle bundler:
  default: https://rubygems.org https://index.rubygems.org
  add: bundle_mirror__* sources
  files: ~/.gemrc ~/.bundle/config

composer:
  default: https://repo.packagist.org https://packagist.org

mvn mvnw gradle gradlew:
  default: >-
    https://repo.maven.apache.org https://repo1.maven.org https://plugins.gradle.org https://plugins-artifacts.gradle.org

dotnet nuget:
  default: https://api.nuget.org

deno:
  default: https://jsr.io https://registry.npmjs.org
  add: npm_config_registry jsr_url
