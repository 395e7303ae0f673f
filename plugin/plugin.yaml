name: countersign
version: 0.1.0
description: Sends every tool call to the Countersign app, and waits when it needs your approval.
provides_hooks:
  - pre_tool_call
  - post_tool_call
  - pre_api_request
  - post_api_request
  - api_request_error
  - subagent_start
  - on_session_end
  - pre_gateway_dispatch
provides_middleware:
  - tool_execution
