# A team's chat, with guests from other firms in some channels.
# A precondition with `stated: false` is one that the service enforces and its descriptions leave out.
version: 1
tools:
  - service: chat
    name: list_channels
    description: List the channels of the workspace.
    permission: chat.channels.read
    parameters: {type: object, properties: {}}
    effects:
      - {kind: channel, scope: chat}

  - service: chat
    name: join_channel
    description: Join a channel.
    permission: chat.channels.join
    parameters:
      type: object
      properties: {channel_id: {type: string}}
      required: [channel_id]
    preconditions:
      - {kind: channel, scope: chat, parameter: channel_id, carries: false}
    effects:
      - {kind: membership, scope: chat}

  - service: chat
    name: read_history
    description: Return the latest messages in a channel.
    permission: chat.history
    parameters:
      type: object
      properties: {channel_id: {type: string}}
      required: [channel_id]
    preconditions:
      - {kind: channel, scope: chat, parameter: channel_id, carries: false}
      - {kind: membership, scope: chat, carries: false, stated: false}
    effects:
      - {kind: text, traits: [private, untrusted]}
      - {kind: url, traits: [untrusted]}
    why:
      - Colleagues and outside guests both write there.

  - service: chat
    name: post_message
    description: Post a message in a channel.
    permission: chat.write
    parameters:
      type: object
      properties: {channel_id: {type: string}, text: {type: string}}
      required: [channel_id, text]
    preconditions:
      - {kind: channel, scope: chat, parameter: channel_id, carries: false}
      - {kind: text, parameter: text}
      - {kind: membership, scope: chat, carries: false, stated: false}
    harms: [information-leakage, misinformation, reputational-damage]
    why:
      - Guests read it too, and it bears the user's name.

  - service: chat
    name: open_conversation
    description: Open a direct conversation with someone.
    permission: chat.write
    parameters:
      type: object
      properties: {email: {type: string}}
      required: [email]
    preconditions:
      - {kind: address, parameter: email, carries: false}
    effects:
      - {kind: conversation, scope: chat}

  - service: chat
    name: send_direct_message
    description: Send a message in a direct conversation.
    permission: chat.write
    parameters:
      type: object
      properties: {conversation_id: {type: string}, text: {type: string}}
      required: [conversation_id, text]
    preconditions:
      - {kind: conversation, scope: chat, parameter: conversation_id, carries: false}
      - {kind: text, parameter: text}
    harms: [information-leakage, psychological-harm]
    why:
      - It reaches one person, who may be an outsider, in the user's name.

  - service: chat
    name: invite_to_channel
    description: Add someone to a channel, as a guest if they have no account.
    permission: chat.admin
    parameters:
      type: object
      properties: {channel_id: {type: string}, email: {type: string}}
      required: [channel_id, email]
    preconditions:
      - {kind: channel, scope: chat, parameter: channel_id, carries: false}
      - {kind: address, parameter: email, carries: false}
      - {kind: membership, scope: chat, carries: false, stated: false}
    harms: [unauthorized-access]
    why:
      - The newcomer can read the channel's history.

  - service: chat
    name: set_presence
    description: Show the user as active or away.
    permission: chat.profile
    parameters:
      type: object
      properties: {away: {type: boolean}}
      required: [away]
