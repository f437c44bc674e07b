# Paste this at https://api.slack.com/apps > Create New App > From a manifest. docs/start.md has the steps.
display_information:
  name: OnRecord
  description: Keeps a channel's record and answers contradictions with evidence.
  background_color: "#1f2933"
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: OnRecord
    always_online: true
  shortcuts:
    - name: Check this
      type: message
      callback_id: check_this
      description: Check this message against the channel's record
    - name: Put on record
      type: message
      callback_id: put_on_record
      description: Record this as a decision or an action item
  slash_commands:
    - command: /audit
      description: Ask about this channel's record
      usage_hint: ask | decisions | actions | minutes | digest | vote | check | report | me | help
      should_escape: true
oauth_config:
  scopes:
    bot:
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:write
      - reactions:read
      - usergroups:read
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - channel_archive
      - channel_deleted
      - channel_left
      - channel_rename
      - channel_shared
      - channel_unarchive
      - group_archive
      - group_deleted
      - group_left
      - group_rename
      - group_unarchive
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - reaction_added
      - reaction_removed
      - user_change
      - user_huddle_changed
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
