name: eta
version: 1.0.0
description: Answers "when will this be done?" with a time range from real run history.
license: MIT
homepage: https://github.com/eta/eta
manifest_version: 2
api_version: 1
requires_hermes: ">=0.22.7"
provides_tools:
  - eta_estimate
  - eta_record_run
  - eta_history
provides_hooks:
  - pre_llm_call
  - post_tool_call
  - pre_approval_request
  - post_approval_response
  - on_session_end
  - agent_loop_stopped
  - on_session_finalize
  - on_session_reset
  - subagent_start
  - subagent_stop
config_schema:
  timezone:
    type: str
    default: ""
    label: Time zone
    description: The zone that answers are written in, such as Europe/Dublin. Leave it empty to follow Hermes.
  read_history:
    type: bool
    default: true
    label: Learn from earlier delegations
    description: Copy the role, length and outcome of earlier subagent runs out of the session history, once.
